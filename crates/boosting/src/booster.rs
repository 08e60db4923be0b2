use inrush_fault_core::{Classifier, InputError, check, stats};
use ndarray::{Array1, Array2, ArrayView2, AsArray, Axis, Ix2};
use serde::{Deserialize, Serialize};

use crate::matrix::Matrix;
use crate::objective::{sigmoids, softmax};
use crate::predict::Compiled;
use crate::saved::Saved;
use crate::{BoosterBuilder, Error, MAX_COLUMNS, Objective, Tree, Value};

/// A fitted sum of trees.
///
/// It serialises to about 20 bytes of JSON a leaf, under a checksum, and a loaded model predicts
/// bit for bit what the saved one did.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Booster {
    objective: Objective,
    columns: usize,
    intercepts: Vec<f64>,
    trees: Vec<Tree>,
    validation_losses: Vec<f64>,
    pub(crate) compiled: Compiled,
}

/// What [`Booster::importance`] adds up over the splits on each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Importance {
    /// Their gain: XGBoost's `total_gain`.
    Gain,
    /// The Hessians of the rows that they divide: XGBoost's `total_cover`.
    Cover,
    /// Their number: XGBoost's `weight`.
    Splits,
}

impl Booster {
    /// The default settings.
    pub fn builder() -> BoosterBuilder {
        BoosterBuilder::default()
    }

    pub(crate) fn new(
        objective: Objective,
        columns: usize,
        intercepts: Vec<f64>,
        trees: Vec<Tree>,
        validation_losses: Vec<f64>,
    ) -> Result<Self, InputError> {
        let outputs = match objective {
            Objective::Softmax => 2..=check::MAX_CLASSES,
            _ => 1..=1,
        };
        check::saved(outputs.contains(&intercepts.len()), "its outputs do not suit its objective")?;
        check::saved(trees.len().is_multiple_of(intercepts.len()), "a round lacks trees")?;
        check::saved((1..=MAX_COLUMNS).contains(&columns), "its width is out of range")?;
        let inside = trees.iter().flat_map(Tree::splits).all(|(_, split)| split.column < columns);
        check::saved(inside, "a split is on a column that it does not have")?;
        let finite = intercepts.iter().chain(&validation_losses).all(|value| value.is_finite());
        check::saved(finite, "an intercept or a loss is not finite")?;
        let compiled = Compiled::default();
        Ok(Self { objective, columns, intercepts, trees, validation_losses, compiled })
    }

    /// One answer for each row of `x`: the probability of class 1, the estimate of the target or
    /// the number of the likeliest class, as the [`Objective`] says.
    pub fn predict<'a, T: Value>(&self, x: impl AsArray<'a, T, Ix2>) -> Result<Array1<f64>, Error> {
        let x = T::matrix(x.into());
        Ok(match self.objective {
            Objective::SquaredError => self.finished_margins(x, |_| ())?.into(),
            Objective::Logistic => self.finished_margins(x, sigmoids)?.into(),
            Objective::Softmax => self
                .margins_of(x)?
                .map_axis(Axis(1), |row| stats::argmax(row.iter().copied()).unwrap_or(0) as f64),
        })
    }

    /// The probability of each class (a column) for each row of `x`. A regression has none.
    pub fn probabilities<'a, T: Value>(
        &self,
        x: impl AsArray<'a, T, Ix2>,
    ) -> Result<Array2<f64>, Error> {
        Ok(self.probabilities_of(T::matrix(x.into()))?)
    }

    fn probabilities_of(&self, x: Matrix<'_>) -> Result<Array2<f64>, InputError> {
        let classifies = self.objective != Objective::SquaredError;
        let expected = "logistic or softmax to give probabilities; use `predict` for a regression";
        check::parameter("objective", self.objective, classifies, expected)?;
        let mut margins = self.margins_of(x)?;
        if self.objective == Objective::Logistic {
            let mut both: Vec<f64> = margins.iter().flat_map(|&margin| [-margin, margin]).collect();
            sigmoids(&mut both);
            return Ok(Array2::from_shape_vec((x.rows(), 2), both).expect("each row has two"));
        }
        margins.outer_iter_mut().for_each(softmax);
        Ok(margins)
    }

    /// The intercept plus the trees, before the sigmoid or softmax: a column for each output.
    pub fn margins<'a, T: Value>(&self, x: impl AsArray<'a, T, Ix2>) -> Result<Array2<f64>, Error> {
        Ok(self.margins_of(T::matrix(x.into()))?)
    }

    /// Each column's share of the total of `kind`. All are zero if the model has no split.
    pub fn importance(&self, kind: Importance) -> Array1<f64> {
        let mut totals = Array1::<f64>::zeros(self.columns);
        for tree in &self.trees {
            let covers = tree.covers();
            for (index, split) in tree.splits() {
                totals[split.column] += match kind {
                    Importance::Gain => split.gain.into(),
                    Importance::Cover => covers[index],
                    Importance::Splits => 1.0,
                };
            }
        }
        let total = totals.sum();
        if total > 0.0 { totals / total } else { totals }
    }

    /// What the model predicts.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// The width of the rows that it takes.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The margins that a row has: one for each class under softmax, otherwise one.
    pub fn outputs(&self) -> usize {
        self.intercepts.len()
    }

    /// The margin of each output before any tree.
    pub fn intercepts(&self) -> &[f64] {
        &self.intercepts
    }

    /// The rounds that were kept, with those of a model that was continued.
    pub fn rounds(&self) -> usize {
        self.trees.len() / self.outputs()
    }

    /// The trees, round by round. Each round has one for each output.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    pub(crate) fn trees_of(&self, output: usize) -> impl Iterator<Item = &Tree> {
        self.trees.iter().skip(output).step_by(self.outputs())
    }

    /// The mean loss on the validation rows before the first new round and after each one, with
    /// those that early stopping dropped. It is empty if there were no validation rows.
    pub fn validation_losses(&self) -> &[f64] {
        &self.validation_losses
    }
}

impl PartialEq for Booster {
    fn eq(&self, other: &Self) -> bool {
        (self.objective, self.columns) == (other.objective, other.columns)
            && self.intercepts == other.intercepts
            && self.trees == other.trees
            && self.validation_losses == other.validation_losses
    }
}

impl Classifier for Booster {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        self.probabilities_of(Matrix::Double(x))
    }
}
