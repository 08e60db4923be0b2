//! The matrix product that both kinds of neural network are made of.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// The rows of `right` and of the result are padded to a multiple of this: the widest vector.
pub const LANES: usize = 16;

/// `left · right`, or `leftᵀ · right` if `TRANSPOSED`, in row-major single precision.
///
/// Each cell is summed in the same order, whatever the other rows and columns. The methods panic
/// if the slices are too short for the shape that the result's length implies.
#[derive(Clone, Copy, Debug)]
pub struct Product<'a, const TRANSPOSED: bool> {
    /// Its rows may overlap.
    pub left: &'a [f32],
    /// From the start of one row of `left` to that of the next.
    pub left_stride: usize,
    /// Whole rows.
    pub right: &'a [f32],
    /// The length of a row of `right` and of the result.
    pub stride: usize,
    /// The columns that matter. The padding after them may be skipped.
    pub columns: usize,
}

impl<const TRANSPOSED: bool> Product<'_, TRANSPOSED> {
    /// Overwrites `cells`.
    pub fn write(self, cells: &mut [f32]) {
        dispatch!(Level::new(), simd => self.panels::<_, false>(simd, cells));
    }

    /// Adds the product to `cells`.
    pub fn add_to(self, cells: &mut [f32]) {
        dispatch!(Level::new(), simd => self.panels::<_, true>(simd, cells));
    }

    /// The product without its first `rows`.
    #[must_use]
    pub fn skip(self, rows: usize) -> Self {
        Self { left: &self.left[rows * self.steps()[0]..], ..self }
    }

    /// How far `left` moves for a row of the result, and for a row of `right`.
    #[inline(always)]
    fn steps(self) -> [usize; 2] {
        if TRANSPOSED { [1, self.left_stride] } else { [self.left_stride, 1] }
    }

    /// Goes through `cells` in the widest tiles that fit in registers.
    #[inline(always)]
    fn panels<S: Simd, const ADD: bool>(self, simd: S, cells: &mut [f32]) {
        let (lanes, [row_step, inner_step]) = (S::f32s::LEN, self.steps());
        let shape @ [rows, depth] = [cells.len(), self.right.len()].map(|len| len / self.stride);
        let span = |count: usize, step: usize| count.saturating_sub(1).saturating_mul(step);
        assert!(span(rows, row_step).saturating_add(span(depth, inner_step)) < self.left.len());
        assert!(self.columns <= self.stride && self.stride.is_multiple_of(LANES));
        let mut column = 0;
        while column < self.columns {
            column += match (self.columns - column).div_ceil(lanes) {
                4.. if lanes == 16 => self.panel::<S, ADD, 4, 4>(simd, shape, column, cells),
                left @ 3.. if left == 3 || rows <= 3 => {
                    self.panel::<S, ADD, 3, 3>(simd, shape, column, cells)
                }
                2.. => self.panel::<S, ADD, 6, 2>(simd, shape, column, cells),
                _ => self.panel::<S, ADD, 8, 1>(simd, shape, column, cells),
            };
        }
    }

    /// Does `VECTORS` vectors of each row, from `column` on, and returns the columns done. A tile
    /// that overhangs the last row repeats that row.
    #[inline(always)]
    #[allow(unsafe_code, reason = "checking each tile takes a fifth of a small product's time")]
    fn panel<S: Simd, const ADD: bool, const ROWS: usize, const VECTORS: usize>(
        self,
        simd: S,
        [rows, depth]: [usize; 2],
        column: usize,
        cells: &mut [f32],
    ) -> usize {
        let Self { left, right, stride, .. } = self;
        let (lanes, [row_step, inner_step]) = (S::f32s::LEN, self.steps());
        let width = VECTORS * lanes;
        assert!(column + width <= stride);
        for top in (0..rows).step_by(ROWS) {
            let row = |offset: usize| (top + offset).min(rows - 1);
            let mut starts = [left.as_ptr(); ROWS];
            for (offset, start) in starts.iter_mut().enumerate() {
                *start = start.wrapping_add(row(offset) * row_step);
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
                    // SAFETY: `panels` checked that the last cell of the last row is within `left`.
                    let factor = unsafe { *start.add(inner * inner_step) };
                    for (sum, values) in sums.iter_mut().zip(values) {
                        *sum = values.mul_add(factor, *sum);
                    }
                }
            }
            for (offset, sums) in sums.into_iter().enumerate() {
                if ADD && top + offset >= rows {
                    break;
                }
                // SAFETY: `cells` has `rows` rows, and the panel lies within each.
                let to = unsafe {
                    cells
                        .get_unchecked_mut(row(offset) * stride + column..)
                        .get_unchecked_mut(..width)
                };
                for (vector, sum) in sums.into_iter().enumerate() {
                    let to = &mut to[vector * lanes..][..lanes];
                    (if ADD { sum + S::f32s::from_slice(simd, to) } else { sum }).store_slice(to);
                }
            }
        }
        width
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_is_the_definition<const TRANSPOSED: bool>([rows, depth, columns]: [usize; 3]) {
        // Small whole numbers multiply exactly. Rows of `left` overlap.
        let (left_stride, stride) = (5, columns.next_multiple_of(LANES));
        let at = |row, inner| if TRANSPOSED { 5 * inner + row } else { 5 * row + inner };
        let left: Vec<_> = (0..=at(rows - 1, depth - 1)).map(|i| (i % 7) as f32 - 3.0).collect();
        let right: Vec<_> = (0..depth * stride).map(|i| (i % 11) as f32 - 4.0).collect();
        let product =
            Product::<TRANSPOSED> { left: &left, left_stride, right: &right, stride, columns };
        for level in [Level::new(), Level::baseline()] {
            let mut cells = vec![f32::NAN; rows * stride];
            dispatch!(level, simd => {
                product.panels::<_, false>(simd, &mut cells);
                product.panels::<_, true>(simd, &mut cells);
            });
            for (row, column) in ndarray::indices((rows, columns)) {
                let terms = (0..depth).map(|k| left[at(row, k)] * right[k * stride + column]);
                assert_eq!(cells[row * stride + column], 2.0 * terms.sum::<f32>());
            }
        }
    }

    #[test]
    fn products_of_every_tile_shape_match_the_definition() {
        for shape in [[1, 1, 1], [9, 5, 17], [2, 9, 40], [33, 20, 115], [7, 3, 48]] {
            assert_is_the_definition::<false>(shape);
            assert_is_the_definition::<true>(shape);
        }
    }

    #[test]
    #[should_panic(expected = "self.left.len()")]
    fn a_left_that_is_too_short_is_never_read() {
        let (left, right) = (&[0.0; 3], &[0.0; 32]);
        Product::<false> { left, left_stride: 2, right, stride: 16, columns: 16 }
            .write(&mut [0.0; 32]);
    }
}
