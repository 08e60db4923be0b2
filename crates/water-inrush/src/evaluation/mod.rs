//! Cross-validation in which everything that learns is fitted inside the training fold.

mod baseline;
mod importance;
mod interval;
mod metric;
mod out_of_fold;

use std::collections::BTreeMap;

use inrush_fault_core::metrics::Curves;
use inrush_fault_core::{Folds, Progress, seed, stats};
use serde::Serialize;

pub use baseline::Baseline;
pub use importance::Importance;
pub use interval::Estimate;
pub use metric::Metric;
pub use out_of_fold::{OutOfFold, Predictions};

use crate::coefficient::{Coefficient, Verdict};
use crate::{Cases, Error, Giveaway, InrushModel, Recipe};

/// Points of a curve that are closer than this are merged.
const CURVE_STEP: f64 = 0.005;

/// What cross-validation shows of a [`Recipe`] on some cases.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The method's name.
    pub method: &'static str,
    /// The recall that each fold's threshold was set for, if any.
    pub min_recall: Option<f64>,
    /// The folds.
    pub folds: Folds,
    /// The name of the label column.
    pub label: String,
    /// The number of cases.
    pub cases: usize,
    /// The number of groups that the splits kept whole.
    pub groups: usize,
    /// The classes. Of two, the second is the hazard.
    pub classes: Vec<ClassResult>,
    /// The G-mean, as in `metrics`.
    pub g_mean: f64,
    /// The area under the ROC curve, as in `metrics`.
    pub roc_auc: f64,
    /// Each metric with its interval; see [`OutOfFold`].
    pub metrics: BTreeMap<Metric, Estimate>,
    /// The coefficient T = P/M as a rival, if the cases have it and two classes.
    pub coefficient: Option<Baseline>,
    /// The factors, from the most important down.
    pub importance: Vec<Importance>,
    /// The hazard cases that some pass missed, the most often missed first. With more than two classes, any case.
    pub missed: Vec<Miss>,
    /// Columns that may give the label away, and so make every figure here too good.
    pub giveaways: Vec<Giveaway>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

impl Evaluation {
    /// What was measured and how, in a few sentences.
    pub fn description(&self) -> String {
        let Self { method, cases, folds: Folds { repeats, count, .. }, .. } = self;
        let mut sentences = vec![format!(
            "The {method} method on {cases} cases, by {repeats} × {count}-fold cross-validation."
        )];
        if self.groups < self.cases {
            sentences.push(format!("The splits keep {} groups whole.", self.groups));
        }
        sentences.push(match &self.classes[..] {
            [_, hazard] => {
                format!("The hazard is `{}`, with {} of the cases.", hazard.name, hazard.cases)
            }
            classes => format!("The metrics are means over the {} classes.", classes.len()),
        });
        sentences.extend(
            self.min_recall
                .map(|recall| format!("Each fold's threshold is set for a recall of {recall}.")),
        );
        sentences.join(" ")
    }

    /// The reasons not to trust the model, which a reader must not miss.
    pub fn warnings(&self) -> Vec<String> {
        let is_chance = self.metrics.get(&Metric::RocAuc).is_some_and(|area| area.low <= 0.5);
        let chance = is_chance.then(|| "these cases do not show that the model beats chance: the ROC area's interval reaches down to 0.5".into());
        let is_worse =
            self.coefficient.as_ref().is_some_and(|baseline| baseline.g_mean_gain.high < 0.0);
        let worse = is_worse
            .then(|| "on these cases the coefficient T = P/M does better than the model".into());
        self.giveaways.iter().map(ToString::to_string).chain(chance).chain(worse).collect()
    }
}

/// How one class fared against the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassResult {
    /// The class as the labels spell it.
    pub name: String,
    /// Its number of cases.
    pub cases: usize,
    /// Its row of the confusion matrix: its cases predicted as each class, averaged over the passes.
    pub predicted_as: Vec<f64>,
    /// The ROC curve of all passes together, as (false-alarm rate, recall).
    pub roc: Vec<(f64, f64)>,
    /// The precision-recall curve of all passes together, as (recall, precision).
    pub precision_recall: Vec<(f64, f64)>,
}

/// A case that was predicted wrongly while it was held out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Miss {
    /// The case's id or row.
    pub id: String,
    /// Its true class.
    pub class: String,
    /// The passes that got it wrong.
    pub passes: usize,
    /// Its mean score for its true class.
    pub score: f64,
    /// What the coefficient says of it.
    pub coefficient: Verdict,
}

impl Recipe {
    /// Measures this recipe on cases that it has not seen.
    pub fn cross_validate(&self, cases: &Cases, folds: &Folds) -> Result<Evaluation, Error> {
        self.cross_validate_with_progress(cases, folds, Progress::NONE)
    }

    /// [`cross_validate`](Self::cross_validate), reporting each fold.
    pub fn cross_validate_with_progress(
        &self,
        cases: &Cases,
        folds: &Folds,
        progress: Progress<'_>,
    ) -> Result<Evaluation, Error> {
        self.check_folds(cases, folds)?;
        let counts = cases.class_counts();
        let (splits, answers) =
            out_of_fold::each_fold(cases, folds, progress, |train, test, seed| {
                let model = self.fit_fold(train, seed)?;
                let predictions = model.predict(test.values())?;
                let drops =
                    importance::drops(&model, (train, test), &predictions.scores, &counts, seed)?;
                Ok::<_, Error>((predictions, drops))
            })?;
        let tested = OutOfFold::gather(
            cases,
            folds,
            splits.iter().zip(answers.iter().map(|answer| &answer.0)),
        );
        let metrics = tested.estimates();
        let coefficient = Baseline::new(cases, folds, &tested);
        let mut notes = cases.notes().to_vec();
        notes.extend(baseline::note(cases));
        if cases.group_count() < cases.count().min(10) {
            notes.push(format!("there are only {} groups, so the intervals are wide and rough; they are for the mean over many groups, and one new group may differ more", cases.group_count()));
        }
        Ok(Evaluation {
            method: self.method.name(),
            min_recall: self.min_recall,
            folds: *folds,
            label: cases.schema().label.clone(),
            cases: cases.count(),
            groups: cases.group_count(),
            classes: class_results(cases, &tested),
            g_mean: metrics[&Metric::GMean].value,
            roc_auc: metrics[&Metric::RocAuc].value,
            metrics,
            coefficient,
            importance: importance::ranked(
                cases,
                answers.iter().map(|answer| &answer.1),
                folds.repeats,
            ),
            missed: misses(cases, &tested),
            giveaways: cases.giveaways(),
            notes,
        })
    }

    /// Only the held-out predictions of [`cross_validate`](Self::cross_validate), for comparing methods.
    pub fn out_of_fold(
        &self,
        cases: &Cases,
        folds: &Folds,
        progress: Progress<'_>,
    ) -> Result<OutOfFold, Error> {
        self.check_folds(cases, folds)?;
        OutOfFold::new(cases, folds, progress, |train, test, seed| {
            self.fit_fold(train, seed)?.predict(test.values())
        })
    }

    fn fit_fold(&self, train: &Cases, fold_seed: u64) -> Result<InrushModel, Error> {
        self.clone().seed(seed::derive(self.seed, fold_seed)).fit(train)
    }

    fn check_folds(&self, cases: &Cases, folds: &Folds) -> Result<(), Error> {
        self.min_recall
            .map_or(Ok(()), |recall| crate::model::check_support(cases, recall, Some(folds)))
    }
}

fn class_results(cases: &Cases, tested: &OutOfFold) -> Vec<ClassResult> {
    let (confusion, counts) = (tested.confusion(), cases.class_counts());
    let result = |(class, name): (usize, &String)| {
        let truth: Vec<bool> = cases.classes().iter().map(|&other| other == class).collect();
        let scores: Vec<f64> =
            tested.passes().flat_map(|pass| pass.scores.column(class)).copied().collect();
        let (roc, precision_recall) = curves(&truth.repeat(tested.passes().len()), &scores);
        ClassResult {
            name: name.clone(),
            cases: counts[class],
            predicted_as: confusion.row(class).to_vec(),
            roc,
            precision_recall,
        }
    };
    cases.schema().classes.iter().enumerate().map(result).collect()
}

type Curve = Vec<(f64, f64)>;

/// The ROC and the precision-recall curve. Both are empty for a class without cases.
fn curves(truth: &[bool], scores: &[f64]) -> (Curve, Curve) {
    Curves::new(truth, scores).map_or_else(
        |_| Default::default(),
        |curves| (thin(&curves.roc()), thin(&curves.precision_recall())),
    )
}

/// Keeps the ends of a curve, and the points that are visibly apart.
fn thin(curve: &[(f64, f64)]) -> Curve {
    let mut kept: Curve = Vec::new();
    for (place, &(x, y)) in curve.iter().enumerate() {
        let is_apart =
            kept.last().is_none_or(|last| (x - last.0).abs() + (y - last.1).abs() >= CURVE_STEP);
        if is_apart || place + 1 == curve.len() {
            kept.push((x, y));
        }
    }
    kept
}

fn misses(cases: &Cases, tested: &OutOfFold) -> Vec<Miss> {
    let matters = |&(_, &class): &(usize, &usize)| class == 1 || !cases.schema().has_hazard();
    let miss = |(case, &class): (usize, &usize)| Miss {
        id: cases.ids()[case].clone(),
        class: cases.schema().classes[class].clone(),
        passes: tested.passes().filter(|pass| pass.classes[case] != class).count(),
        score: stats::mean(tested.passes().map(|pass| pass.scores[[case, class]])).unwrap_or(0.0),
        coefficient: cases
            .coefficients()
            .map(|all| &all[case])
            .map_or(Verdict::Unknown, Coefficient::verdict),
    };
    let mut missed: Vec<Miss> = cases
        .classes()
        .iter()
        .enumerate()
        .filter(matters)
        .map(miss)
        .filter(|miss| miss.passes > 0)
        .collect();
    missed.sort_by(|a, b| b.passes.cmp(&a.passes).then(a.score.total_cmp(&b.score)));
    missed
}
