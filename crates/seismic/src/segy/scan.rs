//! One pass over a file, for what each trace's header says and whether the trace holds anything.

use fearless_simd::{Level, dispatch};
use inrush_fault_core::{Progress, memory};
use rayon::prelude::*;

use super::SegyFile;
use super::facts::TraceFacts;
use super::header::{Header, is_scalar};
use crate::{Error, Grid};

/// Sums over samples. Those that are not finite are counted, and left out of the sums.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub samples: u64,
    pub sum: f64,
    pub squares: f64,
    pub not_finite: u64,
}

impl Moments {
    /// Sums `samples`, and sets those that are not finite to zero.
    fn of(samples: &mut [f32]) -> Self {
        let [sum, squares] = dispatch!(Level::new(), _ => sums(samples));
        if squares.is_finite() {
            return Self { samples: samples.len() as u64, sum, squares, not_finite: 0 };
        }
        let not_finite = samples.iter().filter(|value| !value.is_finite()).count() as u64;
        zero_non_finite(samples);
        Self { not_finite, ..Self::of(samples) }
    }

    fn add(&mut self, other: Self) {
        self.samples += other.samples;
        self.sum += other.sum;
        self.squares += other.squares;
        self.not_finite += other.not_finite;
    }
}

#[inline(always)]
fn sums(samples: &[f32]) -> [f64; 2] {
    const LANES: usize = 8;
    let (mut sum, mut squares) = ([0.0; LANES], [0.0; LANES]);
    let (whole, rest) = samples.as_chunks::<LANES>();
    let mut add = |chunk: &[f32]| {
        for ((sum, squares), &sample) in sum.iter_mut().zip(&mut squares).zip(chunk) {
            *sum += f64::from(sample);
            *squares += f64::from(sample).powi(2);
        }
    };
    for chunk in whole {
        add(chunk);
    }
    add(rest);
    [sum.iter().sum(), squares.iter().sum()]
}

pub fn zero_non_finite(samples: &mut [f32]) {
    samples.iter_mut().for_each(|value| *value = if value.is_finite() { *value } else { 0.0 });
}

pub struct Scan {
    pub traces: Vec<TraceFacts>,
    pub moments: Moments,
}

impl Scan {
    pub fn of(file: &SegyFile, progress: Progress<'_>) -> Result<Self, Error> {
        if file.traces() > Grid::MAX_BINS {
            let problem = format!(
                "its {} traces are over the limit of {}; split it",
                file.traces(),
                Grid::MAX_BINS
            );
            return Err(Error::content(&file.path, problem));
        }
        let blocks = each_block(file, progress, |stored| {
            let (mut samples, mut moments) = (vec![0.0; file.samples()], Moments::default());
            let facts = stored.map(|(header, bytes)| {
                let own = if file.uneven.is_some() { header.samples() } else { usize::MAX };
                let samples = &mut samples[..own.min(file.samples())];
                file.decode(bytes, samples);
                moments.add(Moments::of(samples));
                TraceFacts::of(header, samples, file)
            });
            let mut traces = Vec::with_capacity(file.block_traces());
            traces.extend(facts);
            (traces, moments)
        })?;
        let mut scan = Self { traces: memory::room(file.traces()), moments: Moments::default() };
        for (traces, moments) in blocks {
            scan.traces.extend(traces);
            scan.moments.add(moments);
        }
        scan.spread_junk_scalar();
        Ok(scan)
    }

    /// Revision 0 left the time scalar's bytes free. If they hold something else, such as a line
    /// number, they do so too in the few traces where that happens to be 10 or 100.
    fn spread_junk_scalar(&mut self) {
        let scalars = || self.telling().map(|(_, trace)| trace.time_scalar);
        let junk = || scalars().filter(|&scalar| !is_scalar(scalar));
        let first = junk().next().filter(|_| 2 * junk().count() > scalars().count());
        if let Some(first) = first {
            self.traces.iter_mut().for_each(|trace| trace.time_scalar = first);
        }
    }

    /// The live traces or, in a file that has none, all of them.
    pub fn telling(&self) -> impl Iterator<Item = (usize, &TraceFacts)> + Clone {
        let any_live = self.traces.iter().any(|trace| trace.live);
        self.traces.iter().enumerate().filter(move |(_, trace)| trace.live || !any_live)
    }
}

/// What `visit` makes of each block of traces, in the order of the file.
pub fn each_block<T: Send>(
    file: &SegyFile,
    progress: Progress<'_>,
    visit: impl for<'a> Fn(&mut dyn Iterator<Item = (Header<'a>, &'a [u8])>) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let (block, traces) = (file.block_traces(), file.traces());
    let done = progress.counter("reading SEG-Y", traces.div_ceil(block));
    let read = |buffer: &mut Vec<u8>, index: usize| {
        let result =
            visit(&mut file.stored(index * block..traces.min((index + 1) * block), buffer)?);
        done()?;
        Ok(result)
    };
    (0..traces.div_ceil(block)).into_par_iter().map_init(Vec::new, read).collect()
}
