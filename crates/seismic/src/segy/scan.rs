//! One pass over a file, for what each trace's header says and whether the trace holds anything.

use fearless_simd::{Level, dispatch};
use inrush_fault_core::Progress;
use inrush_fault_core::geometry::Point;
use rayon::prelude::*;

use super::header::{Header, extension, trace};
use super::{SegyFile, SegyReader};
use crate::survey::is_live;
use crate::{Error, Grid};

#[derive(Clone, Copy, Debug)]
pub struct TraceFacts {
    pub lines: [i32; 2],
    pub cdp: i32,
    pub offset: i32,
    /// Where the bin's centre is said to be, and the midpoint of source and receiver.
    pub places: [Point; 2],
    pub coordinate_units: i16,
    pub start_ms: f64,
    pub interval_us: u16,
    /// Whether the header is wrong about both the samples and their interval.
    pub junk: bool,
    pub live: bool,
}

impl TraceFacts {
    fn of(header: Header<'_>, samples: &[f32], file: &SegyFile, options: &SegyReader) -> Self {
        let point = |bytes: [usize; 2]| {
            let [x, y] =
                bytes.map(|byte| header.scaled(header.i32(byte), trace::COORDINATE_SCALAR));
            Point::new(x, y)
        };
        let extended = |bytes: [usize; 2], standard| {
            let [x, y] = bytes.map(|byte| header.f64(byte));
            if x.is_normal() || y.is_normal() { Point::new(x, y) } else { point(standard) }
        };
        let places = options.coordinate_bytes.map(|bytes| [point(bytes); 2]).unwrap_or_else(|| {
            let source = extended(extension::SOURCE_XY, trace::SOURCE_XY);
            let group = extended(extension::GROUP_XY, trace::GROUP_XY);
            let midpoint = match [source, group].map(|end| end == Point::default()) {
                [false, false] => {
                    Point::new(0.5 * (source.x + group.x), 0.5 * (source.y + group.y))
                }
                _ => Point::new(source.x + group.x, source.y + group.y),
            };
            [extended(extension::CDP_XY, trace::CDP_XY), midpoint]
        });
        let stated = [
            (trace::SAMPLES, samples.len() as f64),
            (trace::INTERVAL, 1000.0 * file.interval_ms.unwrap_or(0.0)),
        ];
        let junk = stated
            .iter()
            .all(|&(byte, truth)| ![0.0, truth.round()].contains(&header.u16(byte).into()));
        let or_standard =
            |extended: i32, byte| if extended == 0 { header.i32(byte) } else { extended };
        Self {
            lines: options.line_bytes.unwrap_or(trace::LINES).map(|byte| header.i32(byte)),
            cdp: or_standard(header.u64(extension::CDP) as i32, trace::CDP),
            offset: or_standard(header.f64(extension::OFFSET) as i32, trace::OFFSET),
            places,
            coordinate_units: header.i16(trace::COORDINATE_UNITS),
            start_ms: header.scaled(header.i16(trace::DELAY), trace::TIME_SCALAR),
            interval_us: header.interval_us() as u16,
            junk,
            live: is_seismic(header.i16(trace::KIND), file.layout.revision)
                && is_live(samples.iter()),
        }
    }
}

/// Whether a trace's identification code is none of dead, dummy and the auxiliary signals, such as
/// a time break or a sweep. Revision 0 left the codes above 8 to its users.
fn is_seismic(kind: i16, revision: u8) -> bool {
    !matches!((kind, revision), (2..=8, _) | (9 | 10 | 18..=22, 1..) | (23 | 24, 2..))
}

/// Sums over samples. Those that are not finite are counted, and left out of the sums.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub sum: f64,
    pub squares: f64,
    pub not_finite: u64,
}

impl Moments {
    /// Sums `samples`, and sets those that are not finite to zero.
    fn of(samples: &mut [f32]) -> Self {
        let [sum, squares] = dispatch!(Level::new(), _ => sums(samples));
        if squares.is_finite() {
            return Self { sum, squares, not_finite: 0 };
        }
        let not_finite = samples.iter().filter(|value| !value.is_finite()).count() as u64;
        zero_non_finite(samples);
        Self { not_finite, ..Self::of(samples) }
    }

    fn add(&mut self, other: Self) {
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
    let mut last = [0.0; LANES];
    last[..rest.len()].copy_from_slice(rest);
    for chunk in whole.iter().chain([&last]) {
        for lane in 0..LANES {
            sum[lane] += f64::from(chunk[lane]);
            squares[lane] += f64::from(chunk[lane]).powi(2);
        }
    }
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
    pub fn of(
        file: &SegyFile,
        options: &SegyReader,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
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
                file.decode(bytes, &mut samples);
                moments.add(Moments::of(&mut samples));
                TraceFacts::of(header, &samples, file, options)
            });
            (facts.collect::<Vec<_>>(), moments)
        })?;
        let mut scan =
            Self { traces: Vec::with_capacity(file.traces()), moments: Moments::default() };
        for (traces, moments) in blocks {
            scan.traces.extend(traces);
            scan.moments.add(moments);
        }
        Ok(scan)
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
