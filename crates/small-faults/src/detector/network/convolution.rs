//! A convolution and its two gradients.
//!
//! A row of taps reads cells that lie together in memory, so it is a matrix product whose left
//! rows overlap. No patch is copied.

use std::ops::Range;

use inrush_fault_core::product::Product;
use ndarray::{Array2, s};

use super::image::Image;

/// The cells that are worked on while they are in the cache.
const BLOCK: usize = 96;

/// The shape of a convolution. Its weights have a row for each tap and input channel, then one of
/// biases, and a column for each output channel.
#[derive(Clone, Copy, Debug)]
pub struct Convolution {
    /// The rows and columns that it reads. Both are odd.
    pub taps: [usize; 2],
    pub inputs: usize,
    /// A multiple of 16.
    pub outputs: usize,
}

impl Convolution {
    pub fn shape(self) -> (usize, usize) {
        (self.taps[0] * self.taps[1] * self.inputs + 1, self.outputs)
    }

    pub fn apply(self, weights: &Array2<f32>, image: &Image) -> Image {
        let (weights, width) = (weights.as_slice().unwrap_or_default(), self.outputs);
        let mut out = Image::zeros(image.rows, image.columns, width);
        let (body, biases) = (image.body(), &weights[weights.len() - width..]);
        let cells = out.values[body.start * width..body.end * width].chunks_exact_mut(width);
        cells.for_each(|cell| cell.copy_from_slice(biases));
        for (cells, patches, taps) in self.products(image) {
            self.product::<false>(patches, &weights[taps]).add_to(&mut out.values[cells]);
        }
        out.clear_blanks();
        out
    }

    /// The gradient of the weights, from the `image` that went in and the `slopes` of what came out.
    pub fn weight_slopes(self, image: &Image, slopes: &Image) -> Array2<f32> {
        let (mut gradient, width) = (Array2::zeros(self.shape()), self.outputs);
        let sums = gradient.as_slice_mut().unwrap_or_default();
        for (cells, patches, taps) in self.products(image) {
            self.product::<true>(patches, &slopes.values[cells]).add_to(&mut sums[taps]);
        }
        let biases = &mut sums[(self.shape().0 - 1) * width..];
        for cell in slopes.values.chunks_exact(width) {
            biases.iter_mut().zip(cell).for_each(|(sum, slope)| *sum += slope);
        }
        gradient
    }

    /// The gradient of the image that went in: the mirrored convolution of the `slopes`.
    pub fn input_slopes(self, weights: &Array2<f32>, slopes: &Image) -> Image {
        let Self { taps, inputs, outputs } = self;
        let back = Self { taps, inputs: outputs, outputs: inputs };
        let (mut mirrored, taps) = (Array2::zeros(back.shape()), taps[0] * taps[1]);
        for (to, from) in (0..taps).zip((0..taps).rev()) {
            mirrored
                .slice_mut(s![to * outputs..(to + 1) * outputs, ..])
                .assign(&weights.slice(s![from * inputs..(from + 1) * inputs, ..]).t());
        }
        back.apply(&mirrored, slopes)
    }

    fn product<'a, const TRANSPOSED: bool>(
        self,
        patches: &'a [f32],
        right: &'a [f32],
    ) -> Product<'a, TRANSPOSED> {
        let Self { inputs, outputs, .. } = self;
        Product { left: patches, left_stride: inputs, right, stride: outputs, columns: outputs }
    }

    /// For each block of cells and each row of taps: the values that come out, those read from
    /// the first cell's first tap on, and the weights.
    fn products(self, image: &Image) -> impl Iterator<Item = (Range<usize>, &[f32], Range<usize>)> {
        let Self { taps: [rows, columns], inputs, outputs } = self;
        let (body, len) = (image.body(), columns * inputs * outputs);
        body.clone().step_by(BLOCK).flat_map(move |first| {
            let cells = first * outputs..(first + BLOCK).min(body.end) * outputs;
            (0..rows).map(move |row| {
                let corner = first + row * image.pitch() - rows / 2 * image.pitch() - columns / 2;
                (cells.clone(), &image.values[corner * inputs..], row * len..(row + 1) * len)
            })
        })
    }
}
