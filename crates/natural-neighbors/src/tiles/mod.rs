//! The main search: a tree of boxes whose leaves are scanned with SIMD.

mod best;
mod block;
mod leaf;
mod pool;
mod ranking;
mod search;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use self::leaf::{Leaf, TILE};
use self::search::Search;
use crate::distance::{Found, Points};
use crate::index::Engine;
use crate::partition::bounds;

/// The doubles in one vector.
const LANES: usize = 8;

pub(crate) struct TileTree {
    points: Points,
    rows: Vec<usize>,
    /// Children come before their parent, so the root is last.
    nodes: Vec<Node>,
    level: Level,
}

struct Node {
    bounds: Vec<[f64; 2]>,
    content: Content,
}

enum Content {
    Split(Split),
    Leaf(Leaf),
}

struct Split {
    column: usize,
    at: f64,
    children: [usize; 2],
}

impl Split {
    /// The child on the side of `point`, then the other.
    #[inline(always)]
    fn near_and_far(&self, point: &[f64]) -> [usize; 2] {
        let side = usize::from(point[self.column] > self.at);
        [self.children[side], self.children[1 - side]]
    }
}

impl TileTree {
    /// Boxes rule out little in many columns, so there they are tested less often.
    pub fn leaf_len(columns: usize) -> usize {
        TILE * columns.div_ceil(3).next_power_of_two().clamp(1, 16)
    }

    /// `points` are distinct and were [partitioned](crate::partition::Partition) into leaves at
    /// `cuts`. `rows` has the row number of each.
    pub fn new(points: Points, rows: Vec<usize>, cuts: &[usize]) -> Self {
        let leaf_len = Self::leaf_len(points.columns);
        let leaf = |start: usize| {
            let run = start..rows.len().min(start + leaf_len);
            let bounds = bounds(&points, run.clone());
            Node { content: Content::Leaf(Leaf::new(&points, run, &bounds)), bounds }
        };
        let starts = (0..rows.len()).into_par_iter().step_by(leaf_len);
        let nodes = starts.with_min_len((16 * TILE / leaf_len).min(8)).map(leaf).collect();
        let mut tree = Self { points, rows, nodes, level: Level::new() };
        tree.join(0, cuts);
        tree
    }

    /// The node above the run of leaves that starts at `first` and was split at `cuts`.
    fn join(&mut self, first: usize, cuts: &[usize]) -> usize {
        let Some((&cut, below)) = cuts.split_first() else {
            return first;
        };
        let (left, right) = below.split_at(cut - 1);
        let children = [self.join(first, left), self.join(first + cut, right)];
        self.nodes.push(self.parent_of(children));
        self.root()
    }

    fn parent_of(&self, children: [usize; 2]) -> Node {
        let [left, right] = children.map(|child| &self.nodes[child].bounds);
        let sides = || left.iter().zip(right);
        let gaps = sides().map(
            |(left, right)| {
                if left[0] < right[1] { right[0] - left[1] } else { f64::MIN }
            },
        );
        let column = inrush_fault_core::stats::argmax(gaps).unwrap_or(0);
        let at = left[column][1].midpoint(right[column][0]);
        Node {
            bounds: sides().map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]).collect(),
            content: Content::Split(Split { column, at, children }),
        }
    }

    fn root(&self) -> usize {
        self.nodes.len() - 1
    }
}

impl Engine for TileTree {
    fn nearest(&self, queries: &[&[f64]], k: usize) -> Vec<Found> {
        dispatch!(self.level, simd => Search::new(simd, self, queries, k).run())
    }
}

/// The places of the ones in `mask`, ascending.
#[inline(always)]
fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::distance::squared_distance;
    use crate::partition::Partition;

    fn assert_exact(level: Level, columns: usize, k: usize) {
        let mut rng = inrush_fault_core::seed::stream(1, 0);
        let points =
            Points { values: (0..1100 * columns).map(|_| rng.random()).collect(), columns };
        let Partition { order, cuts } =
            Partition::new(0..1100, TileTree::leaf_len(columns), &|row| points.row(row));
        let tree = TileTree { level, ..TileTree::new(points.select(&order), order, &cuts) };
        let queries: Vec<_> = (0..51).map(|row| points.row(row)).collect();
        let found = tree.nearest(&queries, k);
        assert_eq!(found.len(), queries.len() * k);
        for (query, found) in queries.iter().zip(found.chunks(k)) {
            let measure = |row| Found { squared: squared_distance(query, points.row(row)), row };
            let mut all: Vec<_> = (0..points.len()).map(measure).collect();
            Found::keep_nearest(&mut all, k);
            assert!(found.iter().map(Found::key).eq(all.iter().map(Found::key)), "{level:?}");
        }
    }

    #[test]
    fn every_instruction_set_matches_a_full_scan() {
        for (columns, k) in [(2, 1), (7, 11), (7, 100), (141, 11)] {
            assert_exact(Level::new(), columns, k);
            assert_exact(Level::baseline(), columns, k);
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = Level::new().as_avx2() {
                assert_exact(Level::Avx2(avx2), columns, k);
            }
        }
    }
}
