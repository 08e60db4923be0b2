use std::ops::{Add, Mul, Sub};

use fearless_simd::{f64x4, f64x8, prelude::*};
use inrush_fault_core::{check, memory};
use ndarray::ArrayView2;

use crate::{Error, MAX_NEIGHBORS};

const LARGEST: f64 = 1e140;
const SMALLEST: f64 = 1e-100;

/// The squared Euclidean distance by which this crate ranks rows, over the columns that both have.
///
/// It adds in a fixed order, so every processor gives the same bits.
#[inline(always)]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_of_squares(0.0, a, b)
}

/// The [`squared_distance`] of `point` from eight rows, given as a vector for each column.
#[inline(always)]
pub(crate) fn squared_distances<S: Simd>(simd: S, columns: &[f64x8<S>], point: &[f64]) -> f64x8<S> {
    sum_of_squares(f64x8::splat(simd, 0.0), columns, point)
}

#[inline(always)]
fn sum_of_squares<T: Number>(zero: T, a: &[T], b: &[f64]) -> T {
    let columns = a.len().min(b.len());
    let (a, a_rest) = a[..columns].as_chunks::<4>();
    let (b, b_rest) = b[..columns].as_chunks::<4>();
    let mut sums = [zero; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            sums[lane] = sums[lane] + (a[lane] - b[lane]) * (a[lane] - b[lane]);
        }
    }
    total(zero, sums, a_rest, b_rest)
}

/// The [`squared_distance`] within each of four pairs of equally long rows. Taken together, their
/// loads and additions overlap.
#[inline(always)]
pub(crate) fn squared_distances_within<S: Simd>(simd: S, pairs: [[&[f64]; 2]; 4]) -> [f64; 4] {
    let columns = pairs[0][0].len();
    let mut parts = [[(&[][..], &[][..]); 2]; 4];
    for (parts, [a, b]) in parts.iter_mut().zip(pairs) {
        *parts = [a[..columns].as_chunks::<4>(), b[..columns].as_chunks::<4>()];
    }
    let mut sums = [f64x4::splat(simd, 0.0); 4];
    for chunk in 0..columns / 4 {
        for (sum, [a, b]) in sums.iter_mut().zip(&parts) {
            let gap = f64x4::from_slice(simd, &a.0[chunk]) - f64x4::from_slice(simd, &b.0[chunk]);
            *sum += gap * gap;
        }
    }
    let mut squared = [0.0; 4];
    for ((squared, sums), [a, b]) in squared.iter_mut().zip(sums).zip(&parts) {
        *squared = total(0.0, sums.into(), a.1, b.1);
    }
    squared
}

/// Adds up the sums over every fourth column, and the columns that are left over.
#[inline(always)]
fn total<T: Number>(zero: T, sums: [T; 4], a_rest: &[T], b_rest: &[f64]) -> T {
    let mut rest = zero;
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        rest = rest + (a - b) * (a - b);
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}

/// A double, or a vector of them.
trait Number: Copy + Add<Output = Self> + Mul<Output = Self> + Sub<f64, Output = Self> {}
impl Number for f64 {}
impl<S: Simd> Number for f64x8<S> {}

/// Widens a squared distance by more than any order of adding could change it.
#[inline(always)]
pub(crate) fn widened(squared: f64) -> f64 {
    squared * (1.0 + 1e-9) + 1e-300
}

/// A row and its squared distance from a query.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub squared: f64,
    pub row: usize,
}

impl Found {
    /// Leaves the `k` first by distance and then row, in that order.
    pub fn keep_nearest(found: &mut Vec<Self>, k: usize) {
        if found.len() > 2 * k {
            found.select_nth_unstable_by_key(k, Self::key);
            found.truncate(k);
        }
        found.sort_unstable_by_key(Self::key);
        found.truncate(k);
    }

    /// Sorts by distance and then row without a branch, as no square is negative.
    pub fn key(&self) -> u128 {
        u128::from(self.squared.to_bits()) << 64 | self.row as u128
    }
}

/// Requires at least one row, and rows within the [limits](crate#limits), as every search does.
pub fn check_rows(x: ArrayView2<'_, f64>) -> Result<(), Error> {
    check::shape(x, 1)?;
    check::count("rows", x.nrows(), 1, MAX_NEIGHBORS)?;
    check_queries(x)?;
    if x.iter().any(|value| value.abs() >= SMALLEST) { Ok(()) } else { refuse_above(x, 0.0) }
}

/// Requires rows whose squares are finite.
pub(crate) fn check_queries(x: ArrayView2<'_, f64>) -> Result<(), Error> {
    if x.fold(true, |all, value| all & (value.abs() <= LARGEST)) {
        return Ok(());
    }
    check::finite(x)?;
    refuse_above(x, LARGEST)
}

fn refuse_above(x: ArrayView2<'_, f64>, size: f64) -> Result<(), Error> {
    let largest = x.indexed_iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    match largest {
        Some(((row, column), &value)) if value.abs() > size => {
            Err(Error::Scale { row, column, value })
        }
        _ => Ok(()),
    }
}

/// A matrix whose rows are slices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Points {
    pub values: Vec<f64>,
    pub columns: usize,
}

impl Points {
    pub fn new(x: ArrayView2<'_, f64>) -> Self {
        let mut values = memory::room(x.len());
        match x.as_slice() {
            Some(cells) => values.extend_from_slice(cells),
            None => values.extend(x),
        }
        Self { values, columns: x.ncols() }
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.columns
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let mut values = memory::room(rows.len() * self.columns);
        rows.iter().for_each(|&row| values.extend_from_slice(self.row(row)));
        Self { values, columns: self.columns }
    }

    pub fn view(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.len(), self.columns), &self.values)
            .expect("the values are whole rows")
    }
}
