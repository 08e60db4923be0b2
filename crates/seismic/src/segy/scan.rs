//! One pass over a file, for what each trace's header says and whether the trace holds anything.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use inrush_fault_core::{Progress, memory};
use rayon::prelude::*;

use super::SegyFile;
use super::facts::TraceFacts;
use super::file::BUFFER;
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
    const LANES: usize = 32;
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
    any_live: bool,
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
        let (traces, blocks) = each_block(file, progress, |stored, facts: &mut [TraceFacts]| {
            thread_local!(static SAMPLES: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) });
            SAMPLES.with_borrow_mut(|samples| scan_block(file, stored, facts, samples))
        })?;
        let mut moments = Moments::default();
        blocks.into_iter().for_each(|block| moments.add(block));
        let any_live = traces.iter().any(|trace| trace.live);
        let mut scan = Self { traces, moments, any_live };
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

    /// Whether `trace` is live, or in a file that has no live trace.
    pub fn tells(&self, trace: usize) -> bool {
        self.traces[trace].live || !self.any_live
    }

    /// The traces that [tell](Self::tells).
    pub fn telling(&self) -> impl Iterator<Item = (usize, &TraceFacts)> + Clone {
        self.traces.iter().enumerate().filter(|&(trace, _)| self.tells(trace))
    }
}

/// Fills in the `facts` of a block of traces, and sums their samples in one long run.
fn scan_block(
    file: &SegyFile,
    stored: &[Stored<'_>],
    facts: &mut [TraceFacts],
    samples: &mut Vec<f32>,
) -> Moments {
    let length = |header: Header<'_>| match file.uneven {
        Some(_) => header.samples().min(file.samples()),
        None => file.samples(),
    };
    samples.resize(stored.iter().map(|&(header, _)| length(header)).sum(), 0.0);
    let spans = stored.iter().scan(0, |end, &(header, _)| {
        let start = std::mem::replace(end, *end + length(header));
        Some(start..*end)
    });
    for (span, (_, bytes)) in spans.clone().zip(stored) {
        file.decode(bytes, &mut samples[span]);
    }
    let moments = Moments::of(samples);
    for ((span, &(header, _)), facts) in spans.zip(stored).zip(facts) {
        *facts = TraceFacts::of(header, &samples[span], file);
    }
    moments
}

/// A trace's header and its undecoded samples.
type Stored<'a> = (Header<'a>, &'a [u8]);

/// Has `visit` fill in a value for each trace of each block. Returns those values, and what it
/// returned for each block.
pub fn each_block<T: Clone + Default + Send, B: Send>(
    file: &SegyFile,
    progress: Progress<'_>,
    visit: impl Fn(&[Stored<'_>], &mut [T]) -> B + Sync,
) -> Result<(Vec<T>, Vec<B>), Error> {
    let (block, traces) = (file.block_traces(), file.traces());
    let done = progress.counter("reading SEG-Y", traces.div_ceil(block));
    let mut values = memory::room(traces);
    values.par_extend(rayon::iter::repeat_n(T::default(), traces));
    let read = |(index, values): (usize, &mut [T])| {
        let first = index * block;
        let result = BUFFER.with_borrow_mut(|buffer| {
            let stored = file.stored(first..first + values.len(), buffer)?;
            Ok::<_, Error>(visit(&Vec::from_iter(stored), values))
        })?;
        done()?;
        Ok(result)
    };
    let blocks =
        values.par_chunks_mut(block).enumerate().map(read).collect::<Result<_, Error>>()?;
    Ok((values, blocks))
}
