//! The Matérn 5/2 correlation, eight points at a time.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use inrush_fault_core::math::exp;
use nalgebra::DMatrix;
use ndarray::ArrayView2;

pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f64; LANES];

/// Correlation is below 1e-22 here. Stopping keeps subnormal numbers and infinity out.
const FARTHEST: f64 = 60.0;

/// Points in units of length scale / √5, in blocks of eight that hold each coordinate side by side.
#[derive(Clone, Debug)]
pub(super) struct Points {
    lanes: Vec<Lanes>,
    pub len: usize,
    pub columns: usize,
}

impl Points {
    pub fn new(x: ArrayView2<'_, f64>, scale: impl Fn(usize, f64) -> f64) -> Self {
        let (len, columns) = x.dim();
        let mut lanes = vec![[0.0; LANES]; len.div_ceil(LANES) * columns];
        for (column, values) in x.columns().into_iter().enumerate() {
            for (row, &value) in values.iter().enumerate() {
                lanes[row / LANES * columns + column][row % LANES] = scale(column, value);
            }
        }
        Self { lanes, len, columns }
    }

    /// The number of points, counting those that fill the last block.
    pub fn padded_len(&self) -> usize {
        self.len.next_multiple_of(LANES)
    }

    #[inline(always)]
    pub fn blocks(&self) -> std::slice::ChunksExact<'_, Lanes> {
        self.lanes.chunks_exact(self.columns)
    }

    #[inline(always)]
    pub fn point(&self, row: usize) -> impl Iterator<Item = f64> + Clone {
        let block = &self.lanes[row / LANES * self.columns..][..self.columns];
        block.iter().map(move |lanes| lanes[row % LANES])
    }

    /// The correlations and their slopes, with a row for each point of `self`, padding included,
    /// and a column for each of `others`. With `lower`, blocks above the diagonal are left zero.
    pub fn correlations(&self, others: &Self, lower: bool) -> (DMatrix<f64>, DMatrix<f64>) {
        let mut values = DMatrix::zeros(self.padded_len(), others.len);
        let mut slopes = values.clone();
        let (value_lanes, _) = values.as_mut_slice().as_chunks_mut::<LANES>();
        let (slope_lanes, _) = slopes.as_mut_slice().as_chunks_mut::<LANES>();
        let height = self.blocks().len();
        dispatch!(Level::new(), simd => {
            for column in 0..others.len {
                let first = if lower { column / LANES } else { 0 };
                for (index, block) in self.blocks().enumerate().skip(first) {
                    let (value, slope) = correlation(simd, block, others.point(column));
                    value.store_array(&mut value_lanes[column * height + index]);
                    slope.store_array(&mut slope_lanes[column * height + index]);
                }
            }
        });
        (values, slopes)
    }
}

/// The correlation k of each point of `block` with `point`, and its slope −(dk/dr)/r at distance r.
#[inline(always)]
pub(super) fn correlation<S: Simd>(
    simd: S,
    block: &[Lanes],
    point: impl Iterator<Item = f64>,
) -> (f64x8<S>, f64x8<S>) {
    let mut squared = f64x8::splat(simd, 0.0);
    for (lanes, coordinate) in block.iter().zip(point) {
        let gap = f64x8::load_array_ref(simd, lanes) - coordinate;
        squared = gap.mul_add(gap, squared);
    }
    let squared = squared.min(FARTHEST * FARTHEST);
    let distance = squared.sqrt();
    let (decay, linear) = (exp(-distance), distance + 1.0);
    (squared.mul_add(1.0 / 3.0, linear) * decay, linear * decay * (1.0 / 3.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_and_the_baseline_instructions_both_match_the_formula() {
        for level in [Level::new(), Level::baseline()] {
            for step in 0..740 {
                let distances: Lanes = std::array::from_fn(|lane| (step * 8 + lane) as f64 / 100.0);
                let found = dispatch!(level, simd => {
                    correlation(simd, &[distances], [0.0].into_iter()).0.to_array()
                });
                for (r, found) in distances.into_iter().zip(found) {
                    let expected = (1.0 + r + r * r / 3.0) * (-r).exp();
                    assert!((found / expected - 1.0).abs() < 2e-15, "{found} at {r}");
                }
            }
        }
    }
}
