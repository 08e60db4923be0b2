use std::collections::BTreeMap;

use inrush_fault_core::Folds;
use ndarray::Array2;
use serde::Serialize;

use super::{Estimate, Metric, OutOfFold, Predictions, curves};
use crate::Cases;
use crate::coefficient::Verdict;

/// The coefficient T = P/M, scored on the same cases as the model. A case without a T raises no alarm.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Baseline {
    /// The metrics of an alarm wherever the limit is exceeded. The areas rank cases by T over its limit.
    pub metrics: BTreeMap<Metric, Estimate>,
    /// The model's G-mean minus the coefficient's, with a paired interval.
    pub g_mean_gain: Estimate,
    /// The recall of an alarm from either the model or the coefficient.
    pub either_recall: Estimate,
    /// The specificity of an alarm from either.
    pub either_specificity: Estimate,
    /// The ROC curve, as (false-alarm rate, recall).
    pub roc: Vec<(f64, f64)>,
    /// The precision-recall curve, as (recall, precision).
    pub precision_recall: Vec<(f64, f64)>,
}

impl Baseline {
    /// How the model stands to the coefficient, in two sentences.
    pub fn comparison(&self) -> String {
        let Self { g_mean_gain, either_recall, either_specificity, .. } = self;
        format!(
            "The model's G-mean minus the coefficient's is {g_mean_gain}. An alarm from either has recall {either_recall} and specificity {either_specificity}."
        )
    }

    pub(super) fn new(cases: &Cases, folds: &Folds, model: &OutOfFold) -> Option<Self> {
        let coefficients = cases.coefficients().filter(|_| cases.schema().has_hazard())?;
        let rank = |ratio: f64| if ratio.is_nan() { 0.0 } else { ratio.clamp(0.0, f64::MAX) };
        let ratios: Vec<f64> = coefficients.iter().map(|t| rank(t.value / t.limit)).collect();
        let scores =
            Array2::from_shape_fn((ratios.len(), 2), |(case, class)| class as f64 * ratios[case]);
        let alarms: Vec<usize> =
            coefficients.iter().map(|t| usize::from(t.verdict() == Verdict::Exceeded)).collect();
        let either = model.passes().map(|pass| Predictions {
            scores: pass.scores.clone(),
            classes: pass.classes.iter().zip(&alarms).map(|(a, b)| *a.max(b)).collect(),
        });
        let either = OutOfFold::from_passes(cases, folds.seed, either.collect());
        let alone = OutOfFold::from_passes(
            cases,
            folds.seed,
            vec![Predictions { scores, classes: alarms }],
        );
        let (roc, precision_recall) =
            curves(&Vec::from_iter(cases.classes().iter().map(|&class| class == 1)), &ratios);
        Some(Self {
            metrics: alone.estimates(),
            g_mean_gain: model.difference(&alone, Metric::GMean),
            either_recall: either.estimate(Metric::Recall),
            either_specificity: either.estimate(Metric::Specificity),
            roc,
            precision_recall,
        })
    }
}

/// Why there is no baseline, or where it has gaps.
pub(super) fn note(cases: &Cases) -> Option<String> {
    let Some(coefficients) = cases.coefficients() else { return cases.why_no_coefficients() };
    if !cases.schema().has_hazard() {
        return Some("T = P/M was not scored: it needs two classes; name the hazard's labels with --positive".into());
    }
    let unknown = coefficients.iter().filter(|t| t.verdict() == Verdict::Unknown).count();
    (unknown > 0).then(|| {
        format!("T = P/M is unknown in {unknown} of the cases, which count as raising no alarm")
    })
}
