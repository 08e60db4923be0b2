//! Scoring works on blocks of rows laid out by column, so that one SIMD lane is one row.
//!
//! An explanation scores each row in many variants that differ in a column or two. A block keeps
//! only those differences, and whatever the variants share is worked out once.

use std::ops::{Add, Mul};

use inrush_fault_core::{InputError, Scaler, check};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use super::training::FARTHEST;

/// The rows in a block: as many as a mask has bits.
pub(crate) const ROWS: usize = 64;

/// The most variants in a block.
pub(crate) const VARIANTS: usize = 32;

/// One value for each row of a block.
pub(crate) type Lanes<T = f32> = [T; ROWS];

/// One column in every variant.
#[derive(Clone)]
pub(crate) struct Column<T = f32> {
    /// Its values in variant 0.
    pub base: Lanes<T>,
    /// The variants in which it may have other values, in rising order.
    pub changes: Vec<(usize, Lanes<T>)>,
}

/// At most [`ROWS`] rows in at most [`VARIANTS`] variants.
#[derive(Clone)]
pub(crate) struct Block<T = f32> {
    pub rows: usize,
    pub variants: usize,
    pub columns: Vec<Column<T>>,
}

impl Block<f64> {
    /// A block whose variant 0 is `rows`.
    pub fn new(rows: ArrayView2<'_, f64>) -> Self {
        let column = |values| Column { base: lanes(values), changes: Vec::new() };
        let columns = rows.columns().into_iter().map(column).collect();
        Self { rows: rows.nrows(), variants: 1, columns }
    }

    /// Adds a variant of the same shape.
    pub fn vary(&mut self, rows: ArrayView2<'_, f64>) {
        for (column, values) in self.columns.iter_mut().zip(rows.columns()) {
            let values = lanes(values);
            column.changes.extend((values != column.base).then_some((self.variants, values)));
        }
        self.variants += 1;
    }

    /// The block in the standard units of `scaler`, with each value passed through `cast`.
    pub fn standardise<T: Copy + Default>(
        &self,
        scaler: &Scaler,
        cast: impl Fn(f64) -> T,
    ) -> Result<Block<T>, InputError> {
        check::columns(self.columns.len(), scaler.columns())?;
        Ok(self.map(scaler.offsets_and_scales(), |&(offset, scale), value| {
            cast(((value - offset) / scale).clamp(-FARTHEST, FARTHEST))
        }))
    }

    /// The rows of each variant in turn.
    pub fn to_rows(&self) -> Array2<f64> {
        let mut rows = Array2::zeros((self.variants * self.rows, self.columns.len()));
        for (mut cells, column) in rows.columns_mut().into_iter().zip(&self.columns) {
            for variant in 0..self.variants {
                for (row, &value) in column.of(variant)[..self.rows].iter().enumerate() {
                    cells[variant * self.rows + row] = value;
                }
            }
        }
        rows
    }
}

fn lanes(values: ArrayView1<'_, f64>) -> Lanes<f64> {
    std::array::from_fn(|row| values.get(row).copied().unwrap_or(0.0))
}

impl<T> Column<T> {
    /// The values in `variant`.
    pub fn of(&self, variant: usize) -> &Lanes<T> {
        let found = self.changes.binary_search_by_key(&variant, |change| change.0);
        found.map_or(&self.base, |place| &self.changes[place].1)
    }
}

impl<T: Copy + Default> Block<T> {
    /// A block of the same rows and variants.
    pub fn with<U>(&self, columns: Vec<Column<U>>) -> Block<U> {
        Block { rows: self.rows, variants: self.variants, columns }
    }

    /// Passes each value through `f`, with the setting of its column.
    pub fn map<S, U: Copy + Default>(&self, settings: &[S], f: impl Fn(&S, T) -> U) -> Block<U> {
        let column = |(Column { base, changes }, setting): (&Column<T>, &S)| {
            let map = |values: &Lanes<T>| {
                let mut mapped = [U::default(); ROWS];
                for (cell, &value) in mapped.iter_mut().zip(&values[..self.rows]) {
                    *cell = f(setting, value);
                }
                mapped
            };
            let changes = changes.iter().map(|(variant, values)| (*variant, map(values))).collect();
            Column { base: map(base), changes }
        };
        self.with(self.columns.iter().zip(settings).map(column).collect())
    }

    /// The sum of some columns, each given by its place and weight.
    #[inline(always)]
    pub fn weighted_sum(&self, terms: impl Iterator<Item = (usize, T)> + Clone) -> Column<T>
    where
        T: Add<Output = T> + Mul<Output = T>,
    {
        let mut is_changed = [false; VARIANTS];
        for (place, _) in terms.clone() {
            self.columns[place].changes.iter().for_each(|change| is_changed[change.0] = true);
        }
        let zeros = [T::default(); ROWS];
        let changed = (1..self.variants).filter(|&variant| is_changed[variant]);
        let mut sum = Column { base: zeros, changes: Vec::with_capacity(changed.clone().count()) };
        sum.changes.extend(changed.map(|variant| (variant, zeros)));
        for (place, weight) in terms {
            let Column { base, changes } = &self.columns[place];
            add_scaled(&mut sum.base, weight, base);
            let mut changes = changes.iter().peekable();
            for (variant, lanes) in &mut sum.changes {
                let change = changes.next_if(|change| change.0 == *variant);
                add_scaled(lanes, weight, change.map_or(base, |change| &change.1));
            }
        }
        sum
    }
}

impl Block {
    /// The rows of each variant in turn, given `width` columns of `results` for each variant.
    pub fn gather(&self, results: &[Lanes], width: usize) -> Array2<f64> {
        let mut cells = vec![0.0; self.variants * self.rows * width];
        for (place, lanes) in results.iter().enumerate() {
            let first = place / width * self.rows * width + place % width;
            for (row, &value) in lanes[..self.rows].iter().enumerate() {
                cells[first + row * width] = f64::from(value);
            }
        }
        Array2::from_shape_vec((self.variants * self.rows, width), cells)
            .expect("there is a cell for each row and column")
    }
}

/// A classifier that works on blocks.
pub(crate) trait BlockScorer {
    /// A score for each class, for the rows of each variant in turn.
    fn block_scores(&self, block: &Block<f64>) -> Result<Array2<f64>, InputError>;
}

/// Lets `work` give `width` results for each row of `x`, a block at a time on all threads.
pub(crate) fn map_rows(
    x: ArrayView2<'_, f64>,
    width: usize,
    work: impl Fn(&Block<f64>) -> Result<Array2<f64>, InputError> + Sync,
) -> Result<Array2<f64>, InputError> {
    check::finite(x)?;
    let mut results = Array2::zeros((x.nrows(), width));
    let blocks = x.axis_chunks_iter(Axis(0), ROWS).into_par_iter();
    blocks.zip(results.axis_chunks_iter_mut(Axis(0), ROWS)).try_for_each(
        |(rows, mut results)| work(&Block::new(rows)).map(|found| results.assign(&found)),
    )?;
    Ok(results)
}

/// Brings each row of scores to a sum of one.
pub(crate) fn normalise(mut scores: Array2<f64>) -> Array2<f64> {
    let totals = scores
        .columns()
        .into_iter()
        .fold(Array1::zeros(scores.nrows()), |sum, column| sum + column);
    scores.columns_mut().into_iter().for_each(|mut column| column /= &totals);
    scores
}

/// `sum += weight * lanes`
#[inline(always)]
pub(super) fn add_scaled<T>(sum: &mut Lanes<T>, weight: T, lanes: &Lanes<T>)
where
    T: Copy + Add<Output = T> + Mul<Output = T>,
{
    (0..ROWS).for_each(|row| sum[row] = sum[row] + weight * lanes[row]);
}
