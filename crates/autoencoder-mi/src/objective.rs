//! The terms of the loss. Each returns its part of the mean over a batch of `batch` rows, and
//! writes its derivative to `delta`.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::Activation;
use crate::activation::exp;
use crate::matrix::{Matrix, load, vectors, vectors_mut};

/// The class of each row, and the weight of each class.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub classes: &'a [usize],
    pub weights: &'a [f32],
}

/// The weighted cross-entropy of the softmax of `logits`, which belong to the listed `rows`.
pub fn cross_entropy(
    logits: &Matrix,
    labels: Labels,
    rows: &[usize],
    batch: usize,
    delta: &mut Matrix,
) -> f32 {
    shift_to_top(logits, delta);
    let mut loss = 0.0;
    for (shifted, &row) in delta.iter().zip(rows) {
        loss -= labels.weights[labels.classes[row]] * shifted[labels.classes[row]];
    }
    exponentiate(delta);
    let share = 1.0 / batch as f32;
    for (odds, &row) in delta.iter_mut().zip(rows) {
        let class = labels.classes[row];
        let (weight, total) = (labels.weights[class], odds.iter().sum::<f32>());
        loss += weight * total.ln();
        odds[class] -= total;
        let scale = weight * share / total;
        odds.iter_mut().for_each(|odds| *odds *= scale);
    }
    loss * share
}

/// Takes each row's highest logit off the row, so that no exponential overflows.
pub fn shift_to_top(logits: &Matrix, shifted: &mut Matrix) {
    for (shifted, logits) in shifted.iter_mut().zip(logits.iter()) {
        let top = logits.iter().fold(f32::MIN, |top, &logit| if logit > top { logit } else { top });
        shifted.iter_mut().zip(logits).for_each(|(shifted, logit)| *shifted = logit - top);
    }
}

pub fn exponentiate(values: &mut Matrix) {
    dispatch!(Level::new(), simd => {
        for cell in vectors_mut(values.padded_mut()) {
            *cell = exp(load(simd, cell)).to_array();
        }
    });
}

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
