//! One block of queries on its way through the tree.

use fearless_simd::prelude::*;

use super::best::Best;
use super::block::Block;
use super::leaf::{Leaf, Line, Sums, TILE};
use super::{Content, Split, TileTree, bits};
use crate::distance::{Found, squared_distances_within, widened};
use crate::index::BLOCK;

/// As much of a tile as stays in the fastest cache while the queries take turns: 16 KiB.
const CACHED_LINES: usize = 64;

pub(super) struct Search<'a, S: Simd> {
    simd: S,
    tree: &'a TileTree,
    queries: &'a [&'a [f64]],
    k: usize,
    block: Block<S>,
    best: Best<S>,
    /// For each query, the sums of one tile or of a whole leaf.
    sums: Vec<Sums<S>>,
    /// Queries, each with a point that passed its filter. They wait to be measured together.
    waiting: Vec<(usize, usize)>,
    /// The points that proved to be within reach, and whose they are.
    found: Vec<Found>,
    owners: Vec<usize>,
}

impl<'a, S: Simd> Search<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, tree: &'a TileTree, queries: &'a [&'a [f64]], k: usize) -> Self {
        let (block, best) = (Block::new(simd, queries), Best::new(simd, queries.len(), k));
        let room = 2 * (queries.len() + k);
        let (sums, waiting) = (Vec::new(), Vec::with_capacity(room));
        let (found, owners) = (Vec::with_capacity(room), Vec::with_capacity(room));
        Self { simd, tree, queries, k, block, best, sums, waiting, found, owners }
    }

    #[inline(always)]
    pub fn run(mut self) -> Vec<Found> {
        let tree = self.tree;
        let everyone = (tree.root(), u64::MAX >> (BLOCK - self.queries.len()));
        let homes = self.homes(everyone);
        let guide = self.queries[self.queries.len() / 2];
        // Each query's own leaf comes off the stack first, so that its reach is short from the start.
        let mut stack = vec![everyone];
        stack.extend(&homes);
        let mut homes_left = homes.len();
        while let Some((node, mut active)) = stack.pop() {
            if homes_left > 0 {
                homes_left -= 1;
            } else if let Ok(home) = homes.binary_search_by_key(&node, |home| home.0) {
                active &= !homes[home].1;
            }
            active = self.block.reaching(&tree.nodes[node].bounds, active);
            match &tree.nodes[node].content {
                _ if active == 0 => {}
                Content::Leaf(leaf) => self.scan(leaf, active),
                Content::Split(split) => {
                    let [near, far] = split.near_and_far(guide);
                    stack.extend([(far, active), (near, active)]);
                }
            }
        }
        self.best.into_found()
    }

    /// The leaves in which queries lie, ascending, each with those queries.
    #[inline(always)]
    fn homes(&self, everyone: (usize, u64)) -> Vec<(usize, u64)> {
        let (mut homes, mut stack) = (Vec::new(), vec![everyone]);
        while let Some((node, active)) = stack.pop() {
            match &self.tree.nodes[node].content {
                Content::Leaf(_) => homes.push((node, active)),
                Content::Split(Split { column, at, children: [left, right] }) => {
                    let above = self.block.above(*column, *at, active);
                    let sides = [(*right, above), (*left, active ^ above)];
                    stack.extend(sides.into_iter().filter(|side| side.1 != 0));
                }
            }
        }
        homes
    }

    #[inline(always)]
    fn scan(&mut self, leaf: &Leaf, active: u64) {
        self.block.place(leaf, active);
        let fresh = self.block.unbounded(active);
        if fresh != 0 {
            self.scan_nearest_first(leaf, fresh);
        }
        if fresh != active {
            self.scan_within_reach(leaf, active ^ fresh);
        }
    }

    /// For queries with no reach yet, which would otherwise measure most of the leaf.
    #[inline(always)]
    fn scan_nearest_first(&mut self, leaf: &Leaf, active: u64) {
        let tiles = leaf.run.len().div_ceil(TILE);
        for (place, (_, tile)) in leaf.tiles().enumerate() {
            self.sum_tile(tile, active, place, tiles);
        }
        let mut cuts = [0; BLOCK];
        for query in bits(active) {
            cuts[query] = Sums::cut(&self.sums[query * tiles..][..tiles], self.k);
            for (place, (first, _)) in leaf.tiles().enumerate() {
                self.enqueue(query, first, self.sums[query * tiles + place].within(cuts[query]));
            }
            self.measure();
            self.best.offer_all(query, &self.found);
            self.block.reach[query] = widened(self.best.worst(query));
        }
        self.block.set_thresholds(leaf, active);
        for query in bits(active) {
            let threshold = self.block.threshold(query);
            if threshold > cuts[query] {
                for (place, (first, _)) in leaf.tiles().enumerate() {
                    let sums = &self.sums[query * tiles + place];
                    self.enqueue(query, first, sums.within(threshold) & !sums.within(cuts[query]));
                }
            }
        }
        self.offer_waiting();
    }

    #[inline(always)]
    fn scan_within_reach(&mut self, leaf: &Leaf, active: u64) {
        let mut sieve = Sieve { passed: [0; BLOCK], lucky: 0 };
        let mut changed = active;
        for (first, tile) in leaf.tiles() {
            self.block.set_thresholds(leaf, std::mem::take(&mut changed));
            if tile.len() <= CACHED_LINES {
                let norms = Sums::new(self.simd, &tile[0]);
                for query in bits(active) {
                    let [sums] = self.block.sum([query], [norms], &tile[1..], 0);
                    sieve.note(query, sums.within(self.block.threshold(query)));
                }
            } else {
                self.sum_tile(tile, active, 0, 1);
                for query in bits(active) {
                    sieve.note(query, self.sums[query].within(self.block.threshold(query)));
                }
            }
            for query in bits(std::mem::take(&mut sieve.lucky)) {
                self.enqueue(query, first, sieve.passed[query]);
            }
            if !self.waiting.is_empty() {
                changed = self.offer_waiting();
            }
        }
    }

    /// Stores a tile's sums, as the one at `place` of the `tiles` that each query has room for.
    #[inline(always)]
    fn sum_tile(&mut self, tile: &[Line], active: u64, place: usize, tiles: usize) {
        let norms = Sums::new(self.simd, &tile[0]);
        self.sums.resize(self.sums.len().max(self.queries.len() * tiles), norms);
        let slot = |query: usize| query * tiles + place;
        for query in bits(active) {
            self.sums[slot(query)] = norms;
        }
        for (start, lines) in (0..).step_by(CACHED_LINES).zip(tile[1..].chunks(CACHED_LINES)) {
            let mut queries = bits(active);
            while let Some(a) = queries.next() {
                // One query's sums fill too few of the widest registers to keep the multipliers busy.
                if S::i32s::LEN >= 16
                    && let Some(b) = queries.next()
                {
                    let so_far = [self.sums[slot(a)], self.sums[slot(b)]];
                    [self.sums[slot(a)], self.sums[slot(b)]] =
                        self.block.sum([a, b], so_far, lines, start);
                } else {
                    [self.sums[slot(a)]] = self.block.sum([a], [self.sums[slot(a)]], lines, start);
                }
            }
        }
    }

    /// Has the query wait for some `points` of the tile that starts at `first`.
    #[inline(always)]
    fn enqueue(&mut self, query: usize, first: usize, mut points: u64) {
        self.waiting.extend((0..points.count_ones()).map(|_| {
            let point = first + points.trailing_zeros() as usize;
            points &= points - 1;
            (query, point)
        }));
    }

    /// Measures and offers the waiting points, and returns the queries that took any.
    #[inline(always)]
    fn offer_waiting(&mut self) -> u64 {
        self.measure();
        let mut changed = 0;
        for (&query, &found) in self.owners.iter().zip(&self.found) {
            self.best.offer(query, found);
            self.block.reach[query] = widened(self.best.worst(query));
            changed |= 1 << query;
        }
        changed
    }

    /// Measures the waiting points, and keeps those within reach.
    #[inline(always)]
    fn measure(&mut self) {
        self.found.resize(self.waiting.len(), Found { squared: 0.0, row: 0 });
        self.owners.resize(self.waiting.len(), 0);
        let (found, owners, mut kept) = (&mut self.found[..], &mut self.owners[..], 0);
        for some in self.waiting.chunks(4) {
            let mut pairs = [[&[][..]; 2]; 4];
            for (place, pair) in pairs.iter_mut().enumerate() {
                let (query, point) = some[place.min(some.len() - 1)];
                *pair = [self.queries[query], self.tree.points.row(point)];
            }
            for (&(query, point), squared) in
                some.iter().zip(squared_distances_within(self.simd, pairs))
            {
                (found[kept], owners[kept]) =
                    (Found { squared, row: self.tree.rows[point] }, query);
                kept += usize::from(squared <= self.block.reach[query]);
            }
        }
        self.found.truncate(kept);
        self.waiting.clear();
    }
}

/// Which points of the current tile each query must measure.
struct Sieve {
    passed: [u64; BLOCK],
    /// The queries that have any.
    lucky: u64,
}

impl Sieve {
    #[inline(always)]
    fn note(&mut self, query: usize, passed: u64) {
        self.passed[query] = passed;
        self.lucky |= u64::from(passed != 0) << query;
    }
}
