//! The forms in which members see the columns. Members that see differently err differently.

use fearless_simd::{Level, dispatch};
use inrush_fault_core::InputError;
use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::members::block::{self, Block};

/// The most values of a column whose rank is kept. Those between are interpolated.
const KNOTS: usize = 64;

/// The most columns that are decorrelated together, which keeps a wide table's cost linear.
const GROUP: usize = 64;

/// What is added to each variance before whitening, so that noise along thin directions stays small.
const FLOOR: f64 = 0.05;

/// The form in which a member sees the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lens {
    /// As they are.
    Plain,
    /// As the normal scores of their ranks, which tames skewed columns and outliers.
    Ranks,
    /// Without their correlations, which brings out differences between columns that move together.
    Whitened,
    /// As normal scores, and then without their correlations. Ratios of columns then stand out.
    WhitenedRanks,
}

/// A [`Lens`] fitted to standardised rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Mapping {
    /// For each column, rising values with their normal scores.
    ranks: Option<Vec<Vec<(f64, f64)>>>,
    /// A square matrix for each run of columns, applied after the ranks.
    whiteners: Option<Vec<Array2<f64>>>,
}

impl Lens {
    fn ranks(self) -> bool {
        matches!(self, Self::Ranks | Self::WhitenedRanks)
    }
}

/// For each of `lenses`, the mapping that suits `z`, and `z` seen through it.
pub(super) fn fit(
    lenses: &[Lens],
    z: ArrayView2<'_, f64>,
) -> Result<Vec<(Mapping, Array2<f64>)>, InputError> {
    let mut ranked = None;
    if lenses.iter().any(|lens| lens.ranks()) {
        let ranks = Some(z.axis_iter(Axis(1)).into_par_iter().map(knots).collect());
        let mapping = Mapping { ranks, whiteners: None };
        let seen = mapping.apply_to_rows(z)?;
        ranked = Some((mapping, seen));
    }
    let look = |lens: &Lens| {
        let start = ranked.as_ref().filter(|_| lens.ranks()).cloned();
        let (mut mapping, mut seen) = start.unwrap_or_else(|| (Mapping::default(), z.to_owned()));
        if matches!(lens, Lens::Whitened | Lens::WhitenedRanks) {
            let whiteners = Some(seen.axis_chunks_iter(Axis(1), GROUP).map(whitener).collect());
            let whitening = Mapping { ranks: None, whiteners };
            seen = whitening.apply_to_rows(seen.view())?;
            mapping.whiteners = whitening.whiteners;
        }
        Ok((mapping, seen))
    };
    lenses.par_iter().map(look).collect()
}

fn knots(column: ArrayView1<'_, f64>) -> Vec<(f64, f64)> {
    let mut sorted = column.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let mut values: Vec<f64> =
        (0..KNOTS).map(|knot| sorted[knot * (sorted.len() - 1) / (KNOTS - 1)]).collect();
    values.dedup();
    let knot = |value: f64| {
        let ends = sorted.partition_point(|&other| other < value)
            + sorted.partition_point(|&other| other <= value);
        (value, normal_score(ends as f64 / (2 * sorted.len()) as f64))
    };
    values.into_iter().map(knot).collect()
}

/// Tukey's lambda approximation to the normal quantile, which is within 0.01 from 1% to 99%.
fn normal_score(share: f64) -> f64 {
    4.91 * (share.powf(0.14) - (1.0 - share).powf(0.14))
}

fn interpolate(knots: &[(f64, f64)], value: f64) -> f64 {
    let above = knots.partition_point(|knot| knot.0 < value);
    let (low, high) = (knots[above.saturating_sub(1)], knots[above.min(knots.len() - 1)]);
    if low.0 < high.0 {
        low.1 + (value - low.0) / (high.0 - low.0) * (high.1 - low.1)
    } else {
        low.1
    }
}

/// Scales the columns to a variance of one, and applies the inverse square root of their floored correlations.
fn whitener(x: ArrayView2<'_, f64>) -> Array2<f64> {
    let (rows, size) = (x.nrows() as f64, x.ncols());
    let centred = &x - x.sum_axis(Axis(0)) / rows;
    let covariance = centred.t().dot(&centred) / rows;
    let scales = covariance
        .diag()
        .mapv(|variance| if variance > 1e-12 { variance.sqrt().recip() } else { 0.0 });
    let mut eigen = DMatrix::from_fn(size, size, |a, b| covariance[[a, b]] * scales[a] * scales[b])
        .symmetric_eigen();
    eigen.eigenvalues.apply(|variance| *variance = (*variance + FLOOR).sqrt().recip());
    let matrix = eigen.recompose();
    Array2::from_shape_fn((size, size), |(a, b)| scales[a] * matrix[(a, b)])
}

impl Mapping {
    /// Whether this can map rows of `columns` values.
    pub fn fits(&self, columns: usize) -> bool {
        let rises =
            |knots: &Vec<(f64, f64)>| !knots.is_empty() && knots.is_sorted_by(|a, b| a.0 < b.0);
        self.ranks.as_ref().is_none_or(|all| all.len() == columns && all.iter().all(rises))
            && self.whiteners.as_ref().is_none_or(|all| {
                all.iter().all(Array2::is_square)
                    && all.iter().map(Array2::nrows).sum::<usize>() == columns
            })
    }

    fn apply_to_rows(&self, z: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        block::map_rows(z, |block| Ok(self.apply(block).to_rows()))
    }

    pub fn apply(&self, z: &Block<f64>) -> Block<f64> {
        let ranked = match &self.ranks {
            Some(ranks) => z.map(ranks, |knots, value| interpolate(knots, value)),
            None => z.clone(),
        };
        let Some(whiteners) = &self.whiteners else { return ranked };
        let mut columns = Vec::with_capacity(z.columns.len());
        for matrix in whiteners {
            let first = columns.len();
            dispatch!(Level::new(), _ => for weights in matrix.columns() {
                columns.push(ranked.weighted_sum((first..).zip(weights.iter().copied())));
            });
        }
        z.with(columns)
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use inrush_fault_core::Scaling;
    use ndarray::array;

    use super::*;

    fn look(lens: Lens, x: &Array2<f64>) -> (Mapping, Array2<f64>) {
        fit(&[lens], x.view()).unwrap().remove(0)
    }

    #[test]
    fn ranks_become_normal_scores_and_ties_share_one() {
        let (mapping, _) = look(Lens::Ranks, &array![[1.0], [2.0], [2.0], [900.0]]);
        let seen =
            mapping.apply_to_rows(array![[-5.0], [1.0], [2.0], [451.0], [1e6]].view()).unwrap();
        // The normal quantile at 7/8 is 1.150.
        assert_abs_diff_eq!(
            seen,
            array![[-1.150], [-1.150], [0.0], [0.575], [1.150]],
            epsilon = 0.01
        );
    }

    #[test]
    fn whitening_inverts_the_floored_covariance() {
        let x = Array2::from_shape_fn((50, 3), |(row, column)| (row + row * column % 11) as f64);
        let z = Scaling::ZScore.fit(&x).unwrap().transform(&x).unwrap();
        let (matrix, floored) =
            (whitener(z.view()), z.t().dot(&z) / 50.0 + Array2::<f64>::eye(3) * FLOOR);
        assert_abs_diff_eq!(matrix.dot(&floored).dot(&matrix), Array2::eye(3), epsilon = 1e-9);
    }

    #[test]
    fn whitened_ranks_ignore_a_rising_warp_and_a_constant_column() {
        let x = Array2::from_shape_fn((50, 3), |(row, column)| (row * column % 11) as f64);
        let (mapping, seen) = look(Lens::WhitenedRanks, &x);
        assert_eq!(mapping.apply_to_rows(x.view()).unwrap(), seen);
        assert_abs_diff_eq!(look(Lens::WhitenedRanks, &x.exp()).1, seen, epsilon = 1e-12);
    }
}
