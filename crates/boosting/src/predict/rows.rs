//! Predicting a few rows with a model of any size: each goes down several trees in step, so that
//! their loads overlap.

use ndarray::ArrayView2;

use crate::matrix::key;
use crate::{Booster, Node, Tree, Value};

/// The trees that a row goes down together: as many as registers can follow.
const ABREAST: usize = 8;

/// No value has a key this high, whatever the low half holds.
const LEAF: u64 = u64::MAX << 32;

#[derive(Clone, Debug, Default)]
pub(super) struct RowByRow {
    /// The nodes of all trees.
    forks: Vec<Fork>,
    columns: usize,
    /// The intercept and the trees of each output.
    outputs: Vec<(f64, Vec<Bundle>)>,
}

/// A node whose right child follows the left one. A leaf is its own left child.
#[derive(Clone, Copy, Debug)]
struct Fork {
    /// The [`key`] of a threshold, or [`LEAF`] with the bits of a value.
    threshold: u64,
    /// Twice the column, plus one if missing values go right.
    cell: u32,
    left: u32,
}

#[derive(Clone, Debug)]
struct Bundle {
    roots: [u32; ABREAST],
    trees: usize,
    depth: usize,
}

impl RowByRow {
    pub fn new(model: &Booster) -> Self {
        let mut compiled = Self { columns: model.columns(), ..Self::default() };
        for (output, &intercept) in model.intercepts().iter().enumerate() {
            let trees: Vec<&Tree> = model.trees_of(output).collect();
            let bundle = |trees: &[&Tree]| Bundle {
                roots: std::array::from_fn(|i| trees.get(i).map_or(0, |tree| compiled.push(tree))),
                trees: trees.len(),
                depth: trees.iter().map(|tree| tree.depth()).max().unwrap_or(0),
            };
            let bundles = trees.chunks(ABREAST).map(bundle).collect();
            compiled.outputs.push((intercept, bundles));
        }
        compiled
    }

    /// Returns the position of the tree's root.
    fn push(&mut self, tree: &Tree) -> u32 {
        let root = self.forks.len();
        for (at, (index, left)) in tree.by_level().into_iter().enumerate() {
            let (threshold, cell) = match tree.nodes()[index] {
                Node::Leaf { value, .. } => (LEAF | u64::from(value.to_bits()), 0),
                Node::Split(split) => {
                    (key(split.threshold), 2 * split.column as u32 + u32::from(!split.missing_left))
                }
            };
            self.forks.push(Fork { threshold, cell, left: (root + left.unwrap_or(at)) as u32 });
        }
        root as u32
    }

    /// The margins row after row, unless a cell is infinite.
    pub fn margins<T: Value>(&self, x: ArrayView2<'_, T>) -> Option<Vec<f64>> {
        let mut margins = Vec::with_capacity(x.nrows() * self.outputs.len());
        let mut cells = Vec::with_capacity(x.ncols());
        for row in x.outer_iter() {
            let mut finite = true;
            cells.clear();
            cells.extend((0..row.len()).map(|column| match row[column].into() {
                value if value.is_finite() => [key(value); 2],
                other => {
                    finite &= other.is_nan();
                    [f64::NEG_INFINITY, f64::INFINITY].map(key)
                }
            }));
            if !finite {
                return None;
            }
            for (intercept, bundles) in &self.outputs {
                margins.push(self.sum(*intercept, bundles, cells.as_flattened()));
            }
        }
        Some(margins)
    }

    #[allow(unsafe_code, reason = "two checks a step would take a third of the time")]
    fn sum(&self, mut sum: f64, bundles: &[Bundle], cells: &[u64]) -> f64 {
        assert_eq!(cells.len(), 2 * self.columns);
        for bundle in bundles {
            // Places beyond the last tree go down the first, to no effect.
            let mut at = bundle.roots;
            for _ in 0..bundle.depth {
                for at in &mut at {
                    // SAFETY: `push` made every root and child, and no cell moves a row off a leaf.
                    let fork = unsafe { self.forks.get_unchecked(*at as usize) };
                    // SAFETY: `Booster::new` checked that every split is on one of the columns.
                    let cell = unsafe { *cells.get_unchecked(fork.cell as usize) };
                    *at = fork.left + u32::from(cell >= fork.threshold);
                }
            }
            for leaf in at.into_iter().take(bundle.trees) {
                sum += f64::from(f32::from_bits(self.forks[leaf as usize].threshold as u32));
            }
        }
        sum
    }
}
