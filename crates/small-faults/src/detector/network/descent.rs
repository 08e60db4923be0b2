//! Muon (Jordan et al., 2024): momentum whose singular values are all set near one.

use ndarray::Array2;
use rayon::prelude::*;

use super::plan::Weights;

const MOMENTUM: f32 = 0.9;
const WEIGHT_DECAY: f32 = 0.015;
/// The steps over which the rate first rises. It then falls evenly to zero.
const WARM_UP: f32 = 40.0;

/// Weights part-way through training.
pub struct Descent {
    pub weights: Weights,
    velocities: Weights,
    /// The rate at its highest.
    rate: f32,
}

impl Descent {
    pub fn new(weights: Weights, rate: f32) -> Self {
        Self {
            velocities: weights.iter().map(|layer| Array2::zeros(layer.dim())).collect(),
            weights,
            rate,
        }
    }

    /// Takes step `step` of `steps` down the sum of `gradients`.
    pub fn step(&mut self, gradients: &[Weights], step: usize, steps: usize) {
        let rate =
            self.rate * ((step + 1) as f32 / WARM_UP).min(1.0) * (1.0 - step as f32 / steps as f32);
        let layers = self.weights.par_iter_mut().zip(&mut self.velocities).enumerate();
        layers.for_each(|(layer, (weights, velocity))| {
            let slopes =
                gradients.iter().fold(Array2::zeros(weights.dim()), |sum, part| sum + &part[layer]);
            // What decays for ever would reach the subnormal numbers, which are slow.
            velocity.zip_mut_with(&slopes, |velocity, slope: &f32| {
                *velocity =
                    if velocity.abs() < 1e-12 { *slope } else { MOMENTUM * *velocity + slope };
            });
            *weights *= 1.0 - rate * WEIGHT_DECAY;
            weights.scaled_add(-rate, &orthogonalised(slopes + MOMENTUM * &*velocity));
        });
    }
}

/// `matrix` with its singular values near one, by a Newton-Schulz iteration.
fn orthogonalised(matrix: Array2<f32>) -> Array2<f32> {
    if matrix.nrows() < matrix.ncols() {
        return orthogonalised(matrix.reversed_axes()).reversed_axes();
    }
    let norm = matrix.pow2().sum().sqrt().max(1e-12);
    (0..5).fold(matrix / norm, |matrix, _| {
        let gram = matrix.t().dot(&matrix);
        matrix.dot(
            &(2.0315 * gram.dot(&gram) - 4.775 * gram
                + 3.4445 * Array2::<f32>::eye(matrix.ncols())),
        )
    })
}
