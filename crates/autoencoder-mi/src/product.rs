//! The products of the forward pass and of both halves of the backward pass.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use inrush_fault_core::product::Product;
use rayon::prelude::*;

use crate::matrix::{Matrix, load, vectors};

/// The rows of the result that are computed at a time. Every height of tile divides it.
const BAND: usize = 48;
/// Below this many multiplications, waking a thread costs more than it saves.
const THREADED: usize = 1 << 22;

/// `result = left · right`.
pub fn multiply(left: &Matrix, right: &Matrix, result: &mut Matrix) {
    write::<false>(left, right, result);
}

/// `result = leftᵀ · right`.
pub fn multiply_transposed(left: &Matrix, right: &Matrix, result: &mut Matrix) {
    write::<true>(left, right, result);
}

/// `result = left · rightᵀ`, for a `right` of very few rows. The padding of both must be zero.
pub fn multiply_by_transposed(left: &Matrix, right: &Matrix, result: &mut Matrix) {
    let stride = left.stride();
    dispatch!(Level::new(), simd => {
        for (cells, left) in result.iter_mut().zip(left.padded().chunks_exact(stride)) {
            for (column, cell) in cells.iter_mut().enumerate() {
                let right = &right.padded()[column * stride..][..stride];
                let mut sum = f32x16::splat(simd, 0.0);
                for (left, right) in vectors(left).iter().zip(vectors(right)) {
                    sum = load(simd, left).mul_add(load(simd, right), sum);
                }
                *cell = sum.reduce_sum();
            }
        }
    });
}

fn write<const TRANSPOSED: bool>(left: &Matrix, right: &Matrix, result: &mut Matrix) {
    let product = Product::<TRANSPOSED> {
        left: left.padded(),
        left_stride: left.stride(),
        right: right.padded(),
        stride: right.stride(),
        columns: right.columns(),
    };
    let (band_len, cells) = (BAND * right.stride(), result.padded_mut());
    let write_band = |(band, cells): (usize, &mut [f32])| product.skip(band * BAND).write(cells);
    if cells.len() * right.rows() < THREADED {
        cells.chunks_mut(band_len).enumerate().for_each(write_band);
    } else {
        cells.par_chunks_mut(band_len).enumerate().for_each(write_band);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_one_band_or_many_match_the_definition() {
        // Small whole numbers multiply exactly. The last shape is large enough for threads.
        for (rows, depth, columns) in [(1, 1, 1), (9, 5, 17), (33, 20, 115), (150, 170, 200)] {
            let left = Matrix::from_fn(rows, depth, |i, j| ((3 * i + j) % 7) as f32 - 3.0);
            let right = Matrix::from_fn(depth, columns, |i, j| ((i + 5 * j) % 11) as f32 - 4.0);
            let expected = Matrix::from_fn(rows, columns, |i, j| {
                (0..depth).map(|k| left.row(i)[k] * right.row(k)[j]).sum()
            });
            let mut turned = Matrix::zeros(depth, rows);
            turned.transpose(&left);

            let mut found = [(); 3].map(|()| expected.zeros_like());
            multiply(&left, &right, &mut found[0]);
            multiply_transposed(&turned, &right, &mut found[1]);
            let across = Matrix::from_fn(columns, depth, |j, k| right.row(k)[j]);
            multiply_by_transposed(&left, &across, &mut found[2]);
            assert!(found.iter().all(|found| *found == expected), "{rows}×{depth}×{columns}");
        }
    }
}
