//! The 95% interval of a metric, by the Bayesian bootstrap.

use std::collections::HashSet;
use std::fmt;

use inrush_fault_core::seed::Rng;
use inrush_fault_core::stats;
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};
use serde::Serialize;

use super::metric::Weights;
use crate::Cases;

/// The normal quantile at 97.5%.
const Z: f64 = 1.96;

/// A measured figure with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The figure, averaged over the passes.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// `value` with an interval that takes in all `intervals`, as far as they lie from `lowest` to 1.
    pub(super) fn spanning(
        value: f64,
        intervals: impl Iterator<Item = [f64; 2]>,
        lowest: f64,
    ) -> Self {
        let ends = intervals.flatten().map(|end| end.clamp(lowest, 1.0)).chain([value]);
        let (low, high) = stats::range(ends).unwrap_or((value, value));
        Self { value, low, high }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} ({:.3} to {:.3})", self.value, self.low, self.high)
    }
}

/// A way to draw random weights for the cases.
#[derive(Clone, Debug)]
pub(super) struct Bootstrap {
    /// A number for each case. Cases with the same number get the same weight.
    sets: Vec<usize>,
    /// What the interval's arms are multiplied by.
    widening: f64,
}

impl Bootstrap {
    /// One over the different cases, and one over their groups if they have any. A few groups can
    /// agree by luck, so their interval alone could be narrower than that of independent cases.
    pub fn all(cases: &Cases) -> Vec<Self> {
        let mut all = vec![cases.twins(), cases.groups()];
        all.dedup();
        all.into_iter().map(Self::new).collect()
    }

    fn new(sets: &[usize]) -> Self {
        let count = sets.iter().collect::<HashSet<_>>().len();
        // The draws of n sets have (n − 1)/(n + 1) of the true variance, and tails like Student's.
        let freedom = count.saturating_sub(1).max(2) as f64;
        let widening = stats::student(Z, freedom) / Z * (1.0 + 2.0 / freedom).sqrt();
        Self { sets: sets.to_vec(), widening: if count < sets.len() { widening } else { 1.0 } }
    }

    /// One draw, for classes of these `counts`.
    pub fn weights(&self, counts: &[usize], rng: &mut Rng) -> Weights {
        let last = self.sets.iter().copied().max().unwrap_or(0);
        let of_set: Vec<f64> = (0..=last).map(|_| rng.sample(Exp1)).collect();
        // Half the square of a normal is Gamma(½), the weight of half a case.
        let mut half = || rng.sample::<f64, _>(StandardNormal).powi(2) / 2.0;
        let halves = |&count: &usize| if count > 0 { [half(), half()] } else { [0.0; 2] };
        let imagined = counts.iter().map(halves).collect();
        Weights { cases: self.sets.iter().map(|&set| of_set[set]).collect(), imagined }
    }

    /// The ends of the interval around `value`, given its `draws`.
    pub fn interval(&self, value: f64, draws: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
        let end = |share| stats::quantile(draws.clone(), share).unwrap_or(value);
        [0.025, 0.975].map(|share| value + (end(share) - value) * self.widening)
    }
}
