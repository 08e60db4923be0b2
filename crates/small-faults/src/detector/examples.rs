//! What the trees learn from.

use boosting::{Booster, BoosterBuilder, Dataset, Loss};
use inrush_fault_core::Progress;
use ndarray::{Array2, ArrayView2, Axis};

use super::cascade::{Leads, Seam};
use super::truth::{self, Truth};
use crate::Error;

/// Rows of features, each with a target and a weight.
#[derive(Default)]
pub struct Examples {
    cells: Vec<f32>,
    targets: Vec<f32>,
    weights: Vec<f32>,
}

impl Examples {
    pub fn new(rows: Array2<f32>, targets_and_weights: impl Iterator<Item = (f32, f32)>) -> Self {
        let (targets, weights) = targets_and_weights.unzip();
        Self { cells: rows.into_iter().collect(), targets, weights }
    }

    pub fn append(&mut self, other: &Self) {
        self.cells.extend(&other.cells);
        self.targets.extend(&other.targets);
        self.weights.extend(&other.weights);
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub fn dataset(&self) -> Result<Dataset<'_>, Error> {
        let shape = (self.targets.len(), self.cells.len() / self.targets.len().max(1));
        let rows =
            ArrayView2::from_shape(shape, &self.cells).expect("every row has the same features");
        Ok(Dataset::new(rows, &self.targets)?.weights(&self.weights)?)
    }

    pub fn fit(&self, trees: &BoosterBuilder, progress: Progress<'_>) -> Result<Booster, Error> {
        Ok(trees.training(&self.dataset()?).fit_with_progress(progress)?)
    }
}

/// The examples for presence and for throw.
pub fn point_examples(seam: &Seam, leads: &Leads, truths: &[Truth]) -> [Examples; 2] {
    let (rows, log_throws) = seam.describe(&leads.curves, leads);
    let errors = truth::matches(&leads.curves, truths).into_iter().zip(log_throws);
    let errors: Vec<_> =
        errors.map(|(truth, log_throw)| Some(truth?.log_throw - log_throw)).collect();
    // Neighbours on a curve are nearly the same example, so a share of them teaches as much.
    let stride = if seam.maps.line.is_some() { 1 } else { 3 };
    let examples = |target: fn(Option<f32>) -> Option<f32>| {
        let known = (0..errors.len()).filter_map(|point| Some((point, target(errors[point])?)));
        let (points, targets): (Vec<_>, Vec<_>) = known.step_by(stride).unzip();
        Examples::new(
            rows.select(Axis(0), &points),
            targets.into_iter().map(|target| (target, 1.0)),
        )
    };
    [examples(|error| Some(error.is_some().into())), examples(|error| error)]
}

/// Nearly the absolute error, so that throws misread by a whole cycle do not bias the rest.
pub struct Robust;

impl Robust {
    const SCALE: f64 = 0.15;
}

impl Loss for Robust {
    fn value(&self, margins: &[f64], target: f64) -> f64 {
        Self::SCALE * (margins[0] - target).hypot(Self::SCALE)
    }

    fn derivatives(&self, margins: &[f64], target: f64, _: usize) -> (f64, f64) {
        let weight = Self::SCALE / (margins[0] - target).hypot(Self::SCALE);
        (weight * (margins[0] - target), weight)
    }
}
