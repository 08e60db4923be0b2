use inrush_fault_core::{Classifier, InputError, Scaler, check, setters};
use ndarray::{Array1, Array2, ArrayView2, AsArray, Axis, Ix2, Zip};
use serde::{Deserialize, Serialize};

use super::block::{self, Block, BlockScorer};
use super::ridge::ridge;
use super::training::{Contrasts, Training, sigmoid};
use crate::saved::{Check, checked};

const MAX_STEPS: usize = 50;

/// Logistic regression with an L2 penalty, one class against the rest.
///
/// Both sides weigh as much as the smaller one has rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Logistic {
    /// The weight of half the squared slopes against the summed log loss: scikit-learn's 1/C.
    pub penalty: f64,
}

impl Default for Logistic {
    fn default() -> Self {
        Self { penalty: 1.0 }
    }
}

impl Logistic {
    setters!(penalty: f64);

    /// Fits by Newton's method.
    pub fn fit<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
    ) -> Result<LogisticModel, InputError> {
        self.fit_to(&Training::new(x.into(), classes.into())?)
    }

    pub(crate) fn fit_to(&self, training: &Training) -> Result<LogisticModel, InputError> {
        check::positive("penalty", self.penalty)?;
        let (rows, contrasts) = (training.rows(), training.contrasts());
        let z = training.z.select(Axis(0), &rows);
        let plane = |&class: &usize| {
            let sign = |&row: &usize| if training.classes[row] == class { 1.0 } else { -1.0 };
            self.plane(z.view(), rows.iter().map(sign).collect())
        };
        let planes = contrasts.classes().iter().map(plane).collect();
        Ok(LogisticModel(Parts { scaler: training.scaler.clone(), contrasts, planes }))
    }

    fn plane(&self, z: ArrayView2<'_, f64>, signs: Array1<f64>) -> Plane {
        let inside = signs.iter().filter(|&&sign| sign > 0.0).count() as f64;
        let outside = z.nrows() as f64 - inside;
        let weights =
            signs.mapv(|sign| inside.min(outside) / if sign > 0.0 { inside } else { outside });
        let assess = |plane: Plane| {
            let odds = plane.log_odds(z);
            let loss =
                Zip::from(&odds).and(&signs).and(&weights).fold(0.0, |sum, odds, sign, weight| {
                    let margin = sign * odds;
                    sum + weight * ((-margin.abs()).exp().ln_1p() - margin.min(0.0))
                });
            (loss + 0.5 * self.penalty * plane.slopes.dot(&plane.slopes), odds, plane)
        };

        let (mut loss, mut odds, mut plane) =
            assess(Plane { slopes: Array1::zeros(z.ncols()), intercept: 0.0 });
        for _ in 0..MAX_STEPS {
            let right = (&odds * &signs).mapv_into(sigmoid);
            let curvature = &weights * &right * (1.0 - &right);
            let (slopes, intercept) =
                ridge(z, &(&odds + &signs / &right), &curvature, self.penalty);
            let full = Plane { slopes, intercept };
            let mut shorter =
                (0..20).map(|halvings| assess(plane.towards(&full, 0.5f64.powi(halvings))));
            let Some(next) = shorter.find(|next| next.0 <= loss) else { break };
            let settled = loss - next.0 <= 1e-7 * loss;
            (loss, odds, plane) = next;
            if settled {
                break;
            }
        }
        plane
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Plane {
    slopes: Array1<f64>,
    intercept: f64,
}

impl Plane {
    fn log_odds(&self, z: ArrayView2<'_, f64>) -> Array1<f64> {
        z.dot(&self.slopes) + self.intercept
    }

    fn towards(&self, other: &Self, share: f64) -> Self {
        Self {
            slopes: &self.slopes + (&other.slopes - &self.slopes) * share,
            intercept: self.intercept + (other.intercept - self.intercept) * share,
        }
    }
}

/// A fitted [`Logistic`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogisticModel(#[serde(deserialize_with = "checked")] Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts {
    scaler: Scaler,
    contrasts: Contrasts,
    planes: Vec<Plane>,
}

impl Check for Parts {
    fn check(&self) -> Result<(), InputError> {
        let sound = self.contrasts.is_sound()
            && self.planes.len() == self.contrasts.classes().len()
            && self.planes.iter().all(|plane| plane.slopes.len() == self.scaler.columns());
        check::saved(sound, "a linear model does not fit its columns or classes")
    }
}

impl BlockScorer for LogisticModel {
    fn block_scores(&self, block: &Block<f64>) -> Result<Array2<f64>, InputError> {
        let z = block.standardise(&self.0.scaler, |z| z)?;
        let sum = |plane: &Plane| z.weighted_sum(plane.slopes.iter().copied().enumerate());
        let mut log_odds = z.with(self.0.planes.iter().map(sum).collect()).to_rows();
        for (mut column, plane) in log_odds.columns_mut().into_iter().zip(&self.0.planes) {
            column += plane.intercept;
        }
        Ok(self.0.contrasts.scores(&log_odds))
    }
}

impl Classifier for LogisticModel {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        block::map_rows(x, |block| self.block_scores(block))
    }
}
