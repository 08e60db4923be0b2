use fearless_simd::{Level, dispatch, prelude::*};
use inrush_fault_core::{InputError, check, seed::Rng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::Activation;
use crate::matrix::{Matrix, load, vectors, vectors_mut};
use crate::product::multiply;

/// A fully connected layer whose units can be switched off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Layer {
    /// A row for each input and a column for each unit.
    pub weights: Matrix,
    pub bias: Matrix,
    /// One for a unit that is on; zero for one that is off, and in the padding.
    pub mask: Matrix,
    pub activation: Activation,
}

impl Layer {
    /// Glorot's uniform weights, with every unit on. The biases are drawn too: without any, a tanh
    /// network starts as an odd function, and is slow to learn one that is not.
    pub fn random(inputs: usize, units: usize, activation: Activation, rng: &mut Rng) -> Self {
        let bound = (6.0 / (inputs + units) as f32).sqrt();
        Self {
            weights: Matrix::from_fn(inputs, units, |_, _| rng.random_range(-bound..bound)),
            bias: Matrix::from_fn(1, units, |_, _| rng.random_range(-bound..bound)),
            mask: Matrix::from_fn(1, units, |_, _| 1.0),
            activation,
        }
    }

    pub fn inputs(&self) -> usize {
        self.weights.rows()
    }

    pub fn units(&self) -> usize {
        self.weights.columns()
    }

    /// Whether a row of its units would leave most of a vector empty, and one of its inputs not.
    pub fn is_narrow(&self) -> bool {
        self.units() <= 4 && self.inputs() >= 32
    }

    pub fn is_finite(&self) -> bool {
        self.weights.is_finite() && self.bias.is_finite()
    }

    /// Whether each unit is on.
    pub fn kept(&self) -> Vec<bool> {
        self.mask.row(0).iter().map(|&on| on > 0.0).collect()
    }

    pub fn set_kept(&mut self, kept: impl Fn(usize) -> bool) {
        self.mask = Matrix::from_fn(1, self.units(), |_, unit| kept(unit).into());
    }

    pub fn forward(&self, input: &Matrix, output: &mut Matrix) {
        multiply(input, &self.weights, output);
        self.activate(output);
    }

    /// Turns the weighted sums in `output` into the units' outputs.
    pub fn activate(&self, output: &mut Matrix) {
        let (bias, mask) = (vectors(self.bias.padded()), vectors(self.mask.padded()));
        dispatch!(Level::new(), simd => self.activation.fixed(#[inline(always)] |activation| {
            for row in vectors_mut(output.padded_mut()).chunks_exact_mut(bias.len()) {
                for ((cell, bias), mask) in row.iter_mut().zip(bias).zip(mask) {
                    let sum = load(simd, cell) + load(simd, bias);
                    *cell = (activation.apply(simd, sum) * load(simd, mask)).to_array();
                }
            }
        }));
    }

    pub fn output(&self, input: &Matrix) -> Matrix {
        let mut output = Matrix::zeros(input.rows(), self.units());
        self.forward(input, &mut output);
        output
    }
}

/// Passes `input` through each layer in turn.
pub fn through<'a>(layers: impl IntoIterator<Item = &'a Layer>, input: Matrix) -> Matrix {
    layers.into_iter().fold(input, |input, layer| layer.output(&input))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    activation: Activation,
    weights: Vec<Vec<f32>>,
    bias: Vec<f32>,
    kept: Vec<bool>,
}

impl From<Layer> for Saved {
    fn from(layer: Layer) -> Self {
        Self {
            activation: layer.activation,
            weights: layer.weights.iter().map(Vec::from).collect(),
            bias: layer.bias.row(0).to_vec(),
            kept: layer.kept(),
        }
    }
}

impl TryFrom<Saved> for Layer {
    type Error = InputError;

    fn try_from(Saved { activation, weights, bias, kept }: Saved) -> Result<Self, InputError> {
        let units = bias.len();
        let even = kept.len() == units && weights.iter().all(|row| row.len() == units);
        check::saved(even && !weights.is_empty(), "a layer's weights do not fit its units")?;
        check::saved(kept.contains(&true), "a layer has no unit that is on")?;
        let layer = Self {
            weights: Matrix::from_fn(weights.len(), units, |input, unit| weights[input][unit]),
            bias: Matrix::from_fn(1, units, |_, unit| bias[unit]),
            mask: Matrix::from_fn(1, units, |_, unit| kept[unit].into()),
            activation,
        };
        check::saved(layer.is_finite(), "a weight is not finite").map(|()| layer)
    }
}
