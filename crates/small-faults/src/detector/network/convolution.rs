//! A convolution and its two gradients.
//!
//! A row of taps reads cells that lie together in memory, so it is a matrix product whose left
//! rows overlap. No patch is copied.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use ndarray::{Array2, s};

use super::image::Image;

/// The channels that come out of a convolution are a multiple of this.
pub const LANES: usize = 16;
/// The rows of a product that are summed in registers.
const TILE: usize = 6;
/// The cells that are worked on while they are in the cache.
const BLOCK: usize = 16 * TILE;

/// The shape of a convolution. Its weights have a row for each tap and input channel, then one of
/// biases, and a column for each output channel.
#[derive(Clone, Copy, Debug)]
pub struct Convolution {
    /// The rows and columns that it reads. Both are odd.
    pub taps: [usize; 2],
    pub inputs: usize,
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
            let sums = &mut out.values[cells];
            accumulate::<false>(sums, width, patches, self.inputs, &weights[taps]);
        }
        out.clear_blanks();
        out
    }

    /// The gradient of the weights, from the `image` that went in and the `slopes` of what came out.
    pub fn weight_slopes(self, image: &Image, slopes: &Image) -> Array2<f32> {
        let (mut gradient, width) = (Array2::zeros(self.shape()), self.outputs);
        let sums = gradient.as_slice_mut().unwrap_or_default();
        for (cells, patches, taps) in self.products(image) {
            accumulate::<true>(&mut sums[taps], width, patches, self.inputs, &slopes.values[cells]);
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

/// Adds `left · right` to `sums`, or `leftᵀ · right`. The rows of `left` start `stride` apart, and
/// those of the others are `width` long.
fn accumulate<const TRANSPOSED: bool>(
    sums: &mut [f32],
    width: usize,
    left: &[f32],
    stride: usize,
    right: &[f32],
) {
    dispatch!(Level::new(), simd => {
        for (tile, sums) in sums.chunks_mut(TILE * width).enumerate() {
            let left = &left[tile * TILE * if TRANSPOSED { 1 } else { stride }..];
            for column in (0..width).step_by(LANES) {
                let rows = sums.len() / width;
                let found = product::<_, TRANSPOSED>(simd, rows, left, stride, &right[column..], width);
                for (row, found) in found.into_iter().enumerate().take(rows) {
                    let sum = &mut sums[row * width + column..][..LANES];
                    (found + f32x16::from_slice(simd, sum)).store_slice(sum);
                }
            }
        }
    });
}

/// One tile of a product. Only its first `rows` mean anything.
#[inline(always)]
fn product<S: Simd, const TRANSPOSED: bool>(
    simd: S,
    rows: usize,
    left: &[f32],
    stride: usize,
    right: &[f32],
    width: usize,
) -> [f32x16<S>; TILE] {
    let depth = right.len().div_ceil(width);
    let mut lines = [&left[..depth]; TILE];
    for (row, line) in lines.iter_mut().enumerate().filter(|_| !TRANSPOSED) {
        *line = &left[row.min(rows - 1) * stride..][..depth];
    }
    let mut sums = [f32x16::splat(simd, 0.0); TILE];
    for inner in 0..depth {
        let across = f32x16::from_slice(simd, &right[inner * width..][..LANES]);
        let down = if TRANSPOSED { &left[inner * stride..][..TILE] } else { &[] };
        for (row, sum) in sums.iter_mut().enumerate() {
            *sum = across.mul_add(if TRANSPOSED { down[row] } else { lines[row][inner] }, *sum);
        }
    }
    sums
}
