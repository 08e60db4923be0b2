//! Scoring works on blocks of rows laid out by column, so that one SIMD lane is one row.
//!
//! An explanation scores each row in many variants that differ in a column or two. A block keeps
//! only those differences, and whatever the variants share is worked out once.

use std::ops::{Add, Mul};

use inrush_fault_core::{InputError, Scaler, check};
use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate};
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
    /// Adds `x`, which has the block's shape, as a variant.
    pub fn vary(&mut self, x: ArrayView2<'_, f64>) {
        let other = Self::new(x, 0..self.rows, |value| value);
        for (column, Column { base, .. }) in self.columns.iter_mut().zip(&other.columns) {
            if *base != column.base {
                column.changes.push((self.variants, *base));
            }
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
        self.gather(self.columns.len(), |variant, column| self.columns[column].of(variant))
    }
}

impl<T> Column<T> {
    /// The values in `variant`.
    pub fn of(&self, variant: usize) -> &Lanes<T> {
        let found = self.changes.binary_search_by_key(&variant, |change| change.0);
        found.map_or(&self.base, |place| &self.changes[place].1)
    }
}

impl<T: Copy + Default> Block<T> {
    /// A block whose variant 0 is the `rows` of `x`, with each value passed through `cast`.
    pub fn new(
        x: ArrayView2<'_, f64>,
        rows: impl IntoIterator<Item = usize, IntoIter: ExactSizeIterator>,
        cast: impl Fn(f64) -> T,
    ) -> Self {
        let (rows, blank) =
            (rows.into_iter(), Column { base: [T::default(); ROWS], changes: Vec::new() });
        let mut block = Self { rows: rows.len(), variants: 1, columns: vec![blank; x.ncols()] };
        for (lane, row) in rows.enumerate() {
            let row = x.row(row);
            for (place, column) in block.columns.iter_mut().enumerate() {
                column.base[lane] = cast(row[place]);
            }
        }
        block
    }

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

    /// The rows of each variant in turn, given the `lanes` of each variant and each of `width` columns.
    pub fn gather<'a>(
        &self,
        width: usize,
        lanes: impl Fn(usize, usize) -> &'a Lanes<T>,
    ) -> Array2<f64>
    where
        T: Into<f64> + 'a,
    {
        let (mut cells, mut columns): (_, Vec<&Lanes<T>>) =
            (Vec::with_capacity(self.variants * self.rows * width), Vec::new());
        for variant in 0..self.variants {
            columns.clear();
            columns.extend((0..width).map(|column| lanes(variant, column)));
            for row in 0..self.rows {
                cells.extend(columns.iter().map(|lanes| lanes[row].into()));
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

/// What `work` gives for each row of `x`, a block at a time on all threads.
pub(crate) fn map_rows(
    x: ArrayView2<'_, f64>,
    work: impl Fn(&Block<f64>) -> Result<Array2<f64>, InputError> + Sync,
) -> Result<Array2<f64>, InputError> {
    check::finite(x)?;
    // A table without rows still has its columns checked.
    let block = |place: usize| {
        let first = place * ROWS;
        work(&Block::new(x, first..x.nrows().min(first + ROWS), |value| value))
    };
    let blocks = (0..x.nrows().div_ceil(ROWS).max(1)).into_par_iter().map(block);
    let results = blocks.collect::<Result<Vec<_>, _>>()?;
    let views = Vec::from_iter(results.iter().map(|block| block.view()));
    Ok(concatenate(Axis(0), &views).expect("every block gives the same columns"))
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
