//! Growing one tree.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;

use inrush_fault_core::seed;
use rand::seq::index;

use super::gradients::{Fixed, Pair, hessian};
use super::histogram::{Histogram, Summer};
use super::partition::Rows;
use super::scan::{Bounds, Candidate, Penalties, Search, UNBOUNDED};
use crate::bins::Binned;
use crate::router::Test;
use crate::{BoosterBuilder, MAX_DEPTH, Monotone, Node, Split, Tree};

/// A node with fewer rows keeps no histogram: summing its children afresh is as fast as
/// subtracting. This also holds all histograms to about ten bytes for each cell of the table.
const ROWS_TO_KEEP: usize = 200;
const _: () = assert!(ROWS_TO_KEEP <= super::stage::ROWS_PER_PASS);

/// The fewest rows of a subtree that is worth handing to another thread.
const ROWS_PER_TASK: usize = 32;

/// A gain below this share of the parent's score is rounding error.
const NOISE: f64 = 1e-7;

/// Memory that is reused from tree to tree.
#[derive(Default)]
pub(super) struct Workspace {
    histograms: Mutex<Vec<Histogram>>,
}

impl Workspace {
    /// Fits a tree to `fixed`, unless one of its numbers overflows.
    pub fn grow(
        &self,
        settings: &BoosterBuilder,
        binned: &Binned,
        fixed: Fixed<'_>,
        seed: u64,
    ) -> Option<Tree> {
        let columns = sample(&binned.varied, settings.column_sample, seed);
        let grower = Grower {
            settings,
            binned,
            columns: &columns,
            summer: Summer::new(binned, &columns, fixed.pairs, &self.histograms),
            penalties: Penalties::new(settings, fixed.scales),
            directions: directions(settings, binned.planes.len()),
            scales: fixed.scales,
        };
        let step = settings.max_delta_step * fixed.scales[0] / fixed.scales[1];
        let bounds = if step > 0.0 { [-step, step] } else { UNBOUNDED };
        let place = Place { sum: fixed.sum, bounds, depth: 0, seed: seed::derive(seed, 2) };
        let rows = Rows::of_root(fixed);
        let count = rows.count;
        let histogram = (count >= ROWS_TO_KEEP).then(|| grower.summer.histogram(&rows));
        let root = grower.bud(place, rows, histogram);
        let mut nodes = Vec::new();
        // A limit that the depth or the rows already keep needs no order of growth.
        let reachable = count.min(2_usize.saturating_pow(grower.max_depth() as u32));
        if (1..reachable).contains(&settings.max_leaves) {
            grower.best_first(root, &mut nodes);
        } else {
            grower.depth_first(root, &mut nodes);
        }
        let mut nodes = nodes.into_iter();
        Tree::read(|| Ok(nodes.next().expect("a grown tree is whole"))).ok()
    }
}

/// A `share` of `columns`, but at least one, in order.
fn sample(columns: &[usize], share: f64, seed: u64) -> Vec<usize> {
    let count = ((columns.len() as f64 * share).round() as usize).max(1);
    if count >= columns.len() {
        return columns.to_vec();
    }
    let picks = index::sample(&mut seed::stream(seed, 3), columns.len(), count);
    let mut chosen: Vec<usize> = picks.into_iter().map(|pick| columns[pick]).collect();
    chosen.sort_unstable();
    chosen
}

fn directions(settings: &BoosterBuilder, columns: usize) -> Vec<f32> {
    let mut directions = vec![0.0; if settings.monotone.is_empty() { 0 } else { columns }];
    for &(column, direction) in &settings.monotone {
        directions[column] = if direction == Monotone::Increasing { 1.0 } else { -1.0 };
    }
    directions
}

/// All that a node needs to become a leaf.
#[derive(Clone, Copy)]
struct Place {
    sum: Pair,
    bounds: Bounds,
    depth: usize,
    seed: u64,
}

/// A node that is worth splitting.
struct Bud {
    split: Split,
    children: [Place; 2],
    rows: Rows,
    histogram: Option<Histogram>,
}

/// A leaf, with the means to split it if that is worthwhile.
struct Tip {
    leaf: Node,
    bud: Option<Bud>,
}

struct Grower<'a> {
    settings: &'a BoosterBuilder,
    binned: &'a Binned,
    columns: &'a [usize],
    summer: Summer<'a>,
    penalties: Penalties,
    directions: Vec<f32>,
    scales: [f64; 2],
}

impl Grower<'_> {
    /// Appends the whole subtree of `tip` in preorder.
    fn depth_first(&self, tip: Tip, nodes: &mut Vec<Node>) {
        let Some(bud) = tip.bud else { return nodes.push(tip.leaf) };
        nodes.push(Node::Split(bud.split));
        let [left, right] = self.open(bud);
        let large = |tip: &Tip| tip.bud.as_ref().is_some_and(|bud| bud.rows.count >= ROWS_PER_TASK);
        if large(&left) && large(&right) {
            let mut rights = Vec::new();
            rayon::join(|| self.depth_first(left, nodes), || self.depth_first(right, &mut rights));
            nodes.append(&mut rights);
        } else {
            self.depth_first(left, nodes);
            self.depth_first(right, nodes);
        }
    }

    /// Splits the leaf with the highest gain until there are `max_leaves`.
    fn best_first(&self, root: Tip, nodes: &mut Vec<Node>) {
        // Each node with the position of its left child, which the right one follows.
        let mut grown = Vec::new();
        let mut buds = BTreeMap::new();
        let mut tips = vec![root];
        loop {
            for Tip { leaf, bud } in tips {
                // The bits of positive floats are in the order of their values.
                buds.extend(bud.map(|bud| ((bud.split.gain.to_bits(), Reverse(grown.len())), bud)));
                grown.push((leaf, None));
            }
            if grown.len().div_ceil(2) == self.settings.max_leaves {
                break;
            }
            let Some(((_, Reverse(index)), bud)) = buds.pop_last() else { break };
            grown[index] = (Node::Split(bud.split), Some(grown.len()));
            tips = self.open(bud).into();
        }
        buds.into_values().for_each(|bud| self.recycle(bud.histogram));
        let mut waiting = vec![0];
        while let Some(index) = waiting.pop() {
            let (node, left) = grown[index];
            nodes.push(node);
            waiting.extend(left.into_iter().flat_map(|left| [left + 1, left]));
        }
    }

    /// Makes the split of `bud`, and looks for those of its children.
    fn open(&self, bud: Bud) -> [Tip; 2] {
        let Bud { split, children, rows, histogram } = bud;
        if !children.iter().any(|child| self.may_split(child)) {
            self.recycle(histogram);
            return children.map(|child| Tip { leaf: self.leaf(&child), bud: None });
        }
        let test = Test::new(&split, &self.binned.planes);
        let [left, right] = rows.divide(test, self.binned.by_column.plane(split.column));
        let [left_sums, right_sums] = histogram.map_or([None, None], |mut larger| {
            let left_is_smaller = left.count <= right.count;
            let smaller = self.summer.histogram(if left_is_smaller { &left } else { &right });
            self.summer.subtract(&mut larger, &smaller);
            if left_is_smaller { [smaller, larger] } else { [larger, smaller] }.map(Some)
        });
        [self.bud(children[0], left, left_sums), self.bud(children[1], right, right_sums)]
    }

    fn bud(&self, place: Place, rows: Rows, mut histogram: Option<Histogram>) -> Tip {
        let splittable = rows.count > 1 && self.may_split(&place);
        let best = splittable.then(|| self.search(&place, &rows, histogram.as_ref())).flatten();
        let plan = best.and_then(|best| self.plan(&place, best));
        self.recycle(histogram.take_if(|_| plan.is_none() || rows.count < ROWS_TO_KEEP));
        let bud = plan.map(|(split, children)| Bud { split, children, rows, histogram });
        Tip { leaf: self.leaf(&place), bud }
    }

    fn search(&self, place: &Place, rows: &Rows, sums: Option<&Histogram>) -> Option<Candidate> {
        let mut allowed = Vec::new();
        if self.settings.column_sample_per_split < 1.0 {
            allowed.resize(self.binned.planes.len(), false);
            for column in sample(self.columns, self.settings.column_sample_per_split, place.seed) {
                allowed[column] = true;
            }
        }
        let search = Search {
            penalties: self.penalties,
            sum: place.sum,
            bounds: place.bounds,
            directions: &self.directions,
            allowed: &allowed,
        };
        self.summer.best(&search, rows, sums)
    }

    /// The split and the children that `best` makes, if it gains enough.
    fn plan(&self, place: &Place, best: Candidate) -> Option<(Split, [Place; 2])> {
        let sums = [best.left, place.sum - best.left];
        let score = |sum| self.penalties.score(sum, place.bounds);
        let fixed_gain = score(sums[0]) + score(sums[1]) - score(place.sum);
        let gain = fixed_gain * self.scales[1] / self.scales[0].powi(2);
        if !(fixed_gain > NOISE * score(place.sum).abs() && gain >= self.settings.gamma) {
            return None;
        }
        let mut children = [0, 1].map(|side| Place {
            sum: sums[side],
            bounds: place.bounds,
            depth: place.depth + 1,
            seed: seed::derive(place.seed, side as u64),
        });
        // A rising value never crosses a split that only sets missing values apart.
        let direction = self.directions.get(best.column).filter(|_| best.code > 0);
        if let Some(&direction) = direction.filter(|&&sign| sign != 0.0) {
            let [left, right] = sums.map(|sum| self.penalties.weight(sum, place.bounds));
            let lower = usize::from(direction < 0.0);
            children[lower].bounds[1] = left.midpoint(right);
            children[1 - lower].bounds[0] = left.midpoint(right);
        }
        let split = Split {
            column: best.column,
            threshold: self.binned.planes[best.column].edges[best.code],
            missing_left: best.missing_left.unwrap_or(hessian(sums[0]) >= hessian(sums[1])),
            gain: (gain as f32).min(f32::MAX),
        };
        Some((split, children))
    }

    fn leaf(&self, place: &Place) -> Node {
        let weight =
            self.penalties.weight(place.sum, place.bounds) * self.scales[1] / self.scales[0];
        Node::Leaf {
            value: (weight * self.settings.learning_rate) as f32,
            cover: (f64::from(hessian(place.sum)) / self.scales[1]) as f32,
        }
    }

    fn may_split(&self, place: &Place) -> bool {
        place.depth < self.max_depth() && hessian(place.sum) / 2 >= self.penalties.least_hessian
    }

    fn max_depth(&self) -> usize {
        if self.settings.max_depth == 0 { MAX_DEPTH } else { self.settings.max_depth }
    }

    fn recycle(&self, histogram: Option<Histogram>) {
        histogram.into_iter().for_each(|histogram| self.summer.recycle(histogram));
    }
}
