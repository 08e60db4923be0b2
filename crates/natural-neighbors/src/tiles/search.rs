//! One block of queries on its way through the tree.

use fearless_simd::prelude::*;

use super::best::Best;
use super::block::Block;
use super::leaf::{Leaf, Line, Sums, TILE};
use super::{Content, TileTree, bits};
use crate::distance::{Found, squared_distance, widened};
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
}

impl<'a, S: Simd> Search<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, tree: &'a TileTree, queries: &'a [&'a [f64]], k: usize) -> Self {
        let (block, best) = (Block::new(simd, queries), Best::new(simd, queries.len(), k));
        Self { simd, tree, queries, k, block, best, sums: Vec::new() }
    }

    #[inline(always)]
    pub fn run(mut self) -> Vec<Found> {
        let tree = self.tree;
        let homes = self.homes();
        let guide = self.queries[self.queries.len() / 2];
        // Each query's own leaf comes off the stack first, so that its reach is short from the start.
        let mut stack = vec![(tree.root(), u64::MAX >> (BLOCK - self.queries.len()))];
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
    fn homes(&self) -> Vec<(usize, u64)> {
        let mut homes: Vec<(usize, u64)> = Vec::new();
        for (query, values) in self.queries.iter().enumerate() {
            let leaf = self.tree.home(values);
            match homes.binary_search_by_key(&leaf, |home| home.0) {
                Ok(home) => homes[home].1 |= 1 << query,
                Err(place) => homes.insert(place, (leaf, 1 << query)),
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
        let mut found = Vec::with_capacity(2 * self.k + 8);
        for query in bits(active) {
            let sums = query * tiles..(query + 1) * tiles;
            let cut = Sums::cut(&self.sums[sums.clone()], self.k);
            found.clear();
            for ((first, _), sums) in leaf.tiles().zip(&self.sums[sums.clone()]) {
                for point in bits(sums.within(cut)) {
                    found.push(self.measure(query, first + point));
                }
            }
            self.best.offer_all(query, &found);
            self.block.reach[query] = widened(self.best.worst(query));
            let threshold = self.block.threshold(leaf, query);
            if threshold > cut {
                for ((first, _), place) in leaf.tiles().zip(sums) {
                    let missed = self.sums[place].within(threshold) & !self.sums[place].within(cut);
                    self.offer(query, first, missed);
                }
            }
        }
    }

    #[inline(always)]
    fn scan_within_reach(&mut self, leaf: &Leaf, active: u64) {
        let mut sieve = Sieve { thresholds: [0; BLOCK], passed: [0; BLOCK], lucky: 0 };
        for query in bits(active) {
            sieve.thresholds[query] = self.block.threshold(leaf, query);
        }
        for (first, tile) in leaf.tiles() {
            if tile.len() <= CACHED_LINES {
                let norms = Sums::new(self.simd, &tile[0]);
                for query in bits(active) {
                    sieve
                        .sift(query, norms.plus(self.simd, &tile[1..], self.block.pairs(query, 0)));
                }
            } else {
                self.sum_tile(tile, active, 0, 1);
                for query in bits(active) {
                    sieve.sift(query, self.sums[query]);
                }
            }
            for query in bits(std::mem::take(&mut sieve.lucky)) {
                self.offer(query, first, sieve.passed[query]);
                sieve.thresholds[query] = self.block.threshold(leaf, query);
            }
        }
    }

    /// Stores a tile's sums, as the one at `place` of the `tiles` that each query has room for.
    #[inline(always)]
    fn sum_tile(&mut self, tile: &[Line], active: u64, place: usize, tiles: usize) {
        let norms = Sums::new(self.simd, &tile[0]);
        self.sums.resize(self.sums.len().max(self.queries.len() * tiles), norms);
        for (start, lines) in (0..).step_by(CACHED_LINES).zip(tile[1..].chunks(CACHED_LINES)) {
            for query in bits(active) {
                let sums = &mut self.sums[query * tiles + place];
                let so_far = if start == 0 { norms } else { *sums };
                *sums = so_far.plus(self.simd, lines, self.block.pairs(query, start));
            }
        }
    }

    /// Offers the query some `points` of the tile that starts at `first`.
    #[inline(always)]
    fn offer(&mut self, query: usize, first: usize, points: u64) {
        for point in bits(points) {
            let found = self.measure(query, first + point);
            // The filter of a leaf that holds a far outlier lets most of its points through.
            if found.squared <= self.block.reach[query] {
                self.best.offer(query, found);
            }
        }
        self.block.reach[query] = widened(self.best.worst(query));
    }

    #[inline(always)]
    fn measure(&self, query: usize, point: usize) -> Found {
        let squared = squared_distance(self.queries[query], self.tree.points.row(point));
        Found { squared, row: self.tree.rows[point] }
    }
}

/// Which points of the current tile each query must measure.
struct Sieve {
    thresholds: [i32; BLOCK],
    passed: [u64; BLOCK],
    /// The queries that have any.
    lucky: u64,
}

impl Sieve {
    #[inline(always)]
    fn sift<S: Simd>(&mut self, query: usize, sums: Sums<S>) {
        self.passed[query] = sums.within(self.thresholds[query]);
        self.lucky |= u64::from(self.passed[query] != 0) << query;
    }
}
