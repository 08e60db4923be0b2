use fearless_simd::{f64x8, i64x8, prelude::*};
use inrush_fault_core::math::ROUNDER;

use super::LANES;
use crate::distance::Found;

/// The most rows that are ranked by counting, one for each bit of a mask.
const FEW: usize = 64;

/// For each query, the nearest rows so far, kept in order.
pub(super) struct Ranking<S: Simd> {
    simd: S,
    k: usize,
    width: usize,
    /// Squared distances and row numbers, which doubles hold exactly.
    lists: Vec<[f64x8<S>; 2]>,
}

impl<S: Simd> Ranking<S> {
    #[inline(always)]
    pub fn new(simd: S, queries: usize, k: usize) -> Self {
        let width = k.div_ceil(LANES);
        let empty = [f64x8::splat(simd, f64::INFINITY), f64x8::splat(simd, 0.0)];
        Self { simd, k, width, lists: vec![empty; queries * width] }
    }

    /// Puts a row in its place and moves the later ones along, without a branch.
    #[inline(always)]
    pub fn offer(&mut self, query: usize, found: Found) {
        let squared = f64x8::splat(self.simd, found.squared);
        let row = f64x8::splat(self.simd, found.row as i64 as f64);
        let mut carried = [squared, row];
        for entry in &mut self.lists[query * self.width..][..self.width] {
            let old = *entry;
            let stays = old[0].simd_lt(squared) | (old[0].simd_eq(squared) & old[1].simd_lt(row));
            let later = [old[0].max(squared), stays.select(row, old[1])];
            entry[0] = old[0].min(carried[0].slide::<7>(later[0]));
            // A plain choice between the old row and the moved one compiles to a slow masked store.
            entry[1] = old[1] - later[1] + stays.select(row, carried[1].slide::<7>(later[1]));
            carried = later;
        }
    }

    /// Offers several rows. Into an empty list, a few that do not tie go straight to their ranks.
    #[inline(always)]
    pub fn offer_all(&mut self, query: usize, found: &[Found]) {
        let mut ranks = [0; FEW];
        if self.squared(query, 0) < f64::INFINITY || !self.rank(found, &mut ranks) {
            for &found in found {
                self.offer(query, found);
            }
            return;
        }
        let list = &mut self.lists[query * self.width..][..self.width];
        for (found, rank) in found.iter().zip(ranks.iter().map(|&rank| usize::from(rank))) {
            if let Some([squared, rows]) = list.get_mut(rank / LANES) {
                (squared[rank % LANES], rows[rank % LANES]) =
                    (found.squared, found.row as i64 as f64);
            }
        }
    }

    /// Counts the rows that are nearer than each, unless there are too many rows or some tie.
    #[inline(always)]
    fn rank(&self, found: &[Found], ranks: &mut [u8; FEW]) -> bool {
        if found.len() > FEW {
            return false;
        }
        let mut taken = 0_u64;
        for (some, ranks) in found.chunks(LANES).zip(ranks.chunks_mut(LANES)) {
            let mut squared = f64x8::splat(self.simd, 0.0);
            for (lane, found) in some.iter().enumerate() {
                squared[lane] = found.squared;
            }
            let (zero, one) = (i64x8::splat(self.simd, 0), i64x8::splat(self.simd, 1));
            let mut nearer = zero;
            for other in found {
                nearer += squared.simd_gt(other.squared).select(one, zero);
            }
            for (lane, rank) in ranks[..some.len()].iter_mut().enumerate() {
                *rank = nearer[lane] as u8;
                taken |= 1 << *rank;
            }
        }
        taken.count_ones() as usize == found.len()
    }

    /// The squared distance of the `k`th row, or infinity while there are fewer.
    #[inline(always)]
    pub fn worst(&self, query: usize) -> f64 {
        self.squared(query, self.k - 1)
    }

    #[inline(always)]
    pub fn into_found(self) -> Vec<Found> {
        let mut found = Vec::with_capacity(self.lists.len() * LANES);
        for (query, list) in self.lists.chunks(self.width).enumerate() {
            for [squared, rows] in list {
                let (squared, rows) = (squared.as_slice(), rows.as_slice());
                found.extend(
                    squared
                        .iter()
                        .zip(rows)
                        .map(|(&squared, &row)| Found { squared, row: whole(row) }),
                );
            }
            found.truncate((query + 1) * self.k);
        }
        found
    }

    #[inline(always)]
    fn squared(&self, query: usize, rank: usize) -> f64 {
        self.lists[query * self.width + rank / LANES][0][rank % LANES]
    }
}

/// A row number as an integer. A cast would check its range, one lane at a time.
#[inline(always)]
fn whole(row: f64) -> usize {
    (row + ROUNDER).to_bits() as u32 as usize
}
