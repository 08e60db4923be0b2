//! The terms of the loss that need no labels. Each returns its part of the mean over a batch of
//! `batch` rows, and writes its derivative to `delta`.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::Activation;
use crate::matrix::{Matrix, load, vectors, vectors_mut};

/// `weight` times half the squared distance from each row of `output` to that of `target`.
pub fn squared_error(
    output: &Matrix,
    target: &Matrix,
    weight: f32,
    batch: usize,
    delta: &mut Matrix,
) -> f32 {
    let scale = weight / batch as f32;
    let pairs = vectors(output.padded()).iter().zip(vectors(target.padded()));
    dispatch!(Level::new(), simd => {
        let mut sum = f32x16::splat(simd, 0.0);
        for (delta, (output, target)) in vectors_mut(delta.padded_mut()).iter_mut().zip(pairs) {
            let error = load(simd, output) - load(simd, target);
            sum = error.mul_add(error, sum);
            *delta = (error * scale).to_array();
        }
        0.5 * scale * sum.reduce_sum()
    })
}

/// A Kullback-Leibler penalty on each unit whose mean activity is not `target`.
#[derive(Clone, Copy)]
pub struct Sparsity {
    pub weight: f32,
    pub target: f32,
}

impl Sparsity {
    /// The derivative is the same for every row, so `delta` is a single row. `output` must be the
    /// whole batch.
    pub fn penalty(self, output: &Matrix, activation: Activation, delta: &mut Matrix) -> f32 {
        let (on, off, share) = (self.target, 1.0 - self.target, 1.0 / output.rows() as f32);
        let sums = &mut delta.padded_mut()[..output.columns()];
        sums.fill(0.0);
        for row in output.iter() {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        let mut divergence = 0.0;
        for cell in sums {
            let (activity, slope) = activation.activity(*cell * share);
            let activity = activity.clamp(1e-4, 1.0 - 1e-4);
            divergence += on * (on / activity).ln() + off * (off / (1.0 - activity)).ln();
            *cell = self.weight * share * slope * (off / (1.0 - activity) - on / activity);
        }
        self.weight * divergence
    }
}
