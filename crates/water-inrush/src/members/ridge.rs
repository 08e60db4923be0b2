use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Array2, ArrayView2};

/// The slopes and intercept that minimise Σ weight·(target − fit)² + `penalty`·|slopes|².
pub(super) fn ridge(
    x: ArrayView2<'_, f64>,
    targets: &Array1<f64>,
    weights: &Array1<f64>,
    penalty: f64,
) -> (Array1<f64>, f64) {
    let total = weights.sum();
    let (centre, level) = (weights.dot(&x) / total, weights.dot(targets) / total);
    let roots = weights.mapv(f64::sqrt);
    let mut scaled = x.to_owned();
    for (mut row, root) in scaled.outer_iter_mut().zip(&roots) {
        row.zip_mut_with(&centre, |value, centre| *value = (*value - centre) * root);
    }
    let targets = (targets - level) * roots;
    // Solve in the smaller of the two spaces, rows or columns.
    let slopes = if x.ncols() <= x.nrows() {
        solve(scaled.t().dot(&scaled), penalty, &targets.dot(&scaled))
    } else {
        solve(scaled.dot(&scaled.t()), penalty, &targets).dot(&scaled)
    };
    let intercept = level - slopes.dot(&centre);
    (slopes, intercept)
}

fn solve(mut gram: Array2<f64>, penalty: f64, right: &Array1<f64>) -> Array1<f64> {
    // The floor outweighs rounding in the matrix, which is therefore positive definite.
    let penalty = penalty.max(1e-11 * gram.diag().sum());
    gram.diag_mut().mapv_inplace(|value| value + penalty);
    let size = right.len();
    let mut solution = DVector::from_iterator(size, right.iter().copied());
    if let Some(factor) = DMatrix::from_iterator(size, size, gram).cholesky() {
        factor.solve_mut(&mut solution);
    }
    solution.iter().copied().collect()
}
