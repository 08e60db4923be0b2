use inrush_fault_core::{Classifier, InputError, Progress};
use inrush_fault_io::Table;
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use serde::Serialize;

use super::{Fitted, InrushModel, Novelty, Parts, SimilarCase};
use crate::Error;
use crate::coefficient::{Coefficient, Rule, Verdict};
use crate::members::block::{Block, BlockScorer, ROWS, VARIANTS};

/// The most factors listed in each direction.
const LISTED: usize = 3;

/// Smaller changes of a score are not listed.
const LEAST_EFFECT: f64 = 0.0005;

/// What one factor does to a row's score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Effect {
    /// The factor's name.
    pub factor: String,
    /// The score, minus what it would be if this factor alone were typical of the past cases.
    /// This describes the model, and is no proof of a cause.
    pub change: f64,
}

/// Everything that the model can say about one row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    /// The hazard's score or, with more than two classes, the predicted class's. See [`InrushModel::SCORE_MEANING`].
    pub score: f64,
    /// The score of each class.
    pub scores: Vec<f64>,
    /// The class that the model predicts. It takes no account of the coefficient's limit; `alarm` does.
    pub class: usize,
    /// The coefficient T = P/M, if the table has P and M.
    pub coefficient: Option<Coefficient>,
    /// Whether the model predicts the hazard or the coefficient exceeds its limit. `false` does not mean safe,
    /// nor that the limit is kept: see [`verdict`](Self::verdict).
    pub alarm: bool,
    /// The factors that raise `score` most, strongest first.
    pub pushed_up: Vec<Effect>,
    /// The factors that lower it most, strongest first.
    pub pushed_down: Vec<Effect>,
    /// The most similar real past cases, nearest first.
    pub similar: Vec<SimilarCase>,
    /// How the row lies outside what the model has seen, if it does.
    pub novelties: Vec<Novelty>,
    /// The factors that are missing, and were taken to be typical.
    pub missing: Vec<String>,
}

impl Assessment {
    /// What the coefficient says.
    pub fn verdict(&self) -> Verdict {
        self.coefficient.as_ref().map_or(Verdict::Unknown, Coefficient::verdict)
    }
}

impl InrushModel {
    /// Scores and explains each row of `table`, whose columns are matched by name.
    pub fn assess(&self, table: &Table) -> Result<Vec<Assessment>, Error> {
        self.assess_with_progress(table, &self.schema().rule, Progress::NONE)
    }

    /// [`assess`](Self::assess) under any `rule` for the coefficient, reporting each batch of rows.
    pub fn assess_with_progress(
        &self,
        table: &Table,
        rule: &Rule,
        progress: Progress<'_>,
    ) -> Result<Vec<Assessment>, Error> {
        let values = self.values(table)?;
        let coefficients = rule.apply(table)?;
        let predictions = self.predict(&values)?;
        let has_hazard = self.schema().has_hazard();
        let explained: Vec<usize> =
            predictions.classes.iter().map(|&class| if has_hazard { 1 } else { class }).collect();
        let (effects, compared) = rayon::join(
            || self.effects(values.view(), &explained, progress),
            || self.0.experience.compare(self.factors(), &self.0.encoder, values.view()),
        );

        let assessments = effects?.into_iter().zip(compared?).enumerate().map(
            |(row, ([pushed_up, pushed_down], (similar, novelties)))| {
                let (class, coefficient) =
                    (predictions.classes[row], coefficients.as_ref().map(|all| all[row]));
                let missing =
                    self.factors().iter().zip(values.row(row)).filter(|(_, value)| value.is_nan());
                Assessment {
                    score: predictions.scores[[row, explained[row]]],
                    scores: predictions.scores.row(row).to_vec(),
                    class,
                    coefficient,
                    alarm: (has_hazard && class == 1)
                        || coefficient.is_some_and(|t| t.verdict() == Verdict::Exceeded),
                    pushed_up,
                    pushed_down,
                    similar,
                    novelties,
                    missing: missing.map(|(factor, _)| factor.name.clone()).collect(),
                }
            },
        );
        Ok(assessments.collect())
    }

    /// For each row, the factors that raise and that lower its score for its class in `classes`.
    fn effects(
        &self,
        values: ArrayView2<'_, f64>,
        classes: &[usize],
        progress: Progress<'_>,
    ) -> Result<Vec<[Vec<Effect>; 2]>, Error> {
        let finished = progress.counter("explaining", classes.len().div_ceil(ROWS));
        let factors = Vec::from_iter(0..values.ncols());
        let explain = |(values, classes): (ArrayView2<'_, f64>, &[usize])| {
            let changes = factors
                .par_chunks(VARIANTS - 1)
                .map(|factors| self.0.changes(values, classes, factors));
            let changes = changes.collect::<Result<Vec<_>, _>>()?;
            finished()?;
            let of_row = |row: usize| {
                let changes =
                    Vec::from_iter(changes.iter().flat_map(|some| some.row(row)).copied());
                [1.0, -1.0].map(|sign| self.strongest(&changes, sign))
            };
            Ok((0..classes.len()).map(of_row).collect())
        };
        let batches =
            values.axis_chunks_iter(Axis(0), ROWS).into_par_iter().zip(classes.par_chunks(ROWS));
        Ok(batches.map(explain).collect::<Result<Vec<Vec<_>>, Error>>()?.concat())
    }

    fn strongest(&self, changes: &[f64], sign: f64) -> Vec<Effect> {
        let mut places: Vec<usize> =
            (0..changes.len()).filter(|&place| sign * changes[place] >= LEAST_EFFECT).collect();
        places.sort_by(|&a, &b| changes[b].abs().total_cmp(&changes[a].abs()));
        let effect = |place: usize| Effect {
            factor: self.factors()[place].name.clone(),
            change: changes[place],
        };
        places.into_iter().take(LISTED).map(effect).collect()
    }
}

impl Parts {
    /// For each row of a block and each of `factors`, the score of the row's class, minus what it
    /// would be if that factor were missing and so typical.
    fn changes(
        &self,
        values: ArrayView2<'_, f64>,
        classes: &[usize],
        factors: &[usize],
    ) -> Result<Array2<f64>, InputError> {
        let mut block = Block::new(self.encoder.encode(values)?.view(), 0..values.nrows(), |x| x);
        for &factor in factors {
            let mut varied = values.to_owned();
            varied.column_mut(factor).fill(f64::NAN);
            block.vary(self.encoder.encode(&varied)?.view());
        }
        let scores = match &self.fitted {
            Fitted::Ensemble(model) => model.block_scores(&block),
            Fitted::Paper(model) => model.scores(block.to_rows().view()),
        }?;
        let score = |row: usize, variant: usize| scores[[variant * block.rows + row, classes[row]]];
        let change = |(row, factor)| score(row, 0) - score(row, factor + 1);
        Ok(Array2::from_shape_fn((block.rows, factors.len()), change))
    }
}
