//! The two stages: a network reads the maps, and trees judge the curves that it draws.

use boosting::{Booster, Objective};
use inrush_fault_core::{InputError, Progress, check};
use inrush_fault_seismic::{Horizon, Survey, dominant_frequency_hz};
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::candidates;
use super::curves::{self, Curve};
use super::fabric::Fabric;
use super::features::{self, Profile};
use super::inputs::{Background, Input, Slopes};
use super::maps::{Maps, Spot, bin_within, channel};
use super::network::Network;
use super::scan::{self, Reading};
use super::view::View;
use crate::Error;

/// The curves whose features are held at one time by one thread.
const BATCH: usize = 64;

/// A survey's maps, and what the network sees of them.
pub struct Seam {
    pub maps: Maps,
    pub background: Background,
    pub inputs: Array2<Input>,
}

/// The possible faults of a seam.
pub struct Leads {
    /// Those through the strongest elements come first.
    pub curves: Vec<Curve>,
    pub readings: Array2<Reading>,
    pub fabric: Fabric,
}

/// Both stages, for cubes or for lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cascade {
    pub network: Network,
    /// The chance that a point is on a fault.
    pub presence: Booster,
    /// The logarithm of its throw, less the network's.
    pub throw: Booster,
    /// The least score of a fault.
    pub threshold: f64,
}

/// What the trees say of each point of a curve.
#[derive(Clone)]
pub struct Verdict {
    pub scores: Vec<f64>,
    /// Of throws in periods.
    pub log_throws: Vec<f64>,
}

impl Seam {
    /// `bin_m` is the size of a bin, if known.
    pub fn measure(
        survey: &Survey,
        horizon: &Horizon,
        bin_m: Option<[f64; 2]>,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let period_ms = 1000.0 / dominant_frequency_hz(survey, horizon)?;
        let maps = Maps::measure(survey, horizon, period_ms, progress)?;
        let slopes = Slopes::new(&maps);
        let background = slopes.background(&maps, bin_m.map(|[row, column]| (row * column).sqrt()));
        Ok(Self { inputs: slopes.inputs(&maps, &background), maps, background })
    }

    /// A patch of a survey, seen against the whole survey's `background`.
    pub fn patch(maps: Maps, background: Background) -> Self {
        Self { inputs: Slopes::new(&maps).inputs(&maps, &background), maps, background }
    }

    /// The unit of the network's throws, in periods.
    pub fn throw_unit(&self) -> f64 {
        self.background.noise[channel::SEAM].into()
    }

    /// On a line every element is a lead of one point.
    pub fn leads(&self, network: &Network, progress: Progress<'_>) -> Result<Leads, Error> {
        let readings = scan::scan(network, &self.inputs, &View::all(self.maps.line), progress)?;
        let mut elements = candidates::find(&self.maps, &readings);
        elements.sort_by(|a, b| b.1.total_cmp(&a.1));
        if self.maps.line.is_some() {
            let alone = |(element, score)| Curve::new(vec![element], vec![score]);
            let curves = elements.into_iter().map(alone).collect();
            return Ok(Leads { curves, readings, fabric: Fabric::new(0) });
        }
        let curves = curves::trace(&self.maps, &elements);
        Ok(Leads { fabric: Fabric::new(readings.len()).with(&curves), curves, readings })
    }

    /// For each point of `curves`, which are some of `leads`: a row of features, and the network's throw.
    pub fn describe(&self, curves: &[Curve], leads: &Leads) -> (Array2<f32>, Vec<f32>) {
        let (mut cells, mut log_throws) = (Vec::new(), Vec::new());
        for curve in curves {
            let profile = Profile::new(self, leads, curve);
            for point in 0..curve.path.len() {
                profile.describe(point, &mut cells);
                log_throws.push(profile.log_throw(point, 2));
            }
        }
        let rows = Array2::from_shape_vec((log_throws.len(), features::COUNT), cells)
            .expect("every row has the same features");
        (rows.mapv_into(|cell| if cell.is_finite() { cell } else { f32::NAN }), log_throws)
    }
}

impl Leads {
    /// The reading of the bin nearest to `at`, even if that is off the grid.
    pub fn reading(&self, at: Spot) -> Reading {
        self.readings[bin_within(at, self.readings.dim())]
    }
}

impl Cascade {
    pub fn verdicts(
        &self,
        seam: &Seam,
        leads: &Leads,
        progress: Progress<'_>,
    ) -> Result<Vec<Verdict>, Error> {
        let done = progress.counter("judging", leads.curves.len().div_ceil(BATCH));
        let batches = leads.curves.par_chunks(BATCH).map(|curves| {
            let (rows, log_throws) = seam.describe(curves, leads);
            let mut scores = self.presence.predict(&rows)?.into_iter();
            let corrections = self.throw.predict(&rows)?.into_iter().zip(log_throws);
            let mut log_throws =
                corrections.map(|(more, own)| more + f64::from(own) + seam.throw_unit().ln());
            done()?;
            let verdict = |curve: &Curve| Verdict {
                scores: scores.by_ref().take(curve.path.len()).collect(),
                log_throws: log_throws.by_ref().take(curve.path.len()).collect(),
            };
            Ok(curves.iter().map(verdict).collect())
        });
        Ok(batches.collect::<Result<Vec<Vec<_>>, Error>>()?.concat())
    }

    pub fn check(&self, lines: bool) -> Result<(), InputError> {
        let fits = |trees: &Booster, objective| {
            trees.objective() == objective && trees.columns() == features::COUNT
        };
        check::saved(
            fits(&self.presence, Objective::Logistic) && fits(&self.throw, Objective::SquaredError),
            "its trees were made for other features",
        )?;
        check::saved(
            self.network.plan().lines == lines,
            "its networks for cubes and lines are mixed up",
        )?;
        check::saved(self.threshold > 0.0 && self.threshold <= 1.0, "its threshold is out of range")
    }
}
