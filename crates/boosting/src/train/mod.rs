//! The boosting loop.

mod block;
mod gradients;
mod grow;
mod histogram;
mod losses;
mod partition;
mod scan;
mod sheet;
mod stage;
mod start;

use inrush_fault_core::{Progress, check, seed};

use self::gradients::Gradients;
use self::grow::Workspace;
use self::losses::Criterion;
use self::sheet::Sheet;
use crate::bins::Codes;
use crate::router::Router;
use crate::{Booster, BoosterBuilder, Dataset, Error, Loss, Tree};

/// A fit that is being set up, from [`BoosterBuilder::training`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Training<'a> {
    settings: &'a BoosterBuilder,
    data: &'a Dataset<'a>,
    validation: Option<&'a Dataset<'a>>,
    earlier: Option<&'a Booster>,
    loss: Option<&'a dyn Loss>,
}

impl<'a> Training<'a> {
    pub(crate) fn new(settings: &'a BoosterBuilder, data: &'a Dataset<'a>) -> Self {
        Self { settings, data, validation: None, earlier: None, loss: None }
    }

    /// Held-out rows whose loss, weighted as in training, is recorded after each round and decides
    /// [early stopping](BoosterBuilder::early_stopping).
    pub fn validation(self, rows: &'a Dataset<'a>) -> Self {
        Self { validation: Some(rows), ..self }
    }

    /// Adds the new rounds to those of `model`, which has the same objective and columns but may
    /// have been fitted to other rows. The result holds both, so it is monotone only where
    /// `model` is too.
    pub fn continuing(self, model: &'a Booster) -> Self {
        Self { earlier: Some(model), ..self }
    }

    /// Minimises `loss` instead of the objective's own. The objective still decides which targets
    /// are valid, the intercept, and how margins become predictions.
    pub fn loss(self, loss: &'a dyn Loss) -> Self {
        Self { loss: Some(loss), ..self }
    }

    /// Checks the settings against the data and grows the trees.
    pub fn fit(self) -> Result<Booster, Error> {
        self.fit_with_progress(Progress::NONE)
    }

    /// As [`fit`](Self::fit), reporting each round.
    pub fn fit_with_progress(self, progress: Progress<'_>) -> Result<Booster, Error> {
        let (settings, columns) = (self.settings, self.data.x.columns());
        settings.check(columns)?;
        let watched = settings.early_stopping == 0 || self.validation.is_some();
        let expected = "0 when there are no validation rows; give some to `Training::validation`";
        check::parameter("early_stopping", settings.early_stopping, watched, expected)?;
        let intercepts = self.intercepts()?;
        // Handing out work is far cheaper from inside the thread pool than from outside.
        let (new_trees, losses) = rayon::scope(|_| self.boost(&intercepts, progress))?;
        let mut trees = self.earlier.map_or_else(Vec::new, |model| model.trees().to_vec());
        trees.extend(new_trees);
        Ok(Booster::new(settings.objective, columns, intercepts, trees, losses)?)
    }

    /// The new trees and the validation losses.
    fn boost(
        self,
        intercepts: &[f64],
        progress: Progress<'_>,
    ) -> Result<(Vec<Tree>, Vec<f64>), Error> {
        let (settings, outputs) = (self.settings, intercepts.len());
        let criterion = Criterion { objective: settings.objective, custom: self.loss };
        let mut sheet = self.sheet(self.data, intercepts)?;
        let held_out = self.validation.map(|rows| self.sheet(rows, intercepts)).transpose()?;
        let binned = self.data.binned();
        let mut watch = held_out.map(|sheet| Watch {
            codes: Codes::new(sheet.data.x, &binned.planes),
            losses: Vec::new(),
            best: 0,
            sheet,
        });
        let mut gradients = Gradients::new(self.data.x.rows(), outputs);
        let workspace = Workspace::default();
        let (mut trees, mut routers) = (Vec::new(), Vec::new());
        for round in 0..=settings.rounds {
            progress.report("boosting", round, settings.rounds)?;
            let diverged = || Error::Diverged { round };
            if let Some(watch) = &mut watch {
                let stale = watch.record(&routers, criterion).ok_or_else(diverged)?;
                if settings.early_stopping > 0 && stale >= settings.early_stopping {
                    break;
                }
            }
            if round == settings.rounds {
                break;
            }
            gradients.update(&mut sheet, &routers, &binned.by_column, criterion);
            routers.clear();
            // A continued fit draws the samples that one long fit would have drawn.
            let age = round + self.earlier.map_or(0, Booster::rounds);
            let seed = seed::derive(settings.seed, age as u64);
            for output in 0..outputs {
                let fixed =
                    gradients.fix(output, settings.row_sample, seed).ok_or_else(diverged)?;
                let seed = seed::derive(seed, output as u64);
                let tree = workspace.grow(settings, binned, fixed, seed).ok_or_else(diverged)?;
                routers.push(Router::new([&tree], &binned.planes));
                trees.push(tree);
            }
        }
        if let Some(watch) = watch.as_ref().filter(|_| settings.early_stopping > 0) {
            trees.truncate(watch.best * outputs);
        }
        Ok((trees, watch.map_or_else(Vec::new, |watch| watch.losses)))
    }
}

/// The validation rows and their loss so far.
struct Watch<'a> {
    sheet: Sheet<'a>,
    codes: Codes,
    losses: Vec<f64>,
    /// The number of rounds after which the loss was lowest.
    best: usize,
}

impl Watch<'_> {
    /// Adds a round. Returns the rounds since the lowest loss, unless the loss is not finite.
    fn record(&mut self, routers: &[Router], criterion: Criterion<'_>) -> Option<usize> {
        let loss = self.sheet.mean_loss(routers, &self.codes, criterion);
        let round = self.losses.len();
        self.losses.push(loss);
        if loss < self.losses[self.best] {
            self.best = round;
        }
        loss.is_finite().then_some(round - self.best)
    }
}
