use std::collections::BTreeMap;
use std::sync::OnceLock;

use inrush_fault_core::{Folds, InputError, Progress, Split, check, seed, stats};
use ndarray::Array2;
use rayon::prelude::*;

use super::interval::{Bootstrap, Estimate};
use super::metric::{Metric, Pass, Values, Weights};
use crate::{Cases, Error};

const DRAWS: usize = 1000;

/// A model's answers for some cases.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    /// A row for each case and a column for each class. Columns past the last count as zero.
    pub scores: Array2<f64>,
    /// The class predicted for each case.
    pub classes: Vec<usize>,
}

impl From<Array2<f64>> for Predictions {
    /// Predicts the class with the highest score.
    fn from(scores: Array2<f64>) -> Self {
        let classes = scores
            .outer_iter()
            .map(|row| stats::argmax(row.iter().copied()).unwrap_or(0))
            .collect();
        Self { scores, classes }
    }
}

impl Predictions {
    fn check(&self, cases: usize, classes: usize) -> Result<(), InputError> {
        check::length("rows of scores", self.scores.nrows(), cases)?;
        check::length("predictions", self.classes.len(), cases)?;
        check::count("the columns of scores", self.scores.ncols(), 1, classes)?;
        check::elements(
            "predictions",
            self.classes.iter().map(|&class| class as f64),
            "one of the classes",
            |class| class < classes as f64,
        )?;
        check::finite(self.scores.view())
    }
}

/// Every case's prediction by a model that never saw it, in each pass of a cross-validation.
///
/// The intervals come from a Bayesian bootstrap over the cases, so more passes
/// do not narrow them. Each draw measures one pass, which adds the luck of the split, and
/// gives each class half an imagined success and half a failure (Jeffreys' prior), so that ten
/// hits out of ten do not read as certainty. Cases in groups get a second bootstrap, over the
/// groups and widened if they are few, and the interval spans both.
///
/// ```
/// use inrush_fault_water_inrush::members::Logistic;
/// use inrush_fault_water_inrush::{Cases, Classifier, Encoder, Folds, Metric, OutOfFold, Progress, ndarray::Array2};
///
/// let x = Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
/// let cases = Cases::from_matrix(&x, &Vec::from_iter((0..40).map(|row| usize::from(row >= 30))))?;
/// let tested = OutOfFold::new(&cases, &Folds::stratified(5), Progress::NONE, |train, test, _seed| {
///     let encoder = Encoder::fit(train)?;
///     let model = Logistic::default().fit(&encoder.encode(train.values())?, train.classes())?;
///     Ok::<_, inrush_fault_water_inrush::Error>(model.scores(encoder.encode(test.values())?.view())?.into())
/// })?;
/// let recall = tested.estimate(Metric::Recall);
/// assert!(recall.value == 1.0 && recall.low < 0.85);
/// # Ok::<(), inrush_fault_water_inrush::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OutOfFold {
    truth: Vec<usize>,
    bootstraps: Vec<Bootstrap>,
    /// The number of cases in each class.
    counts: Vec<usize>,
    seed: u64,
    passes: Vec<Pass>,
    draws: OnceLock<Vec<Vec<Values>>>,
}

impl OutOfFold {
    /// Calls `predict(training cases, test cases, seed)` for each fold, on all threads.
    ///
    /// It must learn everything, scaling and resampling included, from the training cases alone.
    pub fn new<E: From<Error> + Send>(
        cases: &Cases,
        folds: &Folds,
        progress: Progress<'_>,
        predict: impl Fn(&Cases, &Cases, u64) -> Result<Predictions, E> + Sync,
    ) -> Result<Self, E> {
        let (splits, answers) = each_fold(cases, folds, progress, |train, test, seed| {
            let predictions = predict(train, test, seed)?;
            predictions.check(test.count(), cases.schema().classes.len()).map_err(Error::from)?;
            Ok::<_, E>(predictions)
        })?;
        Ok(Self::gather(cases, folds, splits.iter().zip(&answers)))
    }

    pub(super) fn gather<'a>(
        cases: &Cases,
        folds: &Folds,
        answers: impl Iterator<Item = (&'a Split, &'a Predictions)>,
    ) -> Self {
        let blank = Predictions::from(Array2::zeros((cases.count(), cases.schema().classes.len())));
        let mut passes = vec![blank; folds.repeats];
        for (split, answer) in answers {
            let pass = &mut passes[split.repeat];
            for ((&case, scores), &class) in
                split.test.iter().zip(answer.scores.outer_iter()).zip(&answer.classes)
            {
                pass.scores
                    .row_mut(case)
                    .iter_mut()
                    .zip(scores)
                    .for_each(|(cell, &score)| *cell = score);
                pass.classes[case] = class;
            }
        }
        Self::from_passes(cases, folds.seed, passes)
    }

    pub(super) fn from_passes(cases: &Cases, seed: u64, passes: Vec<Predictions>) -> Self {
        let truth = cases.classes().to_vec();
        let passes = passes.into_iter().map(|pass| Pass::new(pass, &truth)).collect();
        Self {
            truth,
            bootstraps: Bootstrap::all(cases),
            counts: cases.class_counts(),
            seed,
            passes,
            draws: OnceLock::new(),
        }
    }

    /// The predictions of each pass, in the order of the cases.
    pub fn passes(&self) -> impl ExactSizeIterator<Item = &Predictions> + Clone {
        self.passes.iter().map(|pass| &pass.predictions)
    }

    /// The cases of each class (row) that got each prediction (column), averaged over the passes.
    pub fn confusion(&self) -> Array2<f64> {
        let (weights, classes) = (self.even_weights(), self.counts.len());
        let sum = self.passes.iter().fold(Array2::zeros((classes, classes)), |sum, pass| {
            sum + pass.confusion(&self.truth, &weights)
        });
        sum / self.passes.len() as f64
    }

    /// The metric of all cases together, averaged over the passes.
    pub fn value(&self, metric: Metric) -> f64 {
        let weights = self.even_weights();
        let sum: f64 = self
            .passes
            .iter()
            .map(|pass| pass.measure(&self.truth, &weights)[metric as usize])
            .sum();
        sum / self.passes.len() as f64
    }

    /// [`value`](Self::value) with its interval.
    pub fn estimate(&self, metric: Metric) -> Estimate {
        let value = self.value(metric);
        let intervals = self.bootstraps.iter().zip(self.draws()).map(|(bootstrap, draws)| {
            bootstrap.interval(value, draws.iter().map(|draw| draw[metric as usize]))
        });
        Estimate::spanning(value, intervals, 0.0)
    }

    /// The estimate of every metric.
    pub fn estimates(&self) -> BTreeMap<Metric, Estimate> {
        Metric::ALL.into_iter().map(|metric| (metric, self.estimate(metric))).collect()
    }

    /// This metric minus that of `other`. The interval is paired if both used the same cases and folds.
    pub fn difference(&self, other: &Self, metric: Metric) -> Estimate {
        let value = self.value(metric) - other.value(metric);
        let paired = self.bootstraps.iter().zip(self.draws()).zip(other.draws());
        let intervals = paired.map(|((bootstrap, ours), theirs)| {
            let draws =
                ours.iter().zip(theirs).map(|(a, b)| a[metric as usize] - b[metric as usize]);
            bootstrap.interval(value, draws)
        });
        Estimate::spanning(value, intervals, -1.0)
    }

    fn even_weights(&self) -> Weights {
        Weights { cases: vec![1.0; self.truth.len()], imagined: vec![[0.0; 2]; self.counts.len()] }
    }

    /// The metrics of each draw of each bootstrap.
    fn draws(&self) -> &[Vec<Values>] {
        let of_bootstrap = |bootstrap: &Bootstrap| {
            let draw = |draw: usize| {
                let weights =
                    bootstrap.weights(&self.counts, &mut seed::stream(!self.seed, draw as u64));
                self.passes[draw % self.passes.len()].measure(&self.truth, &weights)
            };
            (0..DRAWS).into_par_iter().map(draw).collect()
        };
        // Threads inside `get_or_init` could steal a task that waits for this same cell.
        self.draws.get().unwrap_or_else(|| {
            let draws = self.bootstraps.iter().map(of_bootstrap).collect();
            self.draws.get_or_init(|| draws)
        })
    }
}

/// The splits of `cases`, and what `work(training cases, test cases, seed)` gave for each.
pub(super) fn each_fold<T: Send, E: From<Error> + Send>(
    cases: &Cases,
    folds: &Folds,
    progress: Progress<'_>,
    work: impl Fn(&Cases, &Cases, u64) -> Result<T, E> + Sync,
) -> Result<(Vec<Split>, Vec<T>), E> {
    let splits = cases.splits(folds)?;
    let finished = progress.counter("cross-validating", splits.len());
    let run = |(fold, split): (usize, &Split)| {
        let answer = work(
            &cases.select(&split.train),
            &cases.select(&split.test),
            seed::derive(folds.seed, fold as u64),
        )?;
        finished().map_err(Error::from)?;
        Ok(answer)
    };
    let answers = splits.par_iter().enumerate().map(run).collect::<Result<_, E>>()?;
    Ok((splits, answers))
}
