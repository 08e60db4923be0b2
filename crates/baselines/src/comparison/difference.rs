use std::fmt;

use inrush_fault_core::{Folds, stats};
use inrush_fault_water_inrush::{Cases, Estimate, Metric, OutOfFold};
use serde::Serialize;

/// What a [`Difference`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The whole interval is above zero.
    Better,
    /// The interval includes zero. That does not show the methods to be equal.
    WithinNoise,
    /// The whole interval is below zero.
    Worse,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Better => "better",
            Self::WithinNoise => "within noise",
            Self::Worse => "worse",
        })
    }
}

/// One method's metric minus another's on the same folds, with a 95% interval.
///
/// The interval starts as the paired bootstrap of [`OutOfFold::difference`], which knows nothing of
/// the training sets' overlap. Its longer arm is taken on both sides, and widened twice: by
/// √(1/r + k/(k − 1)) for r passes of k folds, which is the correction of Nadeau and Bengio (2003)
/// as a ratio, and by Student's t over the normal quantile, for the smallest class. An arm is never
/// shorter than one over that class's cases, or over the groups: agreeing on a few is not being equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The difference and its interval.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// How the first method stands against the second.
    pub verdict: Verdict,
}

impl Difference {
    /// `first` minus `second`. Both must come from these `cases` and `folds`.
    pub fn new(
        first: &OutOfFold,
        second: &OutOfFold,
        metric: Metric,
        cases: &Cases,
        folds: &Folds,
    ) -> Self {
        let Estimate { value, low, high } = first.difference(second, metric);
        let counts = cases.class_counts().into_iter().filter(|&count| count > 0);
        let smallest = counts.min().unwrap_or(0);
        let reach = (value - low).max(high - value) * overlap(folds) * student(smallest.max(2) - 1);
        let reach = reach.max(1.0 / smallest.min(cases.group_count()) as f64);
        let (low, high) = ((value - reach).max(-1.0), (value + reach).min(1.0));
        let verdict = match (low > 0.0, high < 0.0) {
            (true, _) => Verdict::Better,
            (_, true) => Verdict::Worse,
            _ => Verdict::WithinNoise,
        };
        Self { estimate: Estimate { value, low, high }, verdict }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Estimate { value, low, high } = self.estimate;
        write!(f, "{value:+.3} ({low:+.3} to {high:+.3})")
    }
}

/// The corrected standard error, √(1/(kr) + 1/(k − 1)) of a fold's, over that of one pass, √(1/k).
fn overlap(folds: &Folds) -> f64 {
    let (count, repeats) = (folds.count as f64, folds.repeats as f64);
    (1.0 / repeats + count / (count - 1.0)).sqrt()
}

/// Student's 97.5% quantile over the normal one.
fn student(freedom: usize) -> f64 {
    const NORMAL: f64 = 1.959_964;
    match freedom {
        1 => 6.483,
        _ => stats::student(NORMAL, freedom as f64) / NORMAL,
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn the_widening_matches_the_tables_and_the_formula() {
        for (freedom, t) in [(1, 12.706), (2, 4.303), (4, 2.776), (10, 2.228), (1000, 1.962)] {
            assert_relative_eq!(1.96 * student(freedom), t, max_relative = 0.01);
        }
        let corrected = (1.0f64 / 50.0 + 0.2 / 0.8).sqrt();
        assert_relative_eq!(overlap(&Folds::stratified(5).repeats(10)) / 5f64.sqrt(), corrected);
    }
}
