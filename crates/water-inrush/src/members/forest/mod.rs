mod grow;
mod model;
mod tree;
mod view;

use fearless_simd::{Level, dispatch};
use inrush_fault_core::seed::{self, Rng};
use inrush_fault_core::{InputError, check, setters};
use ndarray::{AsArray, Ix2};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::block::{Block, ROWS};
use super::training::Training;
use grow::{Grower, STRIP, Sample};
pub use model::ForestModel;
use model::Grove;
use view::Direction;
pub use view::View;

/// The trees that share one set of directions.
const GROVE: usize = 4;
const MAX_CLASSES: usize = 256;

/// How a column's threshold is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cut {
    /// At random, as in extremely randomised trees.
    Random,
    /// For the lowest Gini impurity.
    Best,
}

/// The rows that each tree sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sampling {
    /// As many rows of each class as the smallest has, without replacement.
    Balanced {
        /// The most rows of one class, which bounds a tree's size.
        max_class_rows: usize,
    },
    /// As many rows as there are, with replacement and whatever their class.
    Bootstrap,
}

/// A forest of classification trees. The default is extremely randomised trees on balanced samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    /// The number of trees.
    pub trees: usize,
    /// The most rows that all trees see together. Large samples then get fewer trees, down to a
    /// quarter of `trees`.
    pub row_budget: Option<usize>,
    /// The share of the directions tried at each node; with `None`, the square root of their number.
    pub column_share: Option<f64>,
    /// The fewest rows in a node that is split.
    pub min_split: usize,
    /// How thresholds are chosen.
    pub cut: Cut,
    /// The rows that each tree sees.
    pub sampling: Sampling,
    /// The directions along which trees split.
    pub view: View,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Forest {
    fn default() -> Self {
        Self {
            trees: 100,
            row_budget: None,
            column_share: Some(0.5),
            min_split: 2,
            cut: Cut::Random,
            sampling: Sampling::Balanced { max_class_rows: 2048 },
            view: View::Plain,
            seed: seed::DEFAULT,
        }
    }
}

impl Forest {
    /// Breiman's random forest, which does not balance the classes.
    pub fn random() -> Self {
        Self {
            column_share: None,
            cut: Cut::Best,
            sampling: Sampling::Bootstrap,
            ..Self::default()
        }
    }

    setters!(trees: usize, row_budget: Option<usize>, column_share: Option<f64>, min_split: usize, cut: Cut, sampling: Sampling, view: View, seed: u64);

    /// Grows the trees, on all threads.
    pub fn fit<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
    ) -> Result<ForestModel, InputError> {
        self.fit_to(&Training::new(x.into(), classes.into())?)
    }

    pub(crate) fn fit_to(&self, training: &Training) -> Result<ForestModel, InputError> {
        self.check()?;
        let classes = training.members.len();
        check::count("the number of classes", classes, 2, MAX_CLASSES)?;
        let trees = self.affordable_trees(training);
        let groves = (0..trees.div_ceil(GROVE))
            .into_par_iter()
            .map(|grove| self.grove(training, grove, GROVE.min(trees - grove * GROVE)))
            .collect();
        Ok(ForestModel::new(training.scaler.clone(), classes, groves))
    }

    fn check(&self) -> Result<(), InputError> {
        check::count("trees", self.trees, 1, 100_000)?;
        check::count("min_split", self.min_split, 2, 1 << 30)?;
        self.column_share.map_or(Ok(()), |share| check::fraction("column_share", share))?;
        if let Sampling::Balanced { max_class_rows } = self.sampling {
            check::count("max_class_rows", max_class_rows, 1, 1 << 24)?;
        }
        match self.view {
            View::Plain => Ok(()),
            View::Rotated(group) => check::count("the rotated group", group, 1, 256),
            View::Fisher(penalty) => check::positive("the Fisher penalty", penalty),
        }
    }

    fn affordable_trees(&self, training: &Training) -> usize {
        let rows = self.draw(training, &mut seed::stream(self.seed, 0)).len();
        let within = |budget: usize| (budget / rows).clamp(self.trees.div_ceil(4), self.trees);
        self.row_budget.map_or(self.trees, within)
    }

    fn grove(&self, training: &Training, grove: usize, trees: usize) -> Grove {
        let rng = &mut seed::stream(self.seed, grove as u64);
        let directions = self.view.directions(training, &self.draw(training, rng), rng);
        let count = directions.len() as f64;
        let tries = (self.column_share.map_or(count.sqrt(), |share| share * count) as usize).max(1);
        let tree = |_| {
            let rows = self.draw(training, rng);
            let sample = dispatch!(Level::new(), _ => project(training, &rows, &directions));
            dispatch!(Level::new(), _ => Grower::new(&sample).grow(self.cut, tries, self.min_split, rng))
        };
        let trees = (0..trees).map(tree).collect();
        Grove { directions, trees }
    }

    /// The rows of one tree, in order of class.
    fn draw(&self, training: &Training, rng: &mut Rng) -> Vec<usize> {
        match self.sampling {
            Sampling::Balanced { max_class_rows } => {
                let size = training.smallest_class().min(max_class_rows);
                training.draw(|_| size, rng)
            }
            Sampling::Bootstrap => {
                let all = training.rows();
                let mut rows =
                    Vec::from_iter(all.iter().map(|_| all[rng.random_range(0..all.len())]));
                rows.sort_by_key(|&row| training.classes[row]);
                rows
            }
        }
    }
}

#[inline(always)]
fn project(training: &Training, rows: &[usize], directions: &[Direction]) -> Sample {
    let width = directions.len().div_ceil(STRIP);
    let mut strips = vec![[0.0; STRIP]; rows.len() * width];
    for (strips, rows) in strips.chunks_mut(ROWS * width).zip(rows.chunks(ROWS)) {
        let z = Block::new(training.z.view(), rows.iter().copied(), |z| z as f32);
        for (place, direction) in directions.iter().enumerate() {
            let sum = z.weighted_sum(direction.iter().copied());
            for (strips, &value) in strips.chunks_exact_mut(width).zip(&sum.base) {
                strips[place / STRIP][place % STRIP] = value;
            }
        }
    }
    Sample { strips, columns: directions.len(), counts: training.counts(rows) }
}
