use inrush_fault_core::{InputError, Scaler, Scaling, check, seed::Rng};
use ndarray::{ArcArray2, Array2, ArrayView1, ArrayView2};
use rand::seq::IndexedRandom;

use super::block::normalise;

/// A value further from the mean than this many deviations counts as this many, so that nothing overflows.
pub(super) const FARTHEST: f64 = 1e6;

/// Checked training rows in standard units.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The scale of each column.
    pub scaler: Scaler,
    /// The rows in standard units.
    pub z: ArcArray2<f64>,
    /// The class of each row.
    pub classes: Vec<usize>,
    /// The rows of each class.
    pub members: Vec<Vec<usize>>,
}

impl Training {
    /// Requires finite rows of at least two classes.
    pub fn new(x: ArrayView2<'_, f64>, classes: ArrayView1<'_, usize>) -> Result<Self, InputError> {
        check::shape(x, 2)?;
        check::length("labels", classes.len(), x.nrows())?;
        let mut members = vec![Vec::new(); check::class_counts(classes)?.len()];
        classes.iter().enumerate().for_each(|(row, &class)| members[class].push(row));
        let scaler = Scaling::ZScore.fit(x)?;
        Ok(Self { z: standardise(&scaler, x)?.into(), scaler, classes: classes.to_vec(), members })
    }

    /// The same table and scale, with the rising rows `held` taken from the `members`.
    pub(crate) fn without(&self, held: &[usize]) -> Self {
        let mut rest = self.clone();
        for rows in &mut rest.members {
            rows.retain(|row| held.binary_search(row).is_err());
        }
        rest
    }

    /// The rows of all `members`, rising.
    pub(crate) fn rows(&self) -> Vec<usize> {
        let mut rows = self.members.concat();
        rows.sort();
        rows
    }

    /// The size of the smallest class that has rows.
    pub fn smallest_class(&self) -> usize {
        self.members.iter().map(Vec::len).filter(|&size| size > 0).min().unwrap_or(0)
    }

    /// Up to `size(class size)` different rows of each class, in order of class.
    pub fn draw(&self, size: impl Fn(usize) -> usize, rng: &mut Rng) -> Vec<usize> {
        let mut drawn = Vec::new();
        self.members.iter().for_each(|rows| drawn.extend(rows.sample(rng, size(rows.len()))));
        drawn
    }

    /// How many of `rows` each class has.
    pub fn counts(&self, rows: &[usize]) -> Vec<usize> {
        let mut counts = vec![0; self.members.len()];
        rows.iter().filter_map(|&row| self.classes.get(row)).for_each(|&class| counts[class] += 1);
        counts
    }

    pub(crate) fn contrasts(&self) -> Contrasts {
        let present: Vec<usize> =
            (0..self.members.len()).filter(|&class| !self.members[class].is_empty()).collect();
        Contrasts(present)
    }
}

/// New rows in the standard units of `scaler`.
pub fn standardise(scaler: &Scaler, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
    check::finite(x)?;
    Ok(scaler.transform(x)?.mapv_into(|z| z.clamp(-FARTHEST, FARTHEST)))
}

/// The classes that have rows, for a model that can only tell one class from the rest.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Contrasts(Vec<usize>);

impl Contrasts {
    /// The classes that each need a function. Of two, the second is enough.
    pub fn classes(&self) -> &[usize] {
        &self.0[usize::from(self.0.len() == 2)..]
    }

    pub fn is_sound(&self) -> bool {
        self.0.len() >= 2 && self.0.is_sorted_by(|a, b| a < b) && self.width() <= check::MAX_CLASSES
    }

    fn width(&self) -> usize {
        self.0.last().map_or(0, |last| last.saturating_add(1))
    }

    /// Scores from the log-odds of each of [`classes`](Self::classes) against the rest.
    pub fn scores(&self, log_odds: &Array2<f64>) -> Array2<f64> {
        let mut scores = Array2::zeros((log_odds.nrows(), self.width()));
        for (&class, odds) in self.classes().iter().zip(log_odds.columns()) {
            scores.column_mut(class).assign(&odds.mapv(sigmoid));
        }
        let [first, second] = self.0[..] else { return normalise(scores) };
        let rest = 1.0 - &scores.column(second);
        scores.column_mut(first).assign(&rest);
        scores
    }
}

/// The logistic function. It stops just short of 0 and 1, and takes NaN to the low end.
pub(crate) fn sigmoid(log_odds: f64) -> f64 {
    let bounded = if log_odds.is_nan() { -30.0 } else { log_odds.clamp(-30.0, 30.0) };
    1.0 / (1.0 + (-bounded).exp())
}
