//! The gradients against finite differences of the loss, written out plainly in double precision.

use inrush_fault_core::seed;
use ndarray::{Array2, Axis};
use rand::RngExt;

use super::*;
use crate::Activation;

const CLASSES: [usize; 5] = [0, 2, 1, 1, 0];
const CLASS_WEIGHTS: [f32; 3] = [0.5, 1.0, 2.0];
const RECONSTRUCTION: f64 = 0.75;
const SPARSITY: Sparsity = Sparsity { weight: 0.25, target: 0.125 };

fn widen(matrix: &Matrix) -> Array2<f64> {
    Array2::from_shape_fn((matrix.rows(), matrix.columns()), |(i, j)| matrix.row(i)[j].into())
}

/// `parameters` holds each layer's weights and then its bias.
fn plain_loss(stack: &Stack, parameters: &[Array2<f64>], batch: [&Matrix; 2]) -> f64 {
    let layers: Vec<_> = stack.layers().collect();
    let apply = |input: &Array2<f64>, index: usize| {
        let sums = input.dot(&parameters[2 * index]) + &parameters[2 * index + 1];
        widen(&layers[index].mask)
            * sums.mapv(|sum| match layers[index].activation {
                Activation::Tanh => sum.tanh(),
                Activation::Sigmoid => 1.0 / (1.0 + (-sum).exp()),
                Activation::Relu => sum.max(0.0),
                Activation::Linear => sum,
            })
    };
    let code = apply(&apply(&widen(batch[0]), 0), 1);
    let (odds, rebuilt) = (apply(&code, 2).exp(), apply(&apply(&code, 3), 4));

    let surprise = odds
        .outer_iter()
        .zip(CLASSES)
        .map(|(odds, class)| -f64::from(CLASS_WEIGHTS[class]) * (odds[class] / odds.sum()).ln());
    let error = 0.5 * RECONSTRUCTION * (rebuilt - widen(batch[1])).pow2().sum();
    let target = f64::from(SPARSITY.target);
    let divergence = code.mean_axis(Axis(0)).unwrap().mapv(|mean| {
        let activity = match layers[1].activation {
            Activation::Tanh => (mean + 1.0) / 2.0,
            Activation::Sigmoid => mean,
            _ => mean.abs() / (1.0 + mean.abs()),
        };
        let activity = activity.clamp(1e-4, 1.0);
        target * (target / activity).ln()
            + (1.0 - target) * ((1.0 - target) / (1.0 - activity)).ln()
    });
    (surprise.sum::<f64>() + error) / 5.0 + f64::from(SPARSITY.weight) * divergence.sum()
}

fn masked_stack(activation: Activation, rng: &mut seed::Rng) -> Stack {
    let mut layer = |inputs, units, activation| Layer {
        bias: Matrix::from_fn(1, units, |_, _| rng.random_range(0.1..0.5)),
        ..Layer::random(inputs, units, activation, rng)
    };
    let mut encoder = vec![layer(3, 34, activation), layer(34, 4, activation)];
    encoder[0].set_kept(|unit| unit % 5 != 1);
    encoder[1].set_kept(|unit| unit != 2);
    let decoder = vec![layer(4, 18, activation), layer(18, 3, Activation::Linear)];
    Stack { encoder, head: Some(layer(4, 3, Activation::Linear)), decoder }
}

#[test]
fn every_gradient_matches_finite_differences() {
    let objective = Objective {
        labels: Some(Labels { classes: &CLASSES, weights: &CLASS_WEIGHTS }),
        reconstruction: RECONSTRUCTION as f32,
        sparsity: Some(SPARSITY),
    };
    for activation in [Activation::Tanh, Activation::Sigmoid, Activation::Relu, Activation::Linear]
    {
        let rng = &mut seed::stream(1, 0);
        let stack = masked_stack(activation, rng);
        let [input, target] =
            [(); 2].map(|()| Matrix::from_fn(5, 3, |_, _| rng.random_range(-1.0..1.0)));
        let mut trainer = Trainer::new(&stack, objective, 5, 5);
        // The second call would show anything that the first left in the buffers.
        trainer.differentiate(&stack, &target, &input, &[4, 3, 2, 1, 0]);
        let loss = trainer.differentiate(&stack, &input, &target, &[0, 1, 2, 3, 4]);

        let parameters: Vec<_> =
            stack.layers().flat_map(|layer| [&layer.weights, &layer.bias].map(widen)).collect();
        let nudged = |matrix: usize, cell: (usize, usize), by: f64| {
            let mut parameters = parameters.clone();
            parameters[matrix][cell] += by;
            plain_loss(&stack, &parameters, [&input, &target])
        };
        assert!((f64::from(loss) - nudged(0, (0, 0), 0.0)).abs() < 1e-5, "{activation:?}");
        let gradients =
            trainer.passes().flat_map(|pass| [&pass.weights.latest, &pass.bias.latest].map(widen));
        for (matrix, gradient) in gradients.enumerate() {
            for (cell, found) in gradient.indexed_iter() {
                let expected = (nudged(matrix, cell, 1e-6) - nudged(matrix, cell, -1e-6)) / 2e-6;
                assert!((found - expected).abs() < 1e-5, "{activation:?} {matrix} {cell:?}");
            }
        }
    }
}

#[test]
fn the_parts_of_a_batch_add_up_to_the_whole() {
    let labels = Some(Labels { classes: &CLASSES, weights: &CLASS_WEIGHTS });
    let objective = Objective { labels, reconstruction: RECONSTRUCTION as f32, sparsity: None };
    let rng = &mut seed::stream(1, 0);
    let stack = masked_stack(Activation::Tanh, rng);
    let x = Matrix::from_fn(5, 3, |_, _| rng.random_range(-1.0..1.0));
    let [mut whole, mut first, mut second] =
        [&[0, 1, 2, 3, 4][..], &[0, 1, 2], &[3, 4]].map(|rows| {
            let mut trainer = Trainer::new(&stack, objective, rows.len(), 5);
            (trainer.differentiate(&stack, &x.select(rows), &x.select(rows), rows), trainer)
        });
    assert!((first.0 + second.0 - whole.0).abs() < 1e-6);
    let parts = [&mut first.1, &mut second.1].map(|trainer| {
        let mut part = vec![0.0; trainer.packed_len()];
        trainer.hand_in(&mut part);
        part
    });
    first.1.absorb(&parts);
    for (sum, whole) in first.1.passes().zip(whole.1.passes()) {
        for (sum, whole) in [(&sum.weights, &whole.weights), (&sum.bias, &whole.bias)] {
            approx::assert_abs_diff_eq!(widen(&sum.latest), widen(&whole.latest), epsilon = 1e-6);
        }
    }
}
