//! A block of queries, laid out to be compared with a box or a leaf eight at a time.
//! A set of queries is a mask of bits.

use fearless_simd::{f64x8, prelude::*, u64x8};
use inrush_fault_core::math::ROUNDER;

use super::leaf::{HORIZON, Leaf, Line, Placement, Sums};
use super::{LANES, bits};
use crate::index::BLOCK;

pub(super) struct Block<S: Simd> {
    simd: S,
    /// The number of columns, padded to be even.
    width: usize,
    /// For each group of [`LANES`] queries, each column.
    columns: Vec<f64x8<S>>,
    /// For each group, each pair of columns as the current leaf sees them, in the low 32 bits.
    pairs: Vec<u64x8<S>>,
    placements: [Placement<S>; BLOCK / LANES],
    thresholds: [u64; BLOCK],
    /// For each query, the squared distance beyond which it needs no point.
    pub reach: [f64; BLOCK],
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn new(simd: S, queries: &[&[f64]]) -> Self {
        let zero = f64x8::splat(simd, 0.0);
        let width = queries[0].len().next_multiple_of(2);
        let mut columns = vec![zero; queries.len().div_ceil(LANES) * width];
        for (query, values) in queries.iter().enumerate() {
            for (column, &value) in columns[query / LANES * width..].iter_mut().zip(*values) {
                column[query % LANES] = value;
            }
        }
        let pairs = vec![u64x8::splat(simd, 0); columns.len() / 2];
        let placements = [Placement { norm: zero, scale: zero, rounded_norm: zero }; BLOCK / LANES];
        let (thresholds, reach) = ([0; BLOCK], [f64::INFINITY; BLOCK]);
        Self { simd, width, columns, pairs, placements, thresholds, reach }
    }

    /// The `active` queries whose reach touches the box.
    #[inline(always)]
    pub fn reaching(&self, bounds: &[[f64; 2]], active: u64) -> u64 {
        let mut reaching = 0;
        for group in groups(active) {
            let mut squared = f64x8::splat(self.simd, 0.0);
            for (&values, &[low, high]) in self.columns[group * self.width..].iter().zip(bounds) {
                let gap = values - values.max(low).min(high);
                squared = gap.mul_add(gap, squared);
            }
            reaching |= squared.simd_le(self.reaches(group)).to_bitmask() << (group * LANES);
        }
        reaching & active
    }

    /// The `active` queries whose value in `column` is above `at`.
    #[inline(always)]
    pub fn above(&self, column: usize, at: f64, active: u64) -> u64 {
        let mut above = 0;
        for group in groups(active) {
            above |= self.columns[group * self.width + column].simd_gt(at).to_bitmask()
                << (group * LANES);
        }
        above & active
    }

    /// The `active` queries that have no reach yet.
    #[inline(always)]
    pub fn unbounded(&self, active: u64) -> u64 {
        let mut unbounded = 0;
        for group in groups(active) {
            unbounded |= self.reaches(group).simd_eq(f64::INFINITY).to_bitmask() << (group * LANES);
        }
        unbounded & active
    }

    /// Centres, scales and rounds the `active` queries for `leaf`.
    #[inline(always)]
    pub fn place(&mut self, leaf: &Leaf, active: u64) {
        let zero = f64x8::splat(self.simd, 0.0);
        let centre = leaf.centre.as_chunks::<2>().0;
        for group in groups(active) {
            let columns = self.columns[group * self.width..].as_chunks::<2>().0;
            let (mut even, mut odd) = (zero, zero);
            for (values, centre) in columns.iter().zip(centre) {
                let (low, high) = (values[0] - centre[0], values[1] - centre[1]);
                (even, odd) = (low.mul_add(low, even), high.mul_add(high, odd));
            }
            let norm = even + odd;
            let scale = (f64x8::splat(self.simd, HORIZON) / norm.sqrt()).min(leaf.scale);

            (even, odd) = (zero, zero);
            let pairs = &mut self.pairs[group * centre.len()..];
            for ((values, centre), pair) in columns.iter().zip(centre).zip(pairs) {
                let low = (values[0] - centre[0]).mul_add(scale, ROUNDER);
                let high = (values[1] - centre[1]).mul_add(scale, ROUNDER);
                *pair = low.bitcast::<u64x8<S>>() & 0xffff | high.bitcast::<u64x8<S>>() << 16;
                let (low, high) = (low - ROUNDER, high - ROUNDER);
                (even, odd) = (low.mul_add(low, even), high.mul_add(high, odd));
            }
            self.placements[group] = Placement { norm, scale, rounded_norm: even + odd };
        }
    }

    /// Adds some `lines` of a tile, from the pair of columns `start` on, to placed queries' sums.
    #[inline(always)]
    pub fn sum<const N: usize>(
        &self,
        queries: [usize; N],
        mut sums: [Sums<S>; N],
        lines: &[Line],
        start: usize,
    ) -> [Sums<S>; N] {
        let mut pairs = [&self.pairs[..0]; N];
        for (pairs, query) in pairs.iter_mut().zip(queries) {
            *pairs = &self.pairs[query / LANES * (self.width / 2) + start..][..lines.len()];
        }
        for (place, line) in lines.iter().enumerate() {
            for ((sums, pairs), query) in sums.iter_mut().zip(pairs).zip(queries) {
                sums.add(self.simd, line, pairs[place][query % LANES] as i32);
            }
        }
        sums
    }

    /// Works out the [thresholds](Leaf::thresholds) of placed queries at their present reach.
    #[inline(always)]
    pub fn set_thresholds(&mut self, leaf: &Leaf, active: u64) {
        for group in groups(active) {
            let thresholds = leaf.thresholds(self.reaches(group), &self.placements[group]);
            thresholds.store_slice(&mut self.thresholds[group * LANES..][..LANES]);
        }
    }

    #[inline(always)]
    pub fn threshold(&self, query: usize) -> i32 {
        self.thresholds[query] as i32
    }

    #[inline(always)]
    fn reaches(&self, group: usize) -> f64x8<S> {
        f64x8::from_slice(self.simd, &self.reach[group * LANES..][..LANES])
    }
}

/// The groups of [`LANES`] queries that have one in `mask`.
#[inline(always)]
fn groups(mask: u64) -> impl Iterator<Item = usize> {
    let any = [4, 2, 1].into_iter().fold(mask, |any, shift| any | any >> shift);
    bits(any & 0x0101_0101_0101_0101).map(|bit| bit / LANES)
}
