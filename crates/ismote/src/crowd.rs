//! The mean distance from a point to many rows, bounded without measuring them all.
//!
//! The mean distance to a cluster is at least the distance to its centre, and at most the root of
//! the mean squared distance, which its centre and variance give.

use inrush_fault_core::stats;
use natural_neighbors::squared_distance;
use ndarray::Array2;

/// Each level has this many more halvings than the one before.
const HALVINGS: usize = 3;
/// The fewest rows in a cluster, so that all levels together cost a small share of the exact mean.
const FEWEST: usize = 16;
/// Up to this many rows, the exact mean is quick enough.
const FEW_ROWS: usize = 1000;

pub(crate) struct Crowd {
    rows: Array2<f64>,
    /// The rows in ever smaller clusters.
    levels: Vec<Vec<Cluster>>,
}

#[derive(Clone)]
struct Cluster {
    rows: f64,
    centre: Vec<f64>,
    variance: f64,
}

/// A value that is within `doubt` of `middle`.
pub(crate) struct Estimate {
    pub middle: f64,
    pub doubt: f64,
}

impl Crowd {
    pub fn new(rows: Array2<f64>) -> Self {
        let halvings = if rows.nrows() > FEW_ROWS { (rows.nrows() / FEWEST).ilog2() } else { 0 };
        let mut levels = vec![Vec::new(); halvings as usize / HALVINGS];
        if !levels.is_empty() {
            divide(&mut Vec::from_iter(slices(&rows)), 0, &mut levels);
        }
        Self { rows, levels }
    }

    /// The mean distance from `point` to the rows. It is closer at each `level`, and at last exact.
    pub fn mean_distance(&self, point: &[f64], level: usize) -> Estimate {
        const ROUNDING: f64 = 1e-9;
        let count = self.rows.nrows() as f64;
        let Some(clusters) = self.levels.get(level) else {
            let distances = slices(&self.rows).map(|row| squared_distance(point, row).sqrt());
            return Estimate { middle: distances.sum::<f64>() / count, doubt: 0.0 };
        };
        let (mut low, mut high) = (0.0, 0.0);
        for Cluster { rows, centre, variance } in clusters {
            let square = squared_distance(point, centre);
            low += rows * square.sqrt();
            high += rows * (square + variance).sqrt();
        }
        Estimate {
            middle: low.midpoint(high) / count,
            doubt: ((high - low) / 2.0 + ROUNDING * high) / count,
        }
    }
}

fn slices(rows: &Array2<f64>) -> impl Iterator<Item = &[f64]> {
    rows.as_slice().expect("the matrix is in row-major order").chunks_exact(rows.ncols())
}

/// Halves `rows` along their widest column, again and again, and adds the parts to `levels`.
fn divide(rows: &mut [&[f64]], halvings: usize, levels: &mut [Vec<Cluster>]) {
    let count = rows.len() as f64;
    let means = |term: &dyn Fn(f64, usize) -> f64| {
        let mean = |column| rows.iter().map(|row| term(row[column], column)).sum::<f64>() / count;
        Vec::from_iter((0..rows[0].len()).map(mean))
    };
    let centre = means(&|value, _| value);
    let variances = means(&|value, column| (value - centre[column]).powi(2));
    if halvings > 0 && halvings.is_multiple_of(HALVINGS) {
        levels[halvings / HALVINGS - 1].push(Cluster {
            rows: count,
            centre,
            variance: variances.iter().sum(),
        });
    }
    if halvings < levels.len() * HALVINGS {
        let (widest, half) = (stats::argmax(variances).unwrap_or(0), rows.len() / 2);
        rows.select_nth_unstable_by(half, |a, b| a[widest].total_cmp(&b[widest]));
        let (lower, upper) = rows.split_at_mut(half);
        divide(lower, halvings + 1, levels);
        divide(upper, halvings + 1, levels);
    }
}

#[cfg(test)]
mod tests {
    use inrush_fault_core::seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_level_brackets_the_mean_and_the_last_is_it() {
        let mut rng = seed::stream(3, 0);
        for columns in [1, 3, 12] {
            let mut draw = || rng.random_range(-1.0..1.0f64).powi(3);
            let rows = Array2::from_shape_simple_fn((9001, columns), &mut draw);
            let crowd = Crowd::new(rows.clone());
            for _ in 0..10 {
                let point = ndarray::Array1::from_shape_simple_fn(columns, &mut draw);
                let truth =
                    (&rows - &point).pow2().sum_axis(ndarray::Axis(1)).sqrt().mean().unwrap();
                let levels =
                    [0, 1, 2, 3].map(|level| crowd.mean_distance(point.as_slice().unwrap(), level));
                assert!(
                    levels.iter().all(|found| (found.middle - truth).abs() <= found.doubt + 1e-12)
                );
                assert!(levels[2].doubt < levels[0].doubt && levels[3].doubt == 0.0);
            }
        }
    }
}
