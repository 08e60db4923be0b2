//! Each loss and its derivatives over a tile of rows.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use inrush_fault_core::math;

use crate::{Loss, Margins, Objective, TILE};

/// Up to [`TILE`] rows: as many as there are targets.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub margins: &'a [Margins],
    pub targets: &'a [f64],
    pub weights: &'a [f32],
}

impl Tile<'_> {
    /// Calls `visit` with each row's position and margins.
    fn each_row(self, mut visit: impl FnMut(usize, &[f64])) {
        let mut margins = Vec::new();
        for row in 0..self.targets.len() {
            margins.clear();
            margins.extend(self.margins.iter().map(|output| output[row]));
            visit(row, &margins);
        }
    }
}

/// The weighted derivatives of a tile by one output. Those past the last row stay zero.
#[derive(Clone)]
pub(super) struct Derivatives {
    pub gradients: [f32; TILE],
    pub hessians: [f32; TILE],
    /// The sums of the gradients' sizes and of the Hessians.
    pub totals: [f64; 2],
}

impl Derivatives {
    pub const ZERO: Self = Self { gradients: [0.0; TILE], hessians: [0.0; TILE], totals: [0.0; 2] };

    /// `of_row` takes a row's position, margin and target.
    #[inline(always)]
    fn fill(
        &mut self,
        tile: Tile<'_>,
        output: usize,
        of_row: impl Fn(usize, f64, f64) -> (f32, f32),
    ) {
        let rows = tile.targets.len().min(TILE);
        let (margins, weights) = (&tile.margins[output], &tile.weights[..rows]);
        for row in 0..rows {
            let (gradient, hessian) = of_row(row, margins[row], tile.targets[row]);
            self.gradients[row] = gradient * weights[row];
            self.hessians[row] = hessian * weights[row];
        }
    }
}

/// The loss that a fit minimises.
#[derive(Clone, Copy)]
pub(super) struct Criterion<'a> {
    pub objective: Objective,
    pub custom: Option<&'a dyn Loss>,
}

impl Criterion<'_> {
    /// The weighted sum of the rows' losses.
    pub fn loss(self, tile: Tile<'_>) -> f64 {
        let mut sum = 0.0;
        tile.each_row(|row, margins| {
            let (margin, target) = (margins[0], tile.targets[row]);
            let loss = match (self.custom, self.objective) {
                (Some(loss), _) => loss.value(margins, target),
                (_, Objective::SquaredError) => (margin - target).powi(2) / 2.0,
                (_, Objective::Logistic) => log_sum_exp(&[0.0, margin]) - target * margin,
                (_, Objective::Softmax) => log_sum_exp(margins) - margins[target as usize],
            };
            sum += loss * f64::from(tile.weights[row]);
        });
        sum
    }

    /// Fills `out`, which has an element for each output.
    pub fn derive(self, tile: Tile<'_>, out: &mut [Derivatives]) {
        dispatch!(Level::new(), simd => {
            match (self.custom, self.objective) {
                (Some(loss), _) => custom(loss, tile, out),
                (_, Objective::SquaredError) => out[0].fill(tile, 0, squared_error),
                (_, Objective::Logistic) => logistic(simd, tile, &mut out[0]),
                (_, Objective::Softmax) => softmax(simd, tile, out),
            }
            for out in out {
                out.totals = [total_size(&out.gradients), total_size(&out.hessians)];
            }
        });
    }
}

fn log_sum_exp(values: &[f64]) -> f64 {
    let top = values.iter().copied().fold(f64::MIN, f64::max);
    top + values.iter().map(|value| (value - top).exp()).sum::<f64>().ln()
}

fn custom(loss: &dyn Loss, tile: Tile<'_>, out: &mut [Derivatives]) {
    tile.each_row(|row, margins| {
        for (output, out) in out.iter_mut().enumerate() {
            let (gradient, hessian) = loss.derivatives(margins, tile.targets[row], output);
            let hessian = if hessian < 0.0 { f64::NAN } else { hessian };
            out.gradients[row] = gradient as f32 * tile.weights[row];
            out.hessians[row] = hessian as f32 * tile.weights[row];
        }
    });
}

#[inline(always)]
fn squared_error(_: usize, margin: f64, target: f64) -> (f32, f32) {
    ((margin - target) as f32, 1.0)
}

#[inline(always)]
fn logistic<S: Simd>(simd: S, tile: Tile<'_>, out: &mut Derivatives) {
    // Narrowed beforehand, twice as many rows fit in a vector.
    let (margins, targets) = (narrowed(&tile.margins[0]), narrowed(tile.targets));
    // Working from the smaller probability keeps its digits when the other is nearly one.
    let odds = decays(simd, &margins);
    for row in 0..tile.weights.len().min(TILE) {
        let (margin, target, weight) = (margins[row], targets[row], tile.weights[row]);
        let larger = 1.0 / (1.0 + odds[row]);
        let smaller = odds[row] * larger;
        out.gradients[row] =
            weight * if margin < 0.0 { smaller - target } else { (1.0 - target) - smaller };
        out.hessians[row] = weight * (smaller * larger);
    }
}

#[inline(always)]
fn narrowed(values: &[f64]) -> [f32; TILE] {
    let mut singles = [0.0; TILE];
    for (single, &value) in singles.iter_mut().zip(values) {
        *single = value as f32;
    }
    singles
}

#[inline(always)]
fn softmax<S: Simd>(simd: S, tile: Tile<'_>, out: &mut [Derivatives]) {
    let (mut tops, mut sums) = ([f64::MIN; TILE], [0.0; TILE]);
    for margins in tile.margins {
        for (top, &margin) in tops.iter_mut().zip(margins) {
            *top = top.max(margin);
        }
    }
    // Each class's odds wait in the place of its gradients.
    for (margins, out) in tile.margins.iter().zip(&mut *out) {
        let mut gaps = [0.0; TILE];
        for row in 0..TILE {
            gaps[row] = (margins[row] - tops[row]) as f32;
        }
        let (odds, rows) = (decays(simd, &gaps), tile.targets.len());
        out.gradients[..rows].copy_from_slice(&odds[..rows]);
        for row in 0..TILE {
            sums[row] += odds[row];
        }
    }
    for (class, out) in out.iter_mut().enumerate() {
        let odds = out.gradients;
        out.fill(
            tile,
            class,
            #[inline(always)]
            |row, _, target| {
                let share = odds[row] / sums[row];
                // Doubled, the diagonal bounds the whole Hessian, so the classes' steps can be added.
                (
                    share - f32::from(target == class as f64),
                    (2.0 * share * (1.0 - share)).max(1e-16),
                )
            },
        );
    }
}

/// e to the minus size of each value, but never below 1e-16.
#[inline(always)]
fn decays<S: Simd>(simd: S, values: &[f32; TILE]) -> [f32; TILE] {
    let mut decays = [0.0; TILE];
    for (decays, values) in decays.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
        let sizes = f32x16::load_array_ref(simd, values).abs();
        math::exp(-sizes.min(36.8)).store_array(decays);
    }
    decays
}

#[inline(always)]
fn total_size(values: &[f32; TILE]) -> f64 {
    let mut lanes = [0.0; 16];
    for values in values.as_chunks::<16>().0 {
        for (lane, value) in lanes.iter_mut().zip(values) {
            *lane += value.abs();
        }
    }
    lanes.into_iter().map(f64::from).sum()
}
