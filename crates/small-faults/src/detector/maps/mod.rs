//! Maps of the seam and the beds around it, in units that do not depend on the survey.
//!
//! Times come from the phase between neighbouring traces, so polarity, amplitude scale and the
//! flaws of the horizon drop out. Traces are read a tile at a time; only the maps are kept.

mod clean;
mod compare;
mod footprint;
mod integrate;
mod window;

use std::ops::Range;

use inrush_fault_core::Progress;
use inrush_fault_seismic::{Horizon, Survey};
use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayViewMut2, Axis, Zip, s};
use rustfft::num_complex::Complex32;

pub use compare::OUTER_LAGS;
pub use window::{CENTRE, PERIODS, Resampler};

use crate::{Coverage, Error};

/// A place or a direction in bins: the column is the real part and the row the imaginary.
pub type Spot = Complex32;

/// The channels of one bin. All are NaN where there is no data.
pub type Bin = [f32; channel::COUNT];

/// What a [`Bin`] holds. Times are in periods, and the other channels are logarithms.
pub mod channel {
    /// The time of the seam.
    pub const SEAM: usize = 0;
    /// The same from its high frequencies.
    pub const HIGH: usize = 1;
    /// The time from the upper half of its reflection to the lower.
    pub const THICKNESS: usize = 2;
    /// The first of the times of three gates above the seam and three below.
    pub const OUTER: usize = 3;
    pub const MEASURED_TIMES: usize = OUTER + super::OUTER_LAGS.len();
    /// The seam's time without what the other channels explain, such as statics and tuning.
    pub const CLEANED: usize = MEASURED_TIMES;
    pub const TIMES: usize = CLEANED + 1;
    pub const AMPLITUDE: usize = TIMES;
    pub const FREQUENCY: usize = TIMES + 1;
    pub const INCOHERENCE: usize = TIMES + 2;
    pub const OUTER_INCOHERENCE: usize = TIMES + 3;
    /// Where the horizon jumps, how much better the traces match without the jump. Not a logarithm.
    pub const SKIP: usize = TIMES + 4;
    pub const COUNT: usize = TIMES + 5;
}

/// The side of a tile of traces.
const TILE: usize = 48;
/// Bridging a dead trace, stacking it and comparing it with its neighbour each reach one bin.
const HALO: usize = 3;
/// A survey with fewer lines than this is searched line by line.
const FEWEST_LINES: usize = 8;

/// A bin is assessed only in a run of this many, along its row and its column, that have data.
pub const FEWEST_BINS: usize = 8;

pub struct Maps {
    pub bins: Array2<Bin>,
    /// The horizon without its spikes and pinholes, in periods.
    pub guide: Array2<f32>,
    pub period_ms: f64,
    /// The step along the lines of a survey that is searched line by line.
    pub line: Option<Spot>,
    /// How long after the horizon a far stronger reflection comes, if there is one.
    pub stronger_ms: Option<f64>,
}

impl Maps {
    pub fn measure(
        survey: &Survey,
        horizon: &Horizon,
        period_ms: f64,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let (time, (rows, columns)) = (survey.time(), survey.grid().shape());
        let resampler = Resampler::new(period_ms, time.interval_ms);
        let centres_ms = despiked(survey, horizon);
        let framing = resampler.framing(survey, centres_ms.view())?;
        let periods = |ms: f64| ((ms - time.start_ms) / resampler.period_ms) as f32;
        let guide = centres_ms.mapv(|ms| periods(ms.into()));
        let record =
            periods(time.start_ms - framing.lag_ms)..periods(time.end_ms() - framing.lag_ms);
        let mut bins = Array2::from_elem((rows, columns), [f32::NAN; channel::COUNT]);
        let line = (rows.min(columns) < FEWEST_LINES).then_some(if rows <= columns {
            Spot::ONE
        } else {
            Spot::I
        });
        by_tile(&mut bins, progress, |[rows, columns], corner, out| {
            let guide = guide.slice(s![rows.clone(), columns.clone()]);
            let mut windows =
                resampler.tile(survey, centres_ms.view(), [rows, columns], framing)?;
            compare::bridge(&mut windows, guide);
            compare::tile(&windows, guide, &record, usize::from(line.is_none()), corner, out);
            Ok(())
        })?;
        let mut maps = Self {
            bins,
            guide,
            period_ms: resampler.period_ms,
            line,
            stronger_ms: framing.stronger_ms,
        };
        maps.integrate_times();
        maps.drop_islands();
        clean::derive(&mut maps);
        Ok(maps)
    }

    fn integrate_times(&mut self) {
        let surface = |index: usize| {
            integrate::integrate(
                self.bins.map(|bin| if bin[index].is_nan() { 0.0 } else { bin[index] }),
            )
        };
        let surfaces: Vec<_> = (0..channel::MEASURED_TIMES).into_par_iter().map(surface).collect();
        for (index, surface) in surfaces.into_iter().enumerate() {
            self.set(
                index,
                &if index == channel::THICKNESS { surface } else { surface + &self.guide },
            );
        }
    }

    /// Blanks the bins that lack a run of data in each direction that the search needs.
    fn drop_islands(&mut self) {
        let axes = [(Axis(1), Spot::ONE), (Axis(0), Spot::I)]
            .into_iter()
            .filter(|axis| self.line.is_none_or(|step| step == axis.1));
        let mut isolated = Array2::<bool>::default(self.bins.dim());
        for (axis, _) in axes {
            Zip::from(self.bins.lanes(axis)).and(isolated.lanes_mut(axis)).for_each(
                |bins, mut isolated| {
                    let known: Vec<_> =
                        (0..bins.len()).filter(|&index| !bins[index][0].is_nan()).collect();
                    let short =
                        known.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() < FEWEST_BINS);
                    short.flatten().for_each(|&index| isolated[index] = true);
                },
            );
        }
        Zip::from(&mut self.bins).and(&isolated).for_each(|bin, &isolated| {
            bin.iter_mut().filter(|_| isolated).for_each(|value| *value = f32::NAN)
        });
    }

    /// One channel as a map.
    pub fn get(&self, index: usize) -> Array2<f32> {
        self.bins.map(|bin| bin[index])
    }

    fn set(&mut self, index: usize, map: &Array2<f32>) {
        Zip::from(&mut self.bins).and(map).for_each(|bin, &value| {
            bin[index] = if bin[index].is_nan() { f32::NAN } else { value }
        });
    }

    /// The channels at `spot`, by bilinear interpolation, unless it touches a bin without data.
    #[inline(always)]
    pub fn sample(&self, spot: Spot) -> Option<Bin> {
        let (rows, columns) = self.bins.dim();
        let between = |position: f32, len: usize| {
            let first = position as usize;
            let share = position - first as f32;
            (position >= 0.0 && position <= (len - 1) as f32).then_some((
                first,
                usize::from(share > 0.0),
                share,
            ))
        };
        let ((row, down, v), (column, across, u)) =
            (between(spot.im, rows)?, between(spot.re, columns)?);
        let (bins, first) = (self.bins.as_slice()?, row * columns + column);
        let (a, b) = (bins.get(first)?, bins.get(first + across)?);
        let (c, d) =
            (bins.get(first + down * columns)?, bins.get(first + down * columns + across)?);
        let mut mixed = [0.0; channel::COUNT];
        for (k, mixed) in mixed.iter_mut().enumerate() {
            let (near, far) = (a[k] + u * (b[k] - a[k]), c[k] + u * (d[k] - c[k]));
            *mixed = near + v * (far - near);
        }
        (!mixed[0].is_nan()).then_some(mixed)
    }

    /// The bin nearest to `spot`, if it is on the grid.
    pub fn nearest(&self, spot: Spot) -> Option<(usize, usize)> {
        let (bin, (rows, columns)) =
            (((spot.im + 0.5) as usize, (spot.re + 0.5) as usize), self.bins.dim());
        (spot.re >= -0.5 && spot.im >= -0.5 && bin.0 < rows && bin.1 < columns).then_some(bin)
    }

    /// The bins up to `reach` rows and columns from the one nearest to `spot`.
    pub fn around(&self, spot: Spot, reach: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let span = |position: f32, len: usize| {
            let centre = (position + 0.5) as usize;
            centre.saturating_sub(reach)..centre.saturating_add(reach + 1).min(len)
        };
        let columns = span(spot.re, self.bins.ncols());
        span(spot.im, self.bins.nrows())
            .flat_map(move |row| columns.clone().map(move |column| (row, column)))
    }

    pub fn has_data(&self, spot: Spot) -> bool {
        self.nearest(spot).is_some_and(|bin| !self.bins[bin][0].is_nan())
    }
}

/// Fills `map` in parallel. `fill` gets a tile's rows and columns with a halo, the place in them of
/// the tile's first bin, and the tile.
pub fn by_tile<T: Send + Sync>(
    map: &mut Array2<T>,
    progress: Progress<'_>,
    fill: impl Fn([Range<usize>; 2], (usize, usize), ArrayViewMut2<'_, T>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (rows, columns) = map.dim();
    let done = progress.counter("reading traces", rows.div_ceil(TILE));
    map.axis_chunks_iter_mut(Axis(0), TILE).into_par_iter().enumerate().try_for_each(
        |(down, mut band)| {
            for (across, tile) in band.axis_chunks_iter_mut(Axis(1), TILE).enumerate() {
                let reach = |index: usize, len: usize| {
                    (index * TILE).saturating_sub(HALO)..((index + 1) * TILE + HALO).min(len)
                };
                let (rows, columns) = (reach(down, rows), reach(across, columns));
                let corner = (down * TILE - rows.start, across * TILE - columns.start);
                fill([rows, columns], corner, tile)?;
            }
            Ok(done()?)
        },
    )
}

/// The spot of a row and a column.
pub fn spot((row, column): (usize, usize)) -> Spot {
    Spot::new(column as f32, row as f32)
}

/// The bin of a map of these rows and columns that is nearest to `spot`, which may be off it.
pub fn bin_within(spot: Spot, (rows, columns): (usize, usize)) -> (usize, usize) {
    (((spot.im + 0.5) as usize).min(rows - 1), ((spot.re + 0.5) as usize).min(columns - 1))
}

/// The median, which reorders `values`, or NaN if there are none.
pub fn median(values: &mut [f32]) -> f32 {
    if values.is_empty() {
        return f32::NAN;
    }
    let even = values.len().is_multiple_of(2);
    let (below, &mut middle, _) = values.select_nth_unstable_by(values.len() / 2, f32::total_cmp);
    if even { middle.midpoint(below.iter().copied().fold(f32::MIN, f32::max)) } else { middle }
}

/// The standard deviation of values centred on zero, were they normal, whatever their outliers.
pub fn spread<'a>(values: impl IntoIterator<Item = &'a f32>) -> f32 {
    let mut sizes: Vec<f32> =
        values.into_iter().filter(|value| !value.is_nan()).map(|value| value.abs()).collect();
    1.4826 * median(&mut sizes)
}

/// The median of the usable picks in each three by three bins.
pub fn despiked(survey: &Survey, horizon: &Horizon) -> Array2<f32> {
    let (coverage, picks) = (Coverage::of(survey, horizon), horizon.times_ms());
    Zip::indexed(picks).par_map_collect(|(row, column), _| {
        let (mut near, mut count) = ([0.0; 9], 0);
        for (down, across) in ndarray::indices((3, 3)) {
            let bin = ((row + down).wrapping_sub(1), (column + across).wrapping_sub(1));
            if coverage.get(bin) == Some(&Coverage::Assessed) {
                near[count] = picks[bin];
                count += 1;
            }
        }
        median(&mut near[..count])
    })
}
