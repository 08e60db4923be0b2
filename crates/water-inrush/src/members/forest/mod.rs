mod grow;
mod tree;
mod view;

use fearless_simd::{Level, Simd, dispatch};
use inrush_fault_core::seed::{self, Rng};
use inrush_fault_core::{Classifier, InputError, Scaler, check, setters};
use ndarray::{Array2, ArrayView2, AsArray, Ix2};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::block::{self, Block, BlockScorer, Lanes, ROWS, VARIANTS};
use super::training::Training;
use crate::saved::{Check, checked};
use grow::{Grower, STRIP, Sample};
use tree::Tree;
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
        Ok(ForestModel(Parts { scaler: training.scaler.clone(), classes, groves }))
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
            let sample = project(training, &self.draw(training, rng), &directions);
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

fn project(training: &Training, rows: &[usize], directions: &[Direction]) -> Sample {
    let width = directions.len().div_ceil(STRIP);
    let mut strips = vec![[0.0; STRIP]; rows.len() * width];
    let mut columns = vec![[0.0; ROWS]; training.z.ncols()];
    for (strips, rows) in strips.chunks_mut(ROWS * width).zip(rows.chunks(ROWS)) {
        for (lane, &row) in rows.iter().enumerate() {
            columns
                .iter_mut()
                .zip(training.z.row(row))
                .for_each(|(lanes, &z)| lanes[lane] = z as f32);
        }
        for (place, direction) in directions.iter().enumerate() {
            let mut sum = [0.0; ROWS];
            for &(column, weight) in direction {
                block::add_scaled(&mut sum, weight, &columns[column]);
            }
            for (strips, value) in strips.chunks_exact_mut(width).zip(sum) {
                strips[place / STRIP][place % STRIP] = value;
            }
        }
    }
    Sample { strips, columns: directions.len(), counts: training.counts(rows) }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Grove {
    directions: Vec<Direction>,
    trees: Vec<Tree>,
}

/// A fitted [`Forest`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForestModel(#[serde(deserialize_with = "checked")] Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts {
    scaler: Scaler,
    classes: usize,
    groves: Vec<Grove>,
}

impl Check for Parts {
    fn check(&self) -> Result<(), InputError> {
        let is_sound = |Grove { directions, trees }: &Grove| {
            directions.iter().flatten().all(|&(column, _)| column < self.scaler.columns())
                && !trees.is_empty()
                && trees.iter().all(|tree| tree.is_sound(directions.len(), self.classes))
        };
        let sound = (2..=MAX_CLASSES).contains(&self.classes)
            && !self.groves.is_empty()
            && self.groves.iter().all(is_sound);
        check::saved(sound, "a tree's nodes, columns or leaves do not fit together")
    }
}

impl Parts {
    /// The summed leaves of each class, for each of the at most `N` variants of `z`.
    #[inline(always)]
    fn sums<S: Simd, const N: usize>(&self, simd: S, z: &Block) -> Vec<Lanes> {
        let mut sums = vec![[0.0; ROWS]; z.variants * self.classes];
        let (mut projected, mut walk) = (z.with(Vec::new()), tree::Walk::<N>::new(self.classes));
        for grove in &self.groves {
            projected.columns.clear();
            for direction in &grove.directions {
                projected.columns.push(z.weighted_sum(direction.iter().copied()));
            }
            for tree in &grove.trees {
                walk.add_scores(simd, tree, &projected, &mut sums);
            }
        }
        sums
    }
}

impl BlockScorer for ForestModel {
    fn block_scores(&self, block: &Block<f64>) -> Result<Array2<f64>, InputError> {
        let z = block.standardise(&self.0.scaler, |z| z as f32)?;
        let sums = match z.variants {
            1 => dispatch!(Level::new(), simd => self.0.sums::<_, 1>(simd, &z)),
            _ => dispatch!(Level::new(), simd => self.0.sums::<_, VARIANTS>(simd, &z)),
        };
        Ok(block::normalise(z.gather(&sums, self.0.classes)))
    }
}

impl Classifier for ForestModel {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        check::columns(x.ncols(), self.0.scaler.columns())?;
        block::map_rows(x, self.0.classes, |block| self.block_scores(block))
    }
}
