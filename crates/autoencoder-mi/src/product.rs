//! The one matrix product behind the forward pass and both halves of the backward pass.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use rayon::prelude::*;

use crate::matrix::Matrix;

/// The rows of the result that are computed at a time. Every height of tile divides it.
const BAND: usize = 48;
/// Below this many multiplications, waking a thread costs more than it saves.
const THREADED: usize = 1 << 22;

/// `result = left · right`.
pub fn multiply(left: &Matrix, right: &Matrix, result: &mut Matrix) {
    Product::<false> { left, right }.write(result);
}

/// `result = leftᵀ · right`.
pub fn multiply_transposed(left: &Matrix, right: &Matrix, result: &mut Matrix) {
    Product::<true> { left, right }.write(result);
}

#[derive(Clone, Copy)]
struct Product<'a, const TRANSPOSED: bool> {
    left: &'a Matrix,
    right: &'a Matrix,
}

impl<const TRANSPOSED: bool> Product<'_, TRANSPOSED> {
    /// Each cell is summed in the same order however the work is divided.
    fn write(self, result: &mut Matrix) {
        let band_len = BAND * result.stride();
        let cells = result.padded_mut();
        let write_band = |(band, cells): (usize, &mut [f32])| {
            dispatch!(Level::new(), simd => self.band(simd, band * BAND, cells));
        };
        if cells.len() * self.right.rows() < THREADED {
            cells.chunks_mut(band_len).enumerate().for_each(write_band);
        } else {
            cells.par_chunks_mut(band_len).enumerate().for_each(write_band);
        }
    }

    /// Fills `cells`, the rows from `first` on, in the widest tiles that fit in registers. Vectors
    /// that hold only padding are skipped.
    #[inline(always)]
    fn band<S: Simd>(self, simd: S, first: usize, cells: &mut [f32]) {
        let lanes = S::f32s::LEN;
        let (mut column, few_rows) = (0, cells.len() <= 3 * self.right.stride());
        while column < self.right.columns() {
            column += match (self.right.columns() - column).div_ceil(lanes) {
                4.. if lanes == 16 => self.panel::<S, 4, 4>(simd, first, column, cells),
                left @ 3.. if left == 3 || few_rows => {
                    self.panel::<S, 3, 3>(simd, first, column, cells)
                }
                2.. => self.panel::<S, 6, 2>(simd, first, column, cells),
                _ => self.panel::<S, 8, 1>(simd, first, column, cells),
            };
        }
    }

    /// Fills `VECTORS` vectors of each row, from `column` on, and returns the columns done. A tile
    /// that overhangs the last row repeats that row.
    #[inline(always)]
    #[allow(unsafe_code, reason = "checking each tile takes a fifth of a small product's time")]
    fn panel<S: Simd, const ROWS: usize, const VECTORS: usize>(
        self,
        simd: S,
        first: usize,
        column: usize,
        cells: &mut [f32],
    ) -> usize {
        let (left, left_stride) = (self.left.padded(), self.left.stride());
        let (right, stride) = (self.right.padded(), self.right.stride());
        let (depth, lanes, rows) = (self.right.rows(), S::f32s::LEN, cells.len() / stride);
        let width = VECTORS * lanes;
        let ([left_rows, left_columns], [row_step, inner_step]) = match TRANSPOSED {
            true => ([depth, first + rows], [1, left_stride]),
            false => ([first + rows, depth], [left_stride, 1]),
        };
        assert!(
            left_rows <= self.left.rows()
                && left_columns <= left_stride
                && column + width <= stride
        );
        for top in (0..rows).step_by(ROWS) {
            let row = |offset: usize| (top + offset).min(rows - 1);
            let mut starts = [left.as_ptr(); ROWS];
            for (offset, start) in starts.iter_mut().enumerate() {
                *start = start.wrapping_add((first + row(offset)) * row_step);
            }
            let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
            for inner in 0..depth {
                // SAFETY: `right` has `depth` rows, and the panel lies within each.
                let across = unsafe {
                    right.get_unchecked(inner * stride + column..).get_unchecked(..width)
                };
                let mut values = [S::f32s::splat(simd, 0.0); VECTORS];
                for (vector, values) in values.iter_mut().enumerate() {
                    *values = S::f32s::from_slice(simd, &across[vector * lanes..][..lanes]);
                }
                for (sums, start) in sums.iter_mut().zip(starts) {
                    // SAFETY: the assertion keeps both the row and the column within `left`.
                    let factor = unsafe { *start.add(inner * inner_step) };
                    for (sum, values) in sums.iter_mut().zip(values) {
                        *sum = values.mul_add(factor, *sum);
                    }
                }
            }
            for (offset, sums) in sums.iter().enumerate() {
                // SAFETY: `cells` has `rows` rows, and the panel lies within each.
                let to = unsafe {
                    cells
                        .get_unchecked_mut(row(offset) * stride + column..)
                        .get_unchecked_mut(..width)
                };
                for (vector, sum) in sums.iter().enumerate() {
                    sum.store_slice(&mut to[vector * lanes..][..lanes]);
                }
            }
        }
        width
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_every_tile_shape_match_the_definition() {
        // Small whole numbers multiply exactly. The last shape is large enough for threads.
        for (rows, depth, columns) in [(1, 1, 1), (9, 5, 17), (33, 20, 115), (150, 170, 200)] {
            let left = Matrix::from_fn(rows, depth, |i, j| ((3 * i + j) % 7) as f32 - 3.0);
            let right = Matrix::from_fn(depth, columns, |i, j| ((i + 5 * j) % 11) as f32 - 4.0);
            let expected = Matrix::from_fn(rows, columns, |i, j| {
                (0..depth).map(|k| left.row(i)[k] * right.row(k)[j]).sum()
            });
            let mut turned = Matrix::zeros(depth, rows);
            turned.transpose(&left);

            let mut found = [(); 4].map(|()| expected.zeros_like());
            multiply(&left, &right, &mut found[0]);
            multiply_transposed(&turned, &right, &mut found[1]);
            dispatch!(Level::baseline(), simd => {
                let right = &right;
                Product::<false> { left: &left, right }.band(simd, 0, found[2].padded_mut());
                Product::<true> { left: &turned, right }.band(simd, 0, found[3].padded_mut());
            });
            assert!(found.iter().all(|found| *found == expected), "{rows}×{depth}×{columns}");
        }
    }
}
