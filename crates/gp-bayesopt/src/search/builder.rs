use inrush_fault_core::{InputError, Progress, check, seed};
use serde::{Deserialize, Serialize};

use super::{Acquisition, MAX_TRIALS, Search, Space, Trial};
use crate::Error;

/// Which values are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Higher ones.
    Maximize,
    /// Lower ones.
    Minimize,
}

impl Direction {
    pub(super) fn sign(self) -> f64 {
        if self == Self::Maximize { 1.0 } else { -1.0 }
    }
}

/// The settings of a [`Search`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct SearchBuilder {
    pub(super) acquisition: Acquisition,
    pub(super) initial_points: usize,
    pub(super) trials: usize,
    pub(super) warp: bool,
    pub(super) restarts: bool,
    pub(super) seed: u64,
}

impl Default for SearchBuilder {
    fn default() -> Self {
        Self {
            acquisition: Acquisition::default(),
            initial_points: 10,
            trials: 100,
            warp: true,
            restarts: true,
            seed: seed::DEFAULT,
        }
    }
}

impl SearchBuilder {
    /// How the next point is chosen. Default: expected improvement.
    pub fn acquisition(mut self, acquisition: Acquisition) -> Self {
        self.acquisition = acquisition;
        self
    }

    /// How many trials follow a scrambled Sobol sequence before the model takes over. Default: 10.
    pub fn initial_points(mut self, count: usize) -> Self {
        self.initial_points = count;
        self
    }

    /// The budget of [`maximize`](Self::maximize), [`minimize`](Self::minimize) and
    /// [`Search::run`], initial points included. Default: 100.
    pub fn trials(mut self, count: usize) -> Self {
        self.trials = count;
        self
    }

    /// Whether poor values are compressed logarithmically, as far as makes the trials most likely,
    /// so that a few very bad ones do not hide the differences among the good. Default: yes.
    pub fn warp(mut self, warp: bool) -> Self {
        self.warp = warp;
        self
    }

    /// Whether a search that has settled on one peak starts afresh, with new initial points, to
    /// look for a higher one. Without it, the remaining trials only add digits. Default: yes.
    pub fn restarts(mut self, restarts: bool) -> Self {
        self.restarts = restarts;
        self
    }

    /// The same seed and the same results give the same trials.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// A search with no trials yet, for [`Search::ask`] and [`Search::tell`].
    pub fn start(&self, space: &Space, direction: Direction) -> Result<Search, Error> {
        self.check()?;
        space.check()?;
        Ok(Search::new(self.clone(), space.clone(), direction))
    }

    /// Spends the budget on finding the highest value. The objective returns `f64` or
    /// `Option<f64>`; `None`, NaN and infinity mark a failed trial.
    pub fn maximize<V: Into<Option<f64>>>(
        &self,
        space: &Space,
        objective: impl FnMut(&Trial) -> V,
    ) -> Result<Search, Error> {
        self.optimize_with_progress(space, Direction::Maximize, objective, Progress::NONE)
    }

    /// As [`maximize`](Self::maximize), for the lowest value.
    pub fn minimize<V: Into<Option<f64>>>(
        &self,
        space: &Space,
        objective: impl FnMut(&Trial) -> V,
    ) -> Result<Search, Error> {
        self.optimize_with_progress(space, Direction::Minimize, objective, Progress::NONE)
    }

    /// [`maximize`](Self::maximize) or [`minimize`](Self::minimize), watched by a callback that can
    /// cancel it. To keep the trials of a cancelled search, use [`Search::run_with_progress`].
    pub fn optimize_with_progress<V: Into<Option<f64>>>(
        &self,
        space: &Space,
        direction: Direction,
        objective: impl FnMut(&Trial) -> V,
        progress: Progress<'_>,
    ) -> Result<Search, Error> {
        let mut search = self.start(space, direction)?;
        search.run_with_progress(objective, progress)?;
        Ok(search)
    }

    fn check(&self) -> Result<(), InputError> {
        check::count("initial_points", self.initial_points, 1, MAX_TRIALS)?;
        check::count("trials", self.trials, 1, MAX_TRIALS)?;
        self.acquisition.check()
    }
}
