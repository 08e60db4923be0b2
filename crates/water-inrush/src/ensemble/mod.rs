//! The default method: classifiers of several kinds, averaged.

mod lens;
mod member;
mod model;
mod rounds;

use std::ops::RangeInclusive;

use inrush_fault_core::{InputError, Progress, check, seed, setters};
use ndarray::{Array2, AsArray, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use lens::Lens;
use lens::Mapping;
use member::Fitted;
pub use member::{Learner, Member};
pub use model::EnsembleModel;
use model::Voice;

use crate::Error;
use crate::members::block::{self, Block};
use crate::members::{Forest, Logistic, Networks, Svm, Training, View};

const WEIGHTS: RangeInclusive<f64> = 1e-6..=1e6;

/// A member is left out if it earns less than this share of what the best one earns.
const NEGLIGIBLE: f64 = 0.1;

/// The default method: the weighted mean score of classifiers that differ in kind and in how they see the columns.
///
/// Each member weighs the classes equally. It is fitted once without each fold of the rows, and the
/// better it ranks the rows that it did not see, the more its fits count. The defaults were chosen once, on public tables, and need no tuning.
///
/// ```
/// use inrush_fault_water_inrush::{Classifier, Ensemble, Learner, ndarray::array};
///
/// let mut without_networks = Ensemble::default();
/// without_networks.members.retain(|member| !matches!(member.learner, Learner::Networks(_)));
///
/// let model = without_networks.fit(&array![[1.0], [2.0], [3.0], [8.0], [9.0]], &[0, 0, 0, 1, 1])?;
/// assert_eq!(model.classify(array![[1.5], [8.5]].view())?, array![0, 1]);
/// # Ok::<(), inrush_fault_water_inrush::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ensemble {
    /// The members.
    pub members: Vec<Member>,
    /// The folds. With 1, each member sees every row and keeps its own weight. A large
    /// table uses only two or three of its folds.
    pub folds: usize,
    /// A member's weight is multiplied by exp(`selectivity` · √n · its held-out ROC area), where n is
    /// the held-out rows of the smallest class, up to 100.
    pub selectivity: f64,
    /// The score of a class of n rows is multiplied by 1 + `allowance`/n, because a few rows
    /// mark out only part of the ground that their class covers.
    pub allowance: f64,
    /// The seed of every random choice. It replaces the members' own.
    pub seed: u64,
}

impl Default for Ensemble {
    fn default() -> Self {
        let trees = Forest::default().trees(28).row_budget(Some(8000));
        let forest = |view| Learner::Forest(trees.view(view));
        let machines = || Learner::Svm(Svm::default().gamma(0.3).bags(3));
        let members = [
            (forest(View::Fisher(1.0)), Lens::Plain),
            (forest(View::Fisher(1.0)), Lens::Ranks),
            (forest(View::Rotated(3)), Lens::Ranks),
            (Learner::Forest(trees.column_share(Some(1.0))), Lens::Ranks),
            (machines(), Lens::Whitened),
            (machines(), Lens::WhitenedRanks),
            (Learner::Logistic(Logistic::default().penalty(30.0)), Lens::Ranks),
            (Learner::Networks(Box::new(Networks::default().count(1))), Lens::WhitenedRanks),
        ];
        Self {
            members: members.map(|(learner, lens)| Member { learner, lens, weight: 1.0 }).into(),
            folds: 5,
            selectivity: 5.0,
            allowance: 1.5,
            seed: seed::DEFAULT,
        }
    }
}

impl Ensemble {
    setters!(members: Vec<Member>, folds: usize, selectivity: f64, allowance: f64, seed: u64);

    /// Fits every member to the finite numbers `x`, on all threads.
    pub fn fit<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
    ) -> Result<EnsembleModel, Error> {
        self.fit_with_progress(x, classes, Progress::NONE)
    }

    /// [`fit`](Self::fit), reporting each member.
    pub fn fit_with_progress<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
        progress: Progress<'_>,
    ) -> Result<EnsembleModel, Error> {
        self.check()?;
        let training = Training::new(x.into(), classes.into())?;
        let rounds = rounds::deal(&training, self.folds, &mut seed::stream(!self.seed, 0));
        let mut lenses = Vec::new();
        for member in &self.members {
            lenses.extend((!lenses.contains(&member.lens)).then_some(member.lens));
        }
        let look = |(mapping, seen): (Mapping, Array2<f64>)| {
            let view = Training::new(seen.view(), (&training.classes).into())?;
            Ok((mapping, (seen, view)))
        };
        let (mappings, views): (Vec<_>, Vec<_>) = lens::fit(&lenses, training.z.view())?
            .into_par_iter()
            .map(look)
            .collect::<Result<_, InputError>>()?;

        let finished = progress.counter("training", self.members.len());
        let audition = |(place, member): (usize, &Member)| {
            let mapping = lenses.iter().take_while(|&&lens| lens != member.lens).count();
            let seed = seed::derive(self.seed, place as u64);
            let (seen, view) = &views[mapping];
            let (fits, merit) = audition(&member.learner, seen, view, &rounds, seed)?;
            finished()?;
            Ok((Voice { weight: member.weight, mapping, fits }, merit))
        };
        let (mut voices, merits): (Vec<_>, Vec<_>) =
            self.members.par_iter().enumerate().map(audition).collect::<Result<_, Error>>()?;
        self.weigh(&mut voices, &merits);
        let boost = |rows: &Vec<usize>| 1.0 + self.allowance / rows.len().max(1) as f64;
        let boosts = training.members.iter().map(boost).collect();
        Ok(EnsembleModel::new(training.scaler, mappings, voices, boosts))
    }

    fn check(&self) -> Result<(), InputError> {
        check::count("the number of members", self.members.len(), 1, 1000)?;
        check::count("folds", self.folds, 1, 100)?;
        for (name, value) in [("selectivity", self.selectivity), ("allowance", self.allowance)] {
            check::parameter(name, value, (0.0..=1e6).contains(&value), "from 0 to 1e6")?;
        }
        self.members.iter().try_for_each(|Member { weight, .. }| {
            check::parameter("weight", weight, WEIGHTS.contains(weight), "from 1e-6 to 1e6")
        })
    }

    /// Turns the members' own weights into shares of one, by their `merits`.
    fn weigh(&self, voices: &mut [Voice], merits: &[f64]) {
        let best = merits.iter().copied().fold(0.0, f64::max);
        for (voice, merit) in voices.iter_mut().zip(merits) {
            let factor = (self.selectivity * (merit - best)).exp();
            if factor < NEGLIGIBLE {
                (voice.weight, voice.fits) = (0.0, Vec::new());
            }
            voice.weight *= factor;
        }
        let total: f64 = voices.iter().map(|voice| voice.weight).sum();
        voices.iter_mut().for_each(|voice| voice.weight /= total);
    }
}

/// Fits `learner` in each round to `training`, which is `x` in standard units,
/// and gives the fits with their merit on the held-out rows.
fn audition(
    learner: &Learner,
    x: &Array2<f64>,
    training: &Training,
    rounds: &[Vec<usize>],
    seed: u64,
) -> Result<(Vec<Fitted>, f64), Error> {
    let fit = |(place, held): (usize, &Vec<usize>)| {
        let fitted = learner.fit(&training.without(held), seed::derive(seed, place as u64))?;
        let mut scores = Vec::new();
        for rows in held.chunks(block::ROWS) {
            let block = Block::new(x.view(), rows.iter().copied(), |value| value);
            scores.extend(fitted.scorer().block_scores(&block)?);
        }
        Ok((fitted, scores))
    };
    let (fits, scores): (Vec<_>, Vec<_>) =
        rounds.par_iter().enumerate().map(fit).collect::<Result<_, Error>>()?;
    let truth: Vec<usize> = rounds.iter().flatten().map(|&row| training.classes[row]).collect();
    let mut pooled = Array2::zeros((truth.len(), training.members.len()));
    pooled.iter_mut().zip(scores.iter().flatten()).for_each(|(cell, &score)| *cell = score);
    Ok((Fitted::merge(fits), rounds::merit(pooled.view(), &truth)?))
}
