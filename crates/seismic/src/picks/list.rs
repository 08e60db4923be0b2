//! A file's picks, kept by field, as most files give only three.

/// One point of a file. What the file does not give is NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pick {
    /// The inline and crossline. A 2D line's trace number comes second.
    pub lines: [f64; 2],
    pub xy: [f64; 2],
    pub z: f64,
    pub throw_m: f64,
    /// Whether a label says that no fault is there.
    pub unfaulted: bool,
    /// The horizon or fault, as an index into the file's names.
    pub name: usize,
    /// The stick or polygon.
    pub part: usize,
}

/// A list for each field of [`Pick`]. One that the file does not give is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picks {
    pub count: usize,
    pub lines: [Vec<f64>; 2],
    pub xy: [Vec<f64>; 2],
    pub z: Vec<f64>,
    pub throw_m: Vec<f64>,
    pub unfaulted: Vec<bool>,
    pub name: Vec<usize>,
    pub part: Vec<usize>,
    /// Whether `lines` are two unnamed columns, and so stand for `xy` as well.
    pub unnamed_pair: bool,
}

impl Picks {
    pub fn coordinates(&self) -> &[Vec<f64>; 2] {
        if self.unnamed_pair { &self.lines } else { &self.xy }
    }

    pub fn iter(&self) -> impl Iterator<Item = Pick> + Clone {
        (0..self.count).map(|row| {
            let number = |list: &Vec<f64>| list.get(row).copied().unwrap_or(f64::NAN);
            Pick {
                lines: self.lines.each_ref().map(number),
                xy: self.coordinates().each_ref().map(number),
                z: number(&self.z),
                throw_m: number(&self.throw_m),
                unfaulted: self.unfaulted.get(row) == Some(&true),
                name: self.name.get(row).copied().unwrap_or(0),
                part: self.part.get(row).copied().unwrap_or(0),
            }
        })
    }

    /// Adds a pick's place and time. Its other fields are the caller's to add, to all or none.
    pub fn push(&mut self, lines: [f64; 2], xy: [f64; 2], z: f64) {
        for (list, number) in self.lists().zip(lines.into_iter().chain(xy).chain([z])) {
            list.push(number);
        }
        self.count += 1;
    }

    /// Keeps the picks that `kept` marks.
    pub fn retain(&mut self, kept: &[bool]) {
        fn sift<T>(list: &mut Vec<T>, kept: &[bool]) {
            let mut kept = kept.iter();
            list.retain(|_| kept.next() == Some(&true));
        }
        self.lists().for_each(|list| sift(list, kept));
        sift(&mut self.unfaulted, kept);
        sift(&mut self.name, kept);
        sift(&mut self.part, kept);
        self.count = kept.iter().filter(|&&kept| kept).count();
    }

    fn lists(&mut self) -> impl Iterator<Item = &mut Vec<f64>> {
        self.lines.iter_mut().chain(&mut self.xy).chain([&mut self.z, &mut self.throw_m])
    }
}
