use std::fmt;

use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use inrush_fault_core::math;
use ndarray::ArrayViewMut1;
use serde::{Deserialize, Serialize};

/// What the targets mean, and so which loss is minimised and what is predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    /// Two classes by log loss. A target is 0, 1 or a probability between them.
    #[default]
    Logistic,
    /// Several classes, numbered from zero, by cross-entropy. Each round adds a tree for each class.
    Softmax,
    /// A number, by half the squared error.
    SquaredError,
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Logistic => "logistic",
            Self::Softmax => "softmax",
            Self::SquaredError => "squared error",
        })
    }
}

/// A loss of your own, for [`Training::loss`](crate::Training::loss).
///
/// Both methods see one row: its target, and its margins, of which there is one unless the
/// objective is softmax. Row weights are applied afterwards.
///
/// ```
/// use boosting::{Booster, Dataset, Loss, Objective, ndarray::Array};
///
/// /// Squared error in which an estimate that is too low costs nine times as much.
/// struct Cautious;
///
/// impl Loss for Cautious {
///     fn value(&self, margins: &[f64], target: f64) -> f64 {
///         let (gradient, _) = self.derivatives(margins, target, 0);
///         gradient * (margins[0] - target) / 2.0
///     }
///
///     fn derivatives(&self, margins: &[f64], target: f64, _output: usize) -> (f64, f64) {
///         let cost = if margins[0] < target { 9.0 } else { 1.0 };
///         (cost * (margins[0] - target), cost)
///     }
/// }
///
/// let x = Array::from_elem((100, 1), 0.0);
/// let y = Array::from_shape_fn(100, |row| (row % 2) as f64);
/// let recipe = Booster::builder().objective(Objective::SquaredError);
/// let booster = recipe.training(&Dataset::new(&x, &y)?).loss(&Cautious).fit()?;
/// assert!((booster.predict(&x)?[0] - 0.9).abs() < 1e-3);
/// # Ok::<(), boosting::Error>(())
/// ```
pub trait Loss: Sync {
    /// The loss, which early stopping watches.
    fn value(&self, margins: &[f64], target: f64) -> f64;

    /// Its first and second derivatives by `margins[output]`. The second must not be negative.
    fn derivatives(&self, margins: &[f64], target: f64, output: usize) -> (f64, f64);
}

/// Turns margins into probabilities.
pub(crate) fn sigmoids(margins: &mut [f64]) {
    #[inline(always)]
    fn of_four<S: Simd>(simd: S, margins: &mut [f64; 4]) {
        let odds = math::exp(-f64x4::load_array_ref(simd, margins).max(-700.0).min(700.0));
        (f64x4::splat(simd, 1.0) / (odds + 1.0)).store_array(margins);
    }
    dispatch!(Level::new(), simd => {
        let (fours, rest) = margins.as_chunks_mut();
        for four in fours {
            of_four(simd, four);
        }
        for margin in rest {
            let mut copies = [*margin; 4];
            of_four(simd, &mut copies);
            *margin = copies[0];
        }
    });
}

pub(crate) fn softmax(mut margins: ArrayViewMut1<'_, f64>) {
    let top = margins.fold(f64::MIN, |top, &margin| top.max(margin));
    margins.mapv_inplace(|margin| (margin - top).exp());
    margins /= margins.sum();
}
