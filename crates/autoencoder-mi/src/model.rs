use inrush_fault_core::{Classifier, InputError, Scaler, check};
use ndarray::{Array1, Array2, ArrayView2, AsArray, Axis, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::layer::{Layer, through};
use crate::matrix::Matrix;
use crate::softmax;
use crate::stack::Stack;
use crate::{Activation, AutoencoderBuilder, Error, History};

/// The rows that pass through a trained network together.
pub(crate) const BLOCK: usize = 128;
/// The largest scaled input whose square, and sums of such squares, single precision can hold.
const MAX_INPUT: f32 = 1e15;

/// A trained network. It classifies through [`Classifier`], and saves and loads through serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Autoencoder(pub(crate) Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parts {
    // Naming the function makes a missing scaler an error instead of `None`.
    #[serde(deserialize_with = "Option::deserialize")]
    pub scaler: Option<Scaler>,
    pub stack: Stack,
    pub information: Vec<Vec<f64>>,
    pub collapsed: bool,
    pub history: History,
}

impl Autoencoder {
    /// A stacked sparse autoencoder with mutual-information dropout.
    pub fn builder() -> AutoencoderBuilder {
        AutoencoderBuilder::default()
    }

    /// A plain back-propagation network: two layers of 20 ReLU units, trained for 200 epochs at a
    /// rate of 0.001 in batches of 200. It has no pre-training, decoder, mask, noise, weight decay
    /// or class weights.
    pub fn back_propagation() -> AutoencoderBuilder {
        Self::builder()
            .layers([20, 20])
            .activation(Activation::Relu)
            .epochs(200)
            .learning_rate(0.001)
            .batch_size(200)
            .pretraining_steps(0)
            .reconstruction(0.0)
            .keep(1.0)
            .input_noise(0.0)
            .weight_decay(0.0)
            .balanced(false)
    }

    /// The number of columns fitted.
    pub fn inputs(&self) -> usize {
        self.0.stack.inputs()
    }

    /// The number of classes: one more than the highest label, or 0 if it was trained without.
    pub fn classes(&self) -> usize {
        self.0.stack.head.as_ref().map_or(0, Layer::units)
    }

    /// The code of each row: a column for each unit of the last hidden layer, zero where it is off.
    pub fn encode<'a>(&self, x: impl AsArray<'a, f64, Ix2>) -> Result<Array2<f64>, Error> {
        let encoder: Vec<_> = self.0.stack.encoder.iter().collect();
        Ok(run(&encoder, self.0.scaler.as_ref(), x.into(), widen)?)
    }

    /// The rows that `codes` stand for, in the units of the training rows. They may lie outside
    /// the range of those rows.
    pub fn decode<'a>(&self, codes: impl AsArray<'a, f64, Ix2>) -> Result<Array2<f64>, Error> {
        let rows = run(&self.decoder()?, None, codes.into(), widen)?;
        Ok(if let Some(scaler) = &self.0.scaler { scaler.inverse(&rows)? } else { rows })
    }

    /// The mean squared difference between each row and its reconstruction, in scaled units.
    /// It is high for a row that is unlike the training rows.
    pub fn reconstruction_errors<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
    ) -> Result<Array1<f64>, Error> {
        let layers: Vec<_> = self.0.stack.encoder.iter().chain(self.decoder()?).collect();
        let squares = run(&layers, self.0.scaler.as_ref(), x.into(), |input, rebuilt, cells| {
            let pairs = rebuilt.iter().flatten().zip(input.iter().flatten());
            for (cell, (&rebuilt, &given)) in cells.iter_mut().zip(pairs) {
                *cell = (f64::from(rebuilt) - f64::from(given)).powi(2);
            }
        })?;
        Ok(squares.outer_iter().map(|row| row.sum() / row.len() as f64).collect())
    }

    /// For each hidden layer, each unit's mutual information with the class at the end of
    /// training, in nats. It is empty for a model trained without classes.
    pub fn mutual_information(&self) -> &[Vec<f64>] {
        &self.0.information
    }

    /// For each hidden layer, whether each unit is on. The mask dates from the start of the last
    /// full round, so that the weights are trained under it.
    pub fn kept_units(&self) -> Vec<Vec<bool>> {
        self.0.stack.encoder.iter().map(Layer::kept).collect()
    }

    /// The losses during training.
    pub fn history(&self) -> &History {
        &self.0.history
    }

    /// Whether the network gives all its training rows the same output, and so has learnt nothing.
    /// If the columns do hold a signal, use tanh units and Adam, or less weight decay.
    pub fn collapsed(&self) -> bool {
        self.0.collapsed
    }

    fn decoder(&self) -> Result<Vec<&Layer>, Error> {
        let decoder = &self.0.stack.decoder;
        if decoder.is_empty() { Err(Error::NoDecoder) } else { Ok(decoder.iter().collect()) }
    }
}

impl Classifier for Autoencoder {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        let remedy = "2 or more to classify; train with `fit` instead of `fit_unlabelled`";
        check::parameter("classes", self.classes(), self.classes() > 0, remedy)?;
        let layers: Vec<_> = self.0.stack.classifier().collect();
        run(&layers, self.0.scaler.as_ref(), x, |_, logits, cells| softmax::scores(logits, cells))
    }
}

fn widen(_input: &Matrix, output: &Matrix, cells: &mut [f64]) {
    for (cells, output) in cells.chunks_exact_mut(output.columns()).zip(output.iter()) {
        cells.iter_mut().zip(output).for_each(|(cell, &value)| *cell = value.into());
    }
}

/// Passes `x` through `layers` in blocks. From a block's scaled input and its output, `finish`
/// fills its rows of the result.
fn run(
    layers: &[&Layer],
    scaler: Option<&Scaler>,
    x: ArrayView2<'_, f64>,
    finish: impl Fn(&Matrix, &Matrix, &mut [f64]) + Sync,
) -> Result<Array2<f64>, InputError> {
    check::columns(x.ncols(), layers[0].inputs())?;
    let mut outputs = Array2::zeros((x.nrows(), layers[layers.len() - 1].units()));
    let inputs = x.axis_chunks_iter(Axis(0), BLOCK).into_par_iter();
    let blocks = inputs.zip(outputs.axis_chunks_iter_mut(Axis(0), BLOCK)).enumerate();
    let failure = blocks.with_min_len(8).find_map_first(|(block, (rows, mut output))| {
        let outcome = scaled(scaler, rows, block * BLOCK).and_then(|input| {
            let found = through(layers[1..].iter().copied(), layers[0].output(&input));
            check::saved(found.is_finite(), "its weights are so large that they overflow")?;
            finish(&input, &found, output.as_slice_mut().expect("the result is contiguous"));
            Ok(())
        });
        outcome.err()
    });
    // NaN and infinity fail their block too, and are then named as what they are.
    failure.map_or(Ok(outputs), |failure| check::finite(x).and(Err(failure)))
}

/// The network's input for `x`, whose first row is number `first_row` to the caller.
pub(crate) fn scaled(
    scaler: Option<&Scaler>,
    x: ArrayView2<'_, f64>,
    first_row: usize,
) -> Result<Matrix, InputError> {
    let input = match scaler {
        Some(scaler) => Matrix::from_view(scaler.transform(x)?.view()),
        None => Matrix::from_view(x),
    };
    let usable = |value: f32| value.abs() <= MAX_INPUT;
    if input.padded().iter().fold(true, |all, &value| all & usable(value)) {
        return Ok(input);
    }
    let huge = x.indexed_iter().find(|&((row, column), _)| !usable(input.row(row)[column]));
    huge.map_or(Ok(input), |((row, column), &value)| {
        Err(InputError::BadElement {
            what: "rows",
            index: first_row + row,
            value,
            expected: format!("within ±{MAX_INPUT:e} once scaled; check column {column}"),
        })
    })
}

impl TryFrom<Parts> for Autoencoder {
    type Error = InputError;

    fn try_from(parts: Parts) -> Result<Self, InputError> {
        let Parts { scaler, stack, information, .. } = &parts;
        stack.check_saved()?;
        let scales_fit = scaler.as_ref().is_none_or(|scaler| scaler.columns() == stack.inputs());
        check::saved(scales_fit, "the scales do not fit the inputs")?;
        let widths = stack.encoder.iter().map(Layer::units).filter(|_| stack.head.is_some());
        check::saved(
            information.iter().map(Vec::len).eq(widths),
            "the information does not fit the units",
        )?;
        Ok(Self(parts))
    }
}
