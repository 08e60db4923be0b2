//! What the network sees of each bin. The shipped model must be rebuilt after any change here.

use inrush_fault_seismic::smooth;
use ndarray::{Array2, ArrayView2, Zip};
use rayon::prelude::*;

use super::maps::{Maps, Spot, channel::*, spread};
use super::network::{INPUTS, Image, Plan};
use super::view::View;

/// The slope of each time along the row and down the column, then the other channels, in 32nds.
/// A bin without data is all zero.
pub type Input = [i8; INPUTS];

/// What is usual in a survey.
#[derive(Clone, Copy)]
pub struct Background {
    /// The standard deviation of each time's slope, in periods a bin.
    pub noise: [f32; TIMES],
    /// The mean side of a bin in metres, for each millisecond of the period, if known.
    pub bin_size: Option<f32>,
}

/// The slopes of a seam's times along each axis, less the regional dip.
pub struct Slopes(Vec<[Array2<f32>; 2]>);

impl Slopes {
    pub fn new(maps: &Maps) -> Self {
        let slopes = |index: usize| {
            let times = maps.get(index);
            [Spot::ONE, Spot::I].map(|step| match maps.line {
                Some(line) if line != step => 0.0 * &times,
                _ => slope(&times, step),
            })
        };
        let mut slopes: Vec<_> = (0..TIMES).into_par_iter().map(slopes).collect();
        let dips = |index: usize| slopes[index].each_ref().map(regional);
        let (seam, cleaned) = rayon::join(|| dips(SEAM), || dips(CLEANED));
        for (index, slopes) in
            slopes.iter_mut().enumerate().filter(|(index, _)| *index != THICKNESS)
        {
            let dips = if index == CLEANED { &cleaned } else { &seam };
            slopes.iter_mut().zip(dips).for_each(|(slopes, dip)| *slopes -= dip);
        }
        Self(slopes)
    }

    pub fn background(&self, maps: &Maps, bin_m: Option<f64>) -> Background {
        /// The least noise, so that clean data does not turn rounding into faults.
        const FLOOR: f32 = 0.001;
        let noise = |index: usize| {
            // A fault is a few bins wide, so finer noise hides little.
            let slopes = self.0[index].iter().zip([Spot::ONE, Spot::I]);
            let slopes = slopes.filter(|(_, step)| maps.line.is_none_or(|line| line == *step));
            let blurred: Vec<_> =
                slopes.map(|(slopes, _)| smooth(slopes.view(), 1.0) + 0.0 * slopes).collect();
            spread(blurred.iter().flatten().step_by((maps.bins.len() / 50_000) | 1)).max(FLOOR)
        };
        Background {
            noise: std::array::from_fn(noise),
            bin_size: bin_m.map(|bin_m| (bin_m / maps.period_ms) as f32),
        }
    }

    pub fn inputs(
        &self,
        maps: &Maps,
        Background { noise, bin_size }: &Background,
    ) -> Array2<Input> {
        // A gate that is noisier than the seam counts for less by its variance.
        let gains: [f32; TIMES] = std::array::from_fn(|index| match index {
            OUTER..MEASURED_TIMES => (noise[SEAM] / noise[index]).min(1.0) / noise[index],
            _ => 1.0 / noise[index],
        });
        let survey = [
            0.5,
            (noise[SEAM] / 0.01).ln() / 2.0,
            bin_size.map_or(-2.0, |size| (size / 0.3).ln() / 2.0),
        ];
        Zip::indexed(&maps.bins).par_map_collect(|place, bin| {
            let slopes = self.0.iter().zip(gains).flat_map(|(slopes, gain)| {
                slopes.each_ref().map(|slopes| (slopes[place] * gain / 4.0).asinh())
            });
            let levels = [
                bin[AMPLITUDE],
                3.0 * bin[FREQUENCY],
                (bin[INCOHERENCE] + 3.0) / 2.0,
                (bin[OUTER_INCOHERENCE] + 2.0) / 2.0,
                2.0 * bin[SKIP],
            ];
            let mut input = [0; INPUTS];
            if !bin[SEAM].is_nan() {
                let values = slopes.chain(survey).chain(levels);
                input
                    .iter_mut()
                    .zip(values)
                    .for_each(|(byte, value)| *byte = (32.0 * value).round() as i8);
            }
            input
        })
    }
}

pub fn has_data(input: &Input) -> bool {
    input[2 * TIMES] != 0
}

/// The image that a network of this `plan` takes. `inputs` are already in `view`, all but their slopes.
pub fn image(inputs: ArrayView2<'_, Input>, view: View, plan: Plan) -> Image {
    let ((rows, columns), block) = (inputs.dim(), plan.block());
    let mut image =
        Image::zeros(rows.next_multiple_of(block[0]), columns.next_multiple_of(block[1]), INPUTS);
    for (bin, input) in inputs.indexed_iter() {
        let cell = image.cell_mut(bin);
        cell.iter_mut().zip(input).for_each(|(value, &byte)| *value = f32::from(byte) / 10.0);
        for [re, im] in cell[..2 * TIMES].as_chunks_mut().0 {
            Spot { re: *re, im: *im } = view.direction(Spot::new(*re, *im));
        }
    }
    image
}

/// The slope of `times` along `step`.
fn slope(times: &Array2<f32>, step: Spot) -> Array2<f32> {
    let (down, across) = (step.im as usize, step.re as usize);
    Zip::indexed(times).map_collect(|(row, column), &here| {
        let at = |bin| times.get(bin).copied().unwrap_or(f32::NAN);
        let ahead = at((row + down, column + across)) - here;
        let behind = here - at((row.wrapping_sub(down), column.wrapping_sub(across)));
        // `min` and `max` pass over NaN, so an edge gets its one-sided slope.
        ahead.min(behind).midpoint(ahead.max(behind))
    })
}

/// The trend of `slopes`. Clipping keeps a large fault from casting a shadow on its neighbours.
fn regional(slopes: &Array2<f32>) -> Array2<f32> {
    let rough = smooth(slopes.view(), 10.0);
    let limit = (2.5 * spread(&(slopes - &rough))).max(1e-6);
    let clipped = Zip::from(slopes)
        .and(&rough)
        .map_collect(|slope, rough| rough + (slope - rough).clamp(-limit, limit));
    smooth(clipped.view(), 8.0)
}
