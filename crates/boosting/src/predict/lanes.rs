//! Predicting a few rows with a model of the usual size: a row is put into bins once, and walks
//! down many trees at a time.

use fearless_simd::{Level, dispatch};
use ndarray::ArrayView2;

use super::walk::{Forks, LANES, MAX_DEPTH, leaves};
use crate::bins::{Plane, Ruler};
use crate::matrix::any_infinite;
use crate::router::Test;
use crate::{Booster, Node, Tree, Value};

/// A byte holds a plane and one bit more.
const MAX_PLANES: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct TreesInLanes {
    /// The column of each plane.
    columns: Vec<usize>,
    rulers: Vec<Ruler>,
    /// The intercept and the trees of each output.
    outputs: Vec<(f64, Vec<Grove>)>,
}

/// Up to [`LANES`] trees, filled out to one depth. Every row goes right below a true leaf.
#[derive(Clone, Debug)]
struct Grove {
    depth: usize,
    /// The nodes level by level, in the order that [`leaves`] takes.
    forks: Vec<Forks>,
    /// The leaves of one tree after another.
    values: Vec<f32>,
}

impl TreesInLanes {
    /// `None` if the model is too deep or too wide, or needs double precision.
    pub fn new(model: &Booster) -> Option<Self> {
        let planes = Plane::of_trees(model.trees());
        if planes.len() > MAX_PLANES || model.trees().iter().any(|tree| tree.depth() > MAX_DEPTH) {
            return None;
        }
        let columns = planes.iter().map(|plane| plane.column).collect();
        let rulers = planes.iter().map(Ruler::new).collect::<Option<_>>()?;
        let of_output = |(output, &intercept): (usize, &f64)| {
            let trees: Vec<&Tree> = model.trees_of(output).collect();
            (intercept, trees.chunks(LANES).map(|trees| Grove::new(trees, &planes)).collect())
        };
        let outputs = model.intercepts().iter().enumerate().map(of_output).collect();
        Some(Self { columns, rulers, outputs })
    }

    /// The margins row after row, unless a cell is infinite.
    pub fn margins<T: Value>(&self, x: ArrayView2<'_, T>) -> Option<Vec<f64>> {
        dispatch!(Level::new(), simd => {
            let mut margins = Vec::with_capacity(x.nrows() * self.outputs.len());
            let mut codes = [0; MAX_PLANES];
            for row in x.outer_iter() {
                if any_infinite(row) {
                    return None;
                }
                for ((code, ruler), &column) in codes.iter_mut().zip(&self.rulers).zip(&self.columns) {
                    *code = ruler.code(simd, row[column].single());
                }
                let codes = &codes[..self.rulers.len().max(1).next_multiple_of(LANES)];
                for (intercept, groves) in &self.outputs {
                    let mut sum = *intercept;
                    for grove in groves {
                        sum = grove.add(sum, &leaves(simd, &grove.forks, codes));
                    }
                    margins.push(sum);
                }
            }
            Some(margins)
        })
    }
}

impl Grove {
    fn new(trees: &[&Tree], planes: &[Plane]) -> Self {
        let depth = trees.iter().map(|tree| tree.depth()).max().unwrap_or(0);
        let always_right = Forks { planes: [0; LANES], limits: [i8::MIN; LANES] };
        let mut forks = vec![always_right; (1 << depth) - 1];
        let mut values = vec![0.0; trees.len() << depth];
        for (lane, tree) in trees.iter().enumerate() {
            let mut waiting = vec![(0, 0, 0)];
            while let Some((node, level, place)) = waiting.pop() {
                match tree.nodes()[node] {
                    Node::Leaf { value, .. } => {
                        values[(lane << depth) + place + (1 << depth) - (1 << level)] = value;
                    }
                    Node::Split(split) => {
                        let Test { plane, limit, .. } = Test::new(&split, planes);
                        let fork = &mut forks[(1 << level) - 1 + place];
                        fork.planes[lane] = plane as i8 | i8::from(split.missing_left) << 7;
                        fork.limits[lane] = limit;
                    }
                }
                let children = tree.children(node).into_iter().flatten();
                let places = [place, place + (1 << level)];
                waiting.extend(children.zip(places).map(|(child, at)| (child, level + 1, at)));
            }
        }
        Self { depth, forks, values }
    }

    /// Adds the trees' values in order. A constant number of leaves needs no bounds check.
    fn add(&self, sum: f64, leaves: &[u8; LANES]) -> f64 {
        fn add<const N: usize>(values: &[f32], sum: f64, leaves: &[u8; LANES]) -> f64 {
            let trees = values.as_chunks::<N>().0.iter().zip(leaves);
            trees.fold(sum, |sum, (values, &leaf)| sum + f64::from(values[usize::from(leaf) % N]))
        }
        let of_depth = [
            add::<1>, add::<2>, add::<4>, add::<8>, add::<16>, add::<32>, add::<64>, add::<128>,
            add::<256>,
        ];
        of_depth[self.depth](&self.values, sum, leaves)
    }
}
