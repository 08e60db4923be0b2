use inrush_fault_core::seed::{self, Rng};
use ndarray::Array2;
use rand::RngExt;

use super::convolution::Convolution;
use super::*;

fn random_image(rows: usize, columns: usize, channels: usize, rng: &mut Rng) -> Image {
    let mut image = Image::zeros(rows, columns, channels);
    for bin in ndarray::indices((rows, columns)) {
        image.cell_mut(bin).fill_with(|| rng.random_range(-1.0..1.0));
    }
    image
}

fn dot(a: &Image, b: &Image) -> f64 {
    a.values.iter().zip(&b.values).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

#[test]
fn a_convolution_matches_its_definition() {
    let rng = &mut seed::stream(1, 0);
    for (taps, rows, columns) in
        [([3, 3], 11, 13), ([1, 3], 2, 200), ([1, 1], 3, 2), ([3, 3], 1, 1)]
    {
        let convolution = Convolution { taps, inputs: 7, outputs: 32 };
        let weights =
            Array2::from_shape_simple_fn(convolution.shape(), || rng.random_range(-1.0..1.0));
        let image = random_image(rows, columns, 7, rng);
        let found = convolution.apply(&weights, &image);
        for (row, column, output) in ndarray::indices((rows, columns, 32)) {
            let mut sum = weights[(weights.nrows() - 1, output)];
            for (down, across, input) in ndarray::indices((taps[0], taps[1], 7)) {
                let bin = (
                    (row + down).wrapping_sub(taps[0] / 2),
                    (column + across).wrapping_sub(taps[1] / 2),
                );
                if bin.0 < rows && bin.1 < columns {
                    sum += image.cell(bin)[input]
                        * weights[((down * taps[1] + across) * 7 + input, output)];
                }
            }
            assert!((found.cell((row, column))[output] - sum).abs() < 1e-4, "{taps:?}");
        }
    }
}

#[test]
fn the_gradient_of_every_layer_matches_finite_differences() {
    for lines in [false, true] {
        let (plan, rng) = (Plan { lines, widths: [16, 32, 16] }, &mut seed::stream(2, 0));
        let weights = plan.random_weights(rng);
        let [image, mix] = [INPUTS, OUTPUTS].map(|channels| random_image(16, 24, channels, rng));
        let gradient = plan.gradient(&weights, image.clone(), |_| mix.clone());
        for (layer, slopes) in gradient.iter().enumerate() {
            // Along the gradient, the loss rises by the gradient's own length.
            let (length, step) = (slopes.pow2().sum().sqrt(), 2e-3);
            let loss = |step: f32| {
                let mut weights = weights.clone();
                weights[layer].scaled_add(step / length, slopes);
                dot(&plan.forward(&weights, image.clone(), drop), &mix)
            };
            let rise = (loss(step) - loss(-step)) as f32 / (2.0 * step);
            // Rectifiers that switch within the step account for the rest.
            assert!((rise / length - 1.0).abs() < 0.03, "layer {layer}: {rise} against {length}");
        }
    }
}

#[test]
fn lines_do_not_see_each_other() {
    let (plan, rng) = (Plan { lines: true, widths: [16; 3] }, &mut seed::stream(3, 0));
    let (weights, mut image) = (plan.random_weights(rng), random_image(2, 8, INPUTS, rng));
    let before = plan.forward(&weights, image.clone(), drop);
    image.cell_mut((0, 7)).fill(9.0);
    let after = plan.forward(&weights, image, drop);
    assert!(after.cell((0, 7)) != before.cell((0, 7)) && after.cell((1, 0)) == before.cell((1, 0)));
}

#[test]
fn descent_reaches_the_bottom_of_a_bowl() {
    let bottom =
        Array2::from_shape_fn((20, 16), |(row, column)| ((row * column) % 5) as f32 / 50.0);
    let mut descent = Descent::new(vec![Array2::zeros(bottom.dim())], 0.01);
    for step in 0..400 {
        descent.step(&[vec![&descent.weights[0] - &bottom]], step, 400);
    }
    approx::assert_abs_diff_eq!(descent.weights[0], bottom, epsilon = 1e-3);
}

#[test]
fn rounding_is_slight_and_damage_is_refused() {
    let plan = Plan { lines: true, widths: [16; 3] };
    let weights = plan.random_weights(&mut seed::stream(4, 0));
    let network = Network::new(plan, &weights).unwrap();
    for (rounded, exact) in network.weights.iter().zip(&weights) {
        approx::assert_abs_diff_eq!(rounded, exact, epsilon = 0.35 / 254.0);
    }
    let damages: [fn(&mut Packed); 5] = [
        |packed| packed.bytes.truncate(400),
        |packed| packed.bytes.insert(9, '!'),
        |packed| packed.units[3] = f32::NAN,
        |packed| packed.plan.widths[0] = usize::MAX - 15,
        |packed| packed.plan.lines = false,
    ];
    for damage in damages {
        let mut packed = network.packed.clone();
        damage(&mut packed);
        assert!(Network::try_from(packed).is_err());
    }
}
