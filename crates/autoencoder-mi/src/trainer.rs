//! Back-propagation through a [`Stack`]. Every buffer is made once, before the first step.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::layer::Layer;
use crate::matrix::{LANES, Matrix, load, vectors, vectors_mut};
use crate::objective::{Sparsity, squared_error};
use crate::optimizer::{Descent, Gradient};
use crate::product::{multiply, multiply_by_transposed, multiply_transposed};
use crate::softmax::{Labels, cross_entropy};
use crate::stack::Stack;

/// What the loss is made of, beside the weight decay.
#[derive(Clone, Copy)]
pub struct Objective<'a> {
    pub labels: Option<Labels<'a>>,
    /// The weight of the squared error.
    pub reconstruction: f32,
    pub sparsity: Option<Sparsity>,
}

/// One layer's working space.
struct Pass {
    output: Matrix,
    /// The loss's derivative by the output, and then by the sum inside each unit.
    delta: Matrix,
    transposed_weights: Matrix,
    weights: Gradient,
    bias: Gradient,
}

impl Pass {
    fn new(layer: &Layer, rows: usize) -> Self {
        Self {
            output: Matrix::zeros(rows, layer.units()),
            delta: Matrix::zeros(rows, layer.units()),
            transposed_weights: Matrix::zeros(layer.units(), layer.inputs()),
            weights: Gradient::of(&layer.weights),
            bias: Gradient::of(&layer.bias),
        }
    }

    fn forward(&mut self, layer: &Layer, input: &Matrix) {
        if layer.is_narrow() {
            self.transposed_weights.transpose(&layer.weights);
            multiply_by_transposed(input, &self.transposed_weights, &mut self.output);
            layer.activate(&mut self.output);
        } else {
            layer.forward(input, &mut self.output);
        }
    }

    fn backward(&mut self, layer: &Layer, input: &Matrix, input_delta: Option<&mut Matrix>) {
        self.undo_activation(layer);
        if let Some(input_delta) = input_delta {
            // A narrow layer's weights were turned on the way forward.
            if !layer.is_narrow() {
                self.transposed_weights.transpose(&layer.weights);
            }
            multiply(&self.delta, &self.transposed_weights, input_delta);
        }
        if layer.is_narrow() {
            multiply_transposed(&self.delta, input, &mut self.transposed_weights);
            self.weights.latest.transpose(&self.transposed_weights);
        } else {
            multiply_transposed(input, &self.delta, &mut self.weights.latest);
        }
    }

    /// Carries `delta` back through the mask and the activation, and sums it for the bias.
    fn undo_activation(&mut self, layer: &Layer) {
        let (masks, sums) =
            (vectors(layer.mask.padded()), vectors_mut(self.bias.latest.padded_mut()));
        sums.fill(Default::default());
        // Down a band of rows at a time, so that the sum stays in a register.
        let (width, band) = (masks.len(), 16 * masks.len());
        let deltas = vectors_mut(self.delta.padded_mut()).chunks_mut(band);
        let bands = deltas.zip(vectors(self.output.padded()).chunks(band));
        dispatch!(Level::new(), simd => layer.activation.fixed(#[inline(always)] |activation| {
            for (deltas, outputs) in bands {
                for (first, (mask, total)) in masks.iter().zip(sums.iter_mut()).enumerate() {
                    let (mask, mut sum, mut at) = (load(simd, mask), load(simd, total), first);
                    while let Some((cell, output)) = deltas.get_mut(at).zip(outputs.get(at)) {
                        let delta = load(simd, cell) * activation.slope(simd, load(simd, output)) * mask;
                        *cell = delta.to_array();
                        sum += delta;
                        at += width;
                    }
                    *total = sum.to_array();
                }
            }
        }));
    }
}

/// The working space of layers that feed one another.
struct Chain(Vec<Pass>);

impl Chain {
    fn new(layers: &[Layer], rows: usize) -> Self {
        Self(layers.iter().map(|layer| Pass::new(layer, rows)).collect())
    }

    /// Returns the last layer's pass, if there is a layer.
    fn forward(&mut self, layers: &[Layer], input: &Matrix) -> Option<&mut Pass> {
        let mut input = input;
        for (layer, pass) in layers.iter().zip(&mut self.0) {
            pass.forward(layer, input);
            input = &pass.output;
        }
        self.0.last_mut()
    }

    /// Starts from the last layer's `delta`.
    fn backward(&mut self, layers: &[Layer], input: &Matrix, mut input_delta: Option<&mut Matrix>) {
        for (index, layer) in layers.iter().enumerate().rev() {
            match &mut self.0[..=index] {
                [.., below, pass] => pass.backward(layer, &below.output, Some(&mut below.delta)),
                first => first[0].backward(layer, input, input_delta.take()),
            }
        }
    }
}

/// The working space for training one stack on `rows` rows out of each batch.
pub struct Trainer<'a> {
    objective: Objective<'a>,
    batch: usize,
    encoder: Chain,
    head: Chain,
    decoder: Chain,
    /// What the head, and the sparsity penalty, add to the code's delta.
    head_delta: Matrix,
    sparsity_delta: Matrix,
}

impl<'a> Trainer<'a> {
    pub fn new(stack: &Stack, objective: Objective<'a>, rows: usize, batch: usize) -> Self {
        Self {
            objective,
            batch,
            encoder: Chain::new(&stack.encoder, rows),
            head: Chain::new(stack.head.as_slice(), rows),
            decoder: Chain::new(&stack.decoder, rows),
            head_delta: Matrix::zeros(rows, stack.code_width()),
            sparsity_delta: Matrix::zeros(1, stack.code_width()),
        }
    }

    /// Finds the gradients, and returns the loss, of the listed `rows`, which enter as `input`
    /// and should be reconstructed as `target`.
    pub fn differentiate(
        &mut self,
        stack: &Stack,
        input: &Matrix,
        target: &Matrix,
        rows: &[usize],
    ) -> f32 {
        let Objective { labels, reconstruction, sparsity } = self.objective;
        let Some(code) = self.encoder.forward(&stack.encoder, input) else { return 0.0 };
        let mut loss = 0.0;
        if let Some(last) = self.decoder.forward(&stack.decoder, &code.output) {
            loss +=
                squared_error(&last.output, target, reconstruction, self.batch, &mut last.delta);
            self.decoder.backward(&stack.decoder, &code.output, Some(&mut code.delta));
        }
        let head = stack.head.as_slice();
        if let Some((last, labels)) = self.head.forward(head, &code.output).zip(labels) {
            loss += cross_entropy(&last.output, labels, rows, self.batch, &mut last.delta);
            if stack.decoder.is_empty() {
                self.head.backward(head, &code.output, Some(&mut code.delta));
            } else {
                self.head.backward(head, &code.output, Some(&mut self.head_delta));
                code.delta.add(&self.head_delta);
            }
        }
        if let Some((sparsity, layer)) = sparsity.zip(stack.encoder.last()) {
            loss += sparsity.penalty(&code.output, layer.activation, &mut self.sparsity_delta);
            code.delta.add(&self.sparsity_delta);
        }
        self.encoder.backward(&stack.encoder, input, None);
        loss
    }

    /// The length of the gradients when they are [packed](Matrix::pack) end to end.
    pub fn packed_len(&mut self) -> usize {
        self.gradients().map(|gradient| gradient.rows() * gradient.columns()).sum::<usize>() + LANES
    }

    /// Packs the gradients last found, those of one part of a batch.
    pub fn hand_in(&mut self, part: &mut [f32]) {
        self.gradients().fold(0, |start, gradient| gradient.pack(part, start));
    }

    /// Takes the sum of all the `parts` that were handed in as the gradients last found.
    pub fn absorb(&mut self, parts: &[Vec<f32>]) {
        self.gradients().fold(0, |start, gradient| gradient.unpack_sum(parts, start));
    }

    /// Takes one step down the gradients last found.
    pub fn descend(&mut self, stack: &mut Stack, descent: &mut Descent, weight_decay: f32) {
        descent.begin_step();
        let layers = stack.encoder.iter_mut().chain(&mut stack.head).chain(&mut stack.decoder);
        for (layer, pass) in layers.zip(self.passes()) {
            descent.update(&mut layer.weights, &mut pass.weights, weight_decay);
            descent.update(&mut layer.bias, &mut pass.bias, 0.0);
        }
    }

    fn gradients(&mut self) -> impl Iterator<Item = &mut Matrix> {
        self.passes().flat_map(|pass| [&mut pass.weights.latest, &mut pass.bias.latest])
    }

    /// In the order of [`Stack::layers`].
    fn passes(&mut self) -> impl Iterator<Item = &mut Pass> {
        self.encoder.0.iter_mut().chain(&mut self.head.0).chain(&mut self.decoder.0)
    }
}

#[cfg(test)]
mod tests;
