//! Predicting a few rows with a model of the usual size: each byte of a vector follows one tree.
//!
//! A row is put into bins once. At each level every lane picks the test of the node that it has
//! reached, and a shuffle fetches the code that the test asks about.

use fearless_simd::{Level, dispatch, i8x64, prelude::*, u8x16, u8x64};
use ndarray::ArrayView2;

use crate::bins::{ABREAST, Plane, Rack};
use crate::matrix::any_infinite;
use crate::router::Test;
use crate::{Booster, Node, Tree, Value};

const LANES: usize = 64;
/// A byte numbers the nodes of a level.
const MAX_DEPTH: usize = 8;
/// A byte holds a plane and one bit more.
const MAX_PLANES: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct TreesInLanes {
    racks: Vec<Rack>,
    /// The intercept and the trees of each output.
    outputs: Vec<(f64, Vec<Grove>)>,
}

/// Up to [`LANES`] trees, filled out to one depth. Every row goes right below a true leaf.
#[derive(Clone, Debug)]
struct Grove {
    depth: usize,
    /// The nodes level by level.
    forks: Vec<Forks>,
    /// The leaves of one tree after another.
    values: Vec<f32>,
}

/// The [`Test`] at the same node of each tree.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Forks {
    /// The plane, with the top bit set if missing values go left.
    planes: [u8; LANES],
    limits: [i8; LANES],
}

impl TreesInLanes {
    /// `None` if the model is too deep or too wide, or needs double precision.
    pub fn new(model: &Booster) -> Option<Self> {
        let planes = Plane::of_trees(model.trees());
        if planes.len() > MAX_PLANES || model.trees().iter().any(|tree| tree.depth() > MAX_DEPTH) {
            return None;
        }
        let racks = planes.chunks(ABREAST).map(Rack::new).collect::<Option<_>>()?;
        let of_output = |(output, &intercept): (usize, &f64)| {
            let trees: Vec<&Tree> = model.trees_of(output).collect();
            (intercept, trees.chunks(LANES).map(|trees| Grove::new(trees, &planes)).collect())
        };
        let outputs = model.intercepts().iter().enumerate().map(of_output).collect();
        Some(Self { racks, outputs })
    }

    /// The margins row after row, unless a cell is infinite.
    pub fn margins<T: Value>(&self, x: ArrayView2<'_, T>) -> Option<Vec<f64>> {
        dispatch!(Level::new(), simd => {
            let mut margins = Vec::with_capacity(x.nrows() * self.outputs.len());
            let mut codes = [[0; ABREAST]; MAX_PLANES / ABREAST];
            for row in x.outer_iter() {
                if any_infinite(row) {
                    return None;
                }
                for (rack, codes) in self.racks.iter().zip(&mut codes) {
                    rack.encode(simd, row, codes);
                }
                let tables = &codes[..self.racks.len()];
                for (intercept, groves) in &self.outputs {
                    let mut sum = *intercept;
                    for grove in groves {
                        sum = grove.add(sum, &grove.leaves(simd, tables));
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
                        values[(lane << depth) + ((place + 1) << (depth - level)) - 1] = value;
                    }
                    Node::Split(split) => {
                        let Test { plane, limit, .. } = Test::new(&split, planes);
                        let fork = &mut forks[(1 << level) - 1 + place];
                        fork.planes[lane] = plane as u8 | u8::from(split.missing_left) << 7;
                        fork.limits[lane] = limit;
                    }
                }
                let children = tree.children(node).into_iter().flatten();
                waiting.extend(children.zip(2 * place..).map(|(child, at)| (child, level + 1, at)));
            }
        }
        Self { depth, forks, values }
    }

    /// The leaf of each tree for the row whose codes are in `tables`.
    #[inline(always)]
    fn leaves<S: Simd>(&self, simd: S, tables: &[[u8; ABREAST]]) -> [u8; LANES] {
        let zero = i8x64::splat(simd, 0);
        let mut at = zero;
        for level in 0..self.depth {
            let (mut planes, mut limits, mut place) = (zero, zero, zero);
            for fork in &self.forks[(1 << level) - 1..][..1 << level] {
                let here = at.simd_eq(place);
                planes = here.select(u8x64::load_array_ref(simd, &fork.planes).bitcast(), planes);
                limits = here.select(i8x64::load_array_ref(simd, &fork.limits), limits);
                place += 1;
            }
            let (table_of, within) = (planes & 0x70, (planes & 0x0f).bitcast::<u8x64<S>>());
            let (mut codes, mut first) = (zero, zero);
            for table in tables {
                let table = u8x64::block_splat(u8x16::load_array_ref(simd, table));
                let picked = table.swizzle_dyn_within_blocks(within).bitcast();
                codes = table_of.simd_eq(first).select(picked, codes);
                first += ABREAST as i8;
            }
            // One more than `i8::MAX` wraps round to `i8::MIN`.
            let biased = codes + i8::MAX - planes.simd_lt(0).to_vector();
            at = at + at + 1 + biased.simd_lt(limits).to_vector();
        }
        at.bitcast::<u8x64<S>>().to_array()
    }

    /// Adds the trees' values in order. Inlined, it would keep the sum in memory and take twice as long.
    #[inline(never)]
    fn add(&self, sum: f64, leaves: &[u8; LANES]) -> f64 {
        let trees = self.values.chunks_exact(1 << self.depth).zip(leaves);
        trees.fold(sum, |sum, (values, &leaf)| sum + f64::from(values[usize::from(leaf)]))
    }
}
