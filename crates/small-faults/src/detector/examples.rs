use boosting::{Booster, BoosterBuilder, Dataset};
use inrush_fault_core::Progress;
use ndarray::{Array2, ArrayView2};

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
