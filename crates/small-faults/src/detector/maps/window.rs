//! Traces on one scale: analytic, flattened on the seam and sampled by the dominant period.

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use inrush_fault_core::stats;
use inrush_fault_seismic::Survey;
use ndarray::{Array2, ArrayView2, s};
use realfft::{RealFftPlanner, RealToComplex};
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::Error;

/// The samples of a window in one period.
pub const PER_PERIOD: usize = 4;
/// The periods in a window. The first and the last are tapered.
pub const PERIODS: usize = 12;
pub const LEN: usize = PERIODS * PER_PERIOD;
/// The sample that lies on the seam.
pub const CENTRE: usize = LEN / 2;

pub type Signal = [Complex32; LEN];

/// One trace around the seam.
#[derive(Clone, Copy)]
pub struct Window {
    pub full: Signal,
    /// With the high frequencies stressed, which resolve a step more sharply.
    pub high: Signal,
}

impl Window {
    const BLANK: Self = Self { full: [Complex32::ZERO; LEN], high: [Complex32::ZERO; LEN] };

    pub fn mean(windows: &[&Self]) -> Self {
        let mean = |signal: fn(&Self) -> &Signal| {
            std::array::from_fn(|k| {
                windows.iter().map(|window| signal(window)[k]).sum::<Complex32>()
                    / windows.len() as f32
            })
        };
        Self { full: mean(|window| &window.full), high: mean(|window| &window.high) }
    }
}

pub struct Resampler {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn Fft<f32>>,
    taper: Vec<f32>,
    /// The period that the windows really have, which is a whole number of samples in [`PERIODS`].
    pub period_ms: f64,
}

impl Resampler {
    pub fn new(period_ms: f64, interval_ms: f64) -> Self {
        let len = 4
            * ((PERIODS as f64 * period_ms / interval_ms / 4.0).round() as usize)
                .clamp(PERIODS / 2, 4096);
        let from_end = |sample: usize| (sample.min(len - sample) * PERIODS) as f32 / len as f32;
        Self {
            forward: RealFftPlanner::new().plan_fft_forward(len),
            inverse: FftPlanner::new().plan_fft_inverse(LEN),
            taper: (0..len)
                .map(|sample| (PI / 2.0 * from_end(sample).min(1.0)).sin().powi(2))
                .collect(),
            period_ms: len as f64 * interval_ms / PERIODS as f64,
        }
    }

    /// The windows of a tile, centred on `centres_ms` plus `lag_ms` and divided by `unit`. `None`
    /// where the centre is NaN or the trace is blank.
    pub fn tile(
        &self,
        survey: &Survey,
        centres_ms: ArrayView2<'_, f32>,
        [rows, columns]: [Range<usize>; 2],
        Framing { lag_ms, unit, .. }: Framing,
    ) -> Result<Array2<Option<Window>>, Error> {
        let len = self.taper.len();
        let start = |row, column| {
            survey.time().position(f64::from(centres_ms[(row, column)]) + lag_ms) - (len / 2) as f64
        };
        let first = |row, column| {
            Some(start(row, column))
                .filter(|start| !start.is_nan())
                .map(|start| start.floor() as isize)
        };
        let traces = survey.read_windows(rows.clone(), columns.clone(), len, first)?;
        let (mut samples, mut spectrum) =
            (self.forward.make_input_vec(), self.forward.make_output_vec());
        let mut scratch =
            vec![
                Complex32::ZERO;
                self.forward.get_scratch_len().max(self.inverse.get_inplace_scratch_len())
            ];
        Ok(Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| {
            let trace = traces.slice(s![row, column, ..]);
            let trace = trace.as_slice()?;
            // A muted zone is zero, or at least constant, although the rest of its trace is live.
            let seam = &trace[len / 2 - len / PERIODS / 2..=len / 2 + len / PERIODS / 2];
            seam.iter().any(|&sample| sample != seam[0]).then_some(())?;
            for ((sample, stored), taper) in samples.iter_mut().zip(trace).zip(&self.taper) {
                *sample = (stored / unit).clamp(-1e6, 1e6) * taper;
            }
            self.forward.process_with_scratch(&mut samples, &mut spectrum, &mut scratch).ok()?;
            let late = start(rows.start + row, columns.start + column).rem_euclid(1.0) as f32;
            let (turn, mut shift) =
                (Complex32::cis(TAU * late / len as f32), Complex32::from(2.0 / len as f32));
            let mut window = Window::BLANK;
            for (index, value) in spectrum.iter().enumerate().take(3 * PERIODS) {
                let ratio = index as f32 / PERIODS as f32;
                window.full[index] =
                    value * shift * (3.0 * ratio - 0.4).min(3.0 - ratio).clamp(0.0, 1.0);
                window.high[index] = window.full[index] * (ratio * ratio).min(3.0);
                shift *= turn;
            }
            self.inverse.process_with_scratch(&mut window.full, &mut scratch);
            self.inverse.process_with_scratch(&mut window.high, &mut scratch);
            Some(window)
        }))
    }

    /// Finds the seam's energy near the picks, and its size, on up to 300 traces.
    pub fn framing(
        &self,
        survey: &Survey,
        centres_ms: ArrayView2<'_, f32>,
    ) -> Result<Framing, Error> {
        let picked: Vec<_> = centres_ms
            .indexed_iter()
            .filter(|&(bin, centre)| survey.live()[bin] && !centre.is_nan())
            .collect();
        let (mut sizes, mut energy, mut strength) = (Vec::new(), [0.0; LEN], [0.0; LEN]);
        for &((row, column), &centre) in picked.iter().step_by(picked.len().div_ceil(300).max(1)) {
            let (tile, half) =
                ([row..row + 1, column..column + 1], (self.taper.len() / PERIODS) as isize);
            let sample = survey.time().position(centre.into()) as isize;
            let near =
                survey.read(tile[0].clone(), tile[1].clone(), sample - half..sample + half)?;
            let unit = near.fold(f32::MIN_POSITIVE, |size, value| size.max(value.abs()));
            if let Some(Some(window)) =
                self.tile(survey, centres_ms, tile, Framing { unit, ..Framing::default() })?.first()
            {
                energy
                    .iter_mut()
                    .zip(&window.full)
                    .for_each(|(energy, value)| *energy += value.norm_sqr().min(4.0));
                for (sum, value) in strength.iter_mut().zip(&window.full) {
                    *sum += f64::from(value.norm() + 1e-3).ln();
                }
                sizes.push(f64::from(unit));
            }
        }
        // The centre of the energy moves smoothly with the data, where its peak would jump.
        let (mut moment, mut mass) = (0.0, f32::MIN_POSITIVE);
        for (lag, energy) in (-3i8..).zip(&energy[CENTRE - 3..=CENTRE + 3]) {
            moment += f32::from(lag) * energy * energy;
            mass += energy * energy;
        }
        let in_ms = |samples: f64| samples * self.period_ms / PER_PERIOD as f64;
        let strongest = stats::argmax(strength).unwrap_or(CENTRE);
        let ratio = ((strength[strongest] - strength[CENTRE]) / sizes.len() as f64).exp();
        Ok(Framing {
            lag_ms: in_ms((moment / mass).into()),
            unit: stats::median(sizes).unwrap_or(1.0) as f32,
            stronger_ms: (ratio > 3.0).then(|| in_ms(strongest as f64 - CENTRE as f64)),
        })
    }
}

/// What makes windows independent of the picked phase and of the amplitude scale.
#[derive(Clone, Copy, Default)]
pub struct Framing {
    pub lag_ms: f64,
    unit: f32,
    /// How long after the picks a reflection comes that is far stronger than theirs.
    pub stronger_ms: Option<f64>,
}
