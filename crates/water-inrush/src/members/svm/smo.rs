//! Sequential minimal optimisation, with the second-order choice of pairs (Fan, Chen and Lin 2005).

use fearless_simd::{Level, dispatch};
use ndarray::ArrayView2;

use super::kernel::{self, Aligned, radial};
use crate::members::block::{Block, Lanes, ROWS};

const TOLERANCE: f32 = 1e-3;

/// The kernel matrix of some rows. Each of its rows is worked out when first needed.
pub(super) struct Gram<'a> {
    z: ArrayView2<'a, f64>,
    blocks: Vec<Vec<Aligned>>,
    gamma: f32,
    rows: Vec<std::cell::OnceCell<Vec<Lanes>>>,
}

impl<'a> Gram<'a> {
    pub fn new(z: ArrayView2<'a, f64>, gamma: f32) -> Self {
        let columns = |first: usize| {
            kernel::columns(&Block::new(z, first..z.nrows().min(first + ROWS), |z| z as f32), 0)
        };
        let blocks = (0..z.nrows()).step_by(ROWS).map(columns).collect();
        Self { z, blocks, gamma, rows: vec![Default::default(); z.nrows()] }
    }

    fn row(&self, row: usize) -> &[f32] {
        let lanes = self.rows[row].get_or_init(|| {
            let point: Vec<f32> = self.z.row(row).iter().map(|&value| value as f32).collect();
            let mut lanes = Vec::with_capacity(self.blocks.len());
            dispatch!(Level::new(), simd => for block in &self.blocks {
                lanes.push(radial(simd, block, &point, self.gamma));
            });
            lanes
        });
        &lanes.as_flattened()[..self.rows.len()]
    }
}

/// The coefficient of each row's kernel, and the intercept. `bounds` holds each row's cost,
/// negated for the rows on the negative side.
pub(super) fn solve(gram: &Gram<'_>, bounds: &[f32]) -> (Vec<f32>, f32) {
    dispatch!(Level::new(), _ => solve_inlined(gram, bounds))
}

#[inline(always)]
fn solve_inlined(gram: &Gram<'_>, bounds: &[f32]) -> (Vec<f32>, f32) {
    let rows = bounds.len();
    let mut coefficients = vec![0.0f32; rows];
    let mut residuals: Vec<f32> = bounds.iter().map(|bound| bound.signum()).collect();
    let mut keys = vec![0.0f32; rows];
    let (mut highest, mut lowest) = (0.0, 0.0);
    for _ in 0..10_000 + 200 * rows {
        // A coefficient may rise until its bound or zero, whichever is higher, and fall likewise.
        for row in 0..rows {
            keys[row] =
                if coefficients[row] < bounds[row].max(0.0) { residuals[row] } else { f32::MIN };
        }
        let up = position_of_largest(&keys);
        for row in 0..rows {
            keys[row] =
                if coefficients[row] > bounds[row].min(0.0) { -residuals[row] } else { f32::MIN };
        }
        (highest, lowest) = (residuals[up], -largest(&keys));
        if highest - lowest < TOLERANCE {
            break;
        }
        let near_up = gram.row(up);
        for (key, &near) in keys.iter_mut().zip(near_up) {
            let gap = (highest + *key).max(0.0);
            *key = gap * gap / curvature(near);
        }
        let down = position_of_largest(&keys);
        let (ceiling, floor) = (bounds[up].max(0.0), bounds[down].min(0.0));
        let (room_up, room_down) = (ceiling - coefficients[up], coefficients[down] - floor);
        let step =
            ((highest - residuals[down]) / curvature(near_up[down])).min(room_up).min(room_down);
        coefficients[up] = if step < room_up { coefficients[up] + step } else { ceiling };
        coefficients[down] = if step < room_down { coefficients[down] - step } else { floor };
        for ((residual, a), b) in residuals.iter_mut().zip(near_up).zip(gram.row(down)) {
            *residual -= step * (a - b);
        }
    }
    (coefficients, (highest + lowest) / 2.0)
}

#[inline(always)]
fn curvature(kernel: f32) -> f32 {
    (2.0 - 2.0 * kernel).max(1e-7)
}

/// Compares as integers in the order of the floats, because only that vectorises.
#[inline(always)]
fn largest(values: &[f32]) -> f32 {
    let flip = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut best = i32::MIN;
    for value in values {
        best = best.max(flip(value.to_bits().cast_signed()));
    }
    f32::from_bits(flip(best).cast_unsigned())
}

#[inline(always)]
fn position_of_largest(values: &[f32]) -> usize {
    let best = largest(values);
    values.iter().position(|&value| value == best).unwrap_or(0)
}
