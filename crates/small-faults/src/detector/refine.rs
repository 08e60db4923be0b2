//! Adapts a detector to a mine's own labels, and scores that on blocks which it did not learn from.

use std::collections::BTreeMap;

use boosting::Booster;
use inrush_fault_core::{Progress, check, seed};
use ndarray::{Array2, Axis};
use rand::seq::SliceRandom;

use super::candidates::Element;
use super::cascade::{Leads, Seam, Verdict};
use super::examples::Examples;
use super::maps::{Spot, bin_within, spot};
use super::truth::NEAR;
use super::{FaultDetector, Model, draw};
use crate::{Agreement, DetectOptions, Detection, Error, LabelledSurvey};

const FOLDS: usize = 4;
/// The side of a block, in bins.
const BLOCK: usize = 40;
/// Points this near a held-out block, in bins, are not learnt from either.
const BUFFER: f32 = 8.0;
/// The weight with which a point of unknown truth holds on to its old score.
const ANCHOR: f32 = 0.1;

/// The outcome of [`FaultDetector::refine`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refinement {
    /// The detector refined on all the labels or, if that is not [better](Self::is_better), the original.
    pub detector: FaultDetector,
    /// The original's picks against the labels.
    pub before: Agreement,
    /// The same with each block scored by a detector refined on other blocks only.
    pub after: Agreement,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl Refinement {
    /// Whether refining raised F1 on the held-out blocks.
    pub fn is_better(&self) -> bool {
        self.after.f1() > self.before.f1()
    }
}

/// A survey with the points of its leads, one after another.
struct Study<'a> {
    data: LabelledSurvey<'a>,
    seam: Seam,
    leads: Leads,
    verdicts: Vec<Verdict>,
    points: Vec<Spot>,
    rows: Array2<f32>,
    targets_and_weights: Vec<(f32, f32)>,
    folds: BTreeMap<(usize, usize), usize>,
}

impl FaultDetector {
    /// Adds trees that fit the last stage to known faults.
    ///
    /// Only inspected bins count as free of faults. Elsewhere the detector is held near its old
    /// scores, so that partial labels cannot teach it to overlook the faults that they leave out.
    pub fn refine(
        &self,
        surveys: &[LabelledSurvey<'_>],
        seed: u64,
        progress: Progress<'_>,
    ) -> Result<Refinement, Error> {
        check::count("surveys", surveys.len(), 1, 1000)?;
        surveys.iter().try_for_each(LabelledSurvey::check)?;
        if surveys.iter().all(|data| data.labels.bins().is_empty()) {
            return Err(Error::Unsuitable("the labels hold no fault; give at least one".into()));
        }
        let mut studies = surveys
            .iter()
            .map(|&data| Study::new(&self.0, data, progress))
            .collect::<Result<Vec<_>, _>>()?;
        let labelled_blocks = deal_blocks(&mut studies, seed);
        let mut held_out: Vec<_> = studies.iter().map(|study| study.verdicts.clone()).collect();
        for fold in 0..FOLDS {
            progress.report("scoring held-out blocks", fold, FOLDS)?;
            let model = refined(&self.0, &studies, Some(fold), seed)?;
            for (study, verdicts) in
                studies.iter().zip(&mut held_out).filter(|(study, _)| !study.points.is_empty())
            {
                let scores = study
                    .points
                    .iter()
                    .zip(model.cascade(&study.seam).presence.predict(&study.rows)?);
                let slots = verdicts.iter_mut().flat_map(|verdict| &mut verdict.scores);
                slots
                    .zip(scores)
                    .filter(|(_, (at, _))| study.fold(**at) == Some(fold))
                    .for_each(|(slot, (_, score))| *slot = score);
            }
        }
        let mut refinement = Refinement {
            detector: self.clone(),
            before: Agreement::default(),
            after: Agreement::default(),
            notes: Vec::new(),
        };
        for (study, verdicts) in studies.iter().zip(&held_out) {
            refinement.before += study.agreement(&self.0, &study.verdicts)?;
            refinement.after += study.agreement(&self.0, verdicts)?;
        }
        if refinement.is_better() {
            refinement.detector = Self(refined(&self.0, &studies, None, seed)?.into());
        }
        let cautions = [
            (
                surveys.iter().any(|data| data.inspected.is_none()),
                "where no ground is declared as inspected, false picks cannot be counted or learnt from, and precision reads too high",
            ),
            (
                labelled_blocks < FOLDS,
                "the labels lie in fewer than four blocks, so the held-out scores say little",
            ),
            (
                !refinement.is_better(),
                "refining did not raise F1 on held-out blocks, so the detector is left as it was",
            ),
        ];
        refinement.notes.extend(
            cautions.into_iter().filter(|caution| caution.0).map(|caution| caution.1.to_string()),
        );
        Ok(refinement)
    }
}

/// Deals the blocks to the folds, those with labels first. Returns how many have labels.
fn deal_blocks(studies: &mut [Study<'_>], seed: u64) -> usize {
    let mut blocks = BTreeMap::new();
    for (index, study) in studies.iter().enumerate() {
        let (rows, columns) = study.seam.maps.bins.dim();
        blocks.extend(
            ndarray::indices((rows.div_ceil(BLOCK), columns.div_ceil(BLOCK)))
                .into_iter()
                .map(|block| ((index, block), false)),
        );
        blocks.extend(
            study
                .data
                .labels
                .bins()
                .iter()
                .map(|bin| ((index, (bin.row / BLOCK, bin.column / BLOCK)), true)),
        );
    }
    let mut blocks: Vec<_> = blocks.into_iter().collect();
    blocks.shuffle(&mut seed::stream(seed, 0));
    blocks.sort_by_key(|&(_, labelled)| !labelled);
    for (turn, &((index, block), _)) in blocks.iter().enumerate() {
        studies[index].folds.insert(block, turn % FOLDS);
    }
    blocks.iter().filter(|(_, labelled)| *labelled).count()
}

/// `model` with trees fitted to the points that are clear of the fold `held_out`.
fn refined(
    model: &Model,
    studies: &[Study<'_>],
    held_out: Option<usize>,
    seed: u64,
) -> Result<Model, Error> {
    let trees = Booster::builder()
        .rounds(60)
        .learning_rate(0.08)
        .max_depth(3)
        .lambda(4.0)
        .min_child_weight(0.0);
    let trees = trees.column_sample(0.3).row_sample(0.7).seed(seed);
    let mut model = model.clone();
    for (cascade, is_line) in [(&mut model.cube, false), (&mut model.line, true)] {
        let mut examples = Examples::default();
        for study in studies.iter().filter(|study| study.seam.maps.line.is_some() == is_line) {
            let corners = [
                Spot::new(1.0, 1.0),
                Spot::new(1.0, -1.0),
                Spot::new(-1.0, 1.0),
                Spot::new(-1.0, -1.0),
            ];
            let is_clear = |at: Spot| {
                held_out.is_none()
                    || corners.iter().all(|corner| study.fold(at + BUFFER * corner) != held_out)
            };
            let chosen: Vec<_> =
                (0..study.points.len()).filter(|&point| is_clear(study.points[point])).collect();
            examples.append(&Examples::new(
                study.rows.select(Axis(0), &chosen),
                chosen.iter().map(|&point| study.targets_and_weights[point]),
            ));
        }
        if !examples.is_empty() {
            cascade.presence =
                trees.training(&examples.dataset()?).continuing(&cascade.presence).fit()?;
        }
    }
    Ok(model)
}

impl<'a> Study<'a> {
    fn new(model: &Model, data: LabelledSurvey<'a>, progress: Progress<'_>) -> Result<Self, Error> {
        let seam = Seam::measure(data.survey, data.horizon, data.survey.grid().bin_m(), progress)?;
        let leads = seam.leads(&model.cascade(&seam).network, progress)?;
        let verdicts = model.cascade(&seam).verdicts(&seam, &leads, progress)?;
        let points: Vec<_> =
            leads.curves.iter().flat_map(|curve| &curve.path).map(|point| point.at).collect();
        let (maps, mut unclaimed) = (&seam.maps, data.labels.mask(seam.maps.bins.dim()));
        let mut targets_and_weights = Vec::new();
        for (curve, verdict) in leads.curves.iter().zip(&verdicts) {
            let labelled = |point: &Element| {
                let near = maps.around(point.at, 3).filter(|&bin| unclaimed[bin]);
                near.filter(|&bin| point.distance(spot(bin)) <= NEAR).collect::<Vec<_>>()
            };
            let found: Vec<_> = curve.path.iter().map(labelled).collect();
            for ((point, found), &score) in curve.path.iter().zip(&found).zip(&verdict.scores) {
                let inspected = data.inspected.zip(maps.nearest(point.at));
                targets_and_weights.push(match found.is_empty() {
                    false => (1.0, 1.0),
                    true if inspected.is_some_and(|(inspected, bin)| inspected[bin]) => (0.0, 1.0),
                    true => (score as f32, ANCHOR),
                });
            }
            // A weaker curve beside this one would only draw the same fault twice.
            found.into_iter().flatten().for_each(|bin| unclaimed[bin] = false);
        }
        let (rows, _) = seam.describe(&leads.curves, &leads);
        Ok(Self {
            data,
            seam,
            leads,
            verdicts,
            points,
            rows,
            targets_and_weights,
            folds: BTreeMap::new(),
        })
    }

    /// The fold of the block at `at`, or of the nearest block if that is off the grid.
    fn fold(&self, at: Spot) -> Option<usize> {
        let (row, column) = bin_within(at, self.seam.maps.bins.dim());
        self.folds.get(&(row / BLOCK, column / BLOCK)).copied()
    }

    fn agreement(&self, model: &Model, verdicts: &[Verdict]) -> Result<Agreement, Error> {
        let (maps, LabelledSurvey { survey, horizon, labels, inspected }) =
            (&self.seam.maps, self.data);
        let courses =
            draw::courses(maps, &self.leads, verdicts, model.cascade(&self.seam).threshold);
        let scores = draw::score_map(maps, &self.leads, verdicts);
        let detection = Detection::new(
            super::METHOD,
            survey,
            horizon,
            scores,
            courses,
            &DetectOptions::default(),
        )?;
        Ok(Agreement::within(&detection, labels, |row, column| {
            inspected.is_some_and(|inspected| inspected[(row, column)])
        }))
    }
}
