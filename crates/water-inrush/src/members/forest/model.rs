use fearless_simd::{Level, Simd, dispatch};
use inrush_fault_core::{Classifier, InputError, Scaler, check};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::MAX_CLASSES;
use super::tree::{Tree, Walk};
use super::view::Direction;
use crate::members::block::{self, Block, BlockScorer, Lanes, ROWS, VARIANTS};
use crate::saved::{Check, checked};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Grove {
    pub directions: Vec<Direction>,
    pub trees: Vec<Tree>,
}

/// A fitted [`Forest`](super::Forest).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForestModel(#[serde(deserialize_with = "checked")] Parts);

impl ForestModel {
    pub(super) fn new(scaler: Scaler, classes: usize, groves: Vec<Grove>) -> Self {
        Self(Parts { scaler, classes, groves })
    }
}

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
        let (mut projected, mut walk) = (z.with(Vec::new()), Walk::<N>::new(self.classes));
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
        let classes = self.0.classes;
        Ok(block::normalise(z.gather(classes, |variant, class| &sums[variant * classes + class])))
    }
}

impl Classifier for ForestModel {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        block::map_rows(x, |block| self.block_scores(block))
    }
}
