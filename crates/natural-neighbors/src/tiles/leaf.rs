//! The 16-bit filter that rules out most of a leaf's points.
//!
//! Points and queries are measured from the leaf's centre, scaled and rounded to whole numbers.
//! Then |p|² − 2 q·p is exact in 32 bits and takes half the work of single precision. Rounding
//! moves a distance by at most √columns, which [`Leaf::thresholds`] allows for. Each leaf has its
//! own centre and scale, which keeps the filter tight wherever the leaf lies.

use std::ops::Range;

use fearless_simd::{f64x8, i16x32, i32x16, prelude::*, u64x8};
use inrush_fault_core::math::ROUNDER;

use crate::distance::{Points, squared_distance};

/// The points that are filtered at once, one for each bit of a mask.
pub(super) const TILE: usize = 64;
/// The leaf's radius once scaled.
const RADIUS: f64 = 8192.0;
/// A query is pulled in to this scaled distance from the centre. Rounding at most doubles a
/// length, so no sum overflows.
pub(super) const HORIZON: f64 = 23_000.0;

/// One value for each point of a tile.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line([i32; TILE]);

/// |p|² − 2 q·p for each point of a tile, and `i32::MAX` for the places that are empty.
#[derive(Clone, Copy)]
pub(super) struct Sums<S: Simd>([i32x16<S>; TILE / 16]);

pub(super) struct Leaf {
    pub run: Range<usize>,
    /// Padded with zero to an even length.
    pub centre: Vec<f64>,
    pub scale: f64,
    rounding: f64,
    /// For each tile, the squared norms, then each pair of columns times −2.
    lines: Vec<Line>,
}

/// How eight queries were placed beside a leaf.
#[derive(Clone, Copy)]
pub(super) struct Placement<S: Simd> {
    /// Their squared distances from the centre, in the rows' units.
    pub norm: f64x8<S>,
    /// What they were multiplied by: the leaf's scale, or less from beyond the horizon.
    pub scale: f64x8<S>,
    /// Their squared distances from the centre once scaled and rounded.
    pub rounded_norm: f64x8<S>,
}

impl Leaf {
    pub fn new(points: &Points, run: Range<usize>, bounds: &[[f64; 2]]) -> Self {
        let mut centre: Vec<_> = bounds.iter().map(|[low, high]| low.midpoint(*high)).collect();
        let norms = run.clone().map(|point| squared_distance(points.row(point), &centre));
        let scale = RADIUS / norms.fold(1e-260, f64::max).sqrt();
        centre.resize(points.columns.next_multiple_of(2), 0.0);

        let height = centre.len() / 2 + 1;
        let mut lines = vec![Line([0; TILE]); run.len().div_ceil(TILE) * height];
        lines.iter_mut().step_by(height).for_each(|norms| norms.0.fill(i32::MAX));
        let mut rounded = vec![0; centre.len()];
        for (place, point) in run.clone().enumerate() {
            for ((rounded, value), centre) in rounded.iter_mut().zip(points.row(point)).zip(&centre)
            {
                *rounded = ((value - centre) * scale + ROUNDER).to_bits() as i16;
            }
            let tile = &mut lines[place / TILE * height..][..height];
            tile[0].0[place % TILE] = rounded.iter().map(|&value| i32::from(value).pow(2)).sum();
            for (line, pair) in tile[1..].iter_mut().zip(rounded.as_chunks::<2>().0) {
                let [low, high] = pair.map(|value| -2 * i32::from(value));
                line.0[place % TILE] = low & 0xffff | high << 16;
            }
        }
        let rounding = 1.01 * (points.columns as f64).sqrt();
        Self { run, centre, scale, rounding, lines }
    }

    /// Each tile with its first point.
    #[inline(always)]
    pub fn tiles(&self) -> impl Iterator<Item = (usize, &[Line])> {
        self.run.clone().step_by(TILE).zip(self.lines.chunks_exact(self.centre.len() / 2 + 1))
    }

    /// The largest sum that a point within the squared distance `reach` of each query can have, in
    /// the low 32 bits.
    ///
    /// In scaled units, a query q that was pulled in to tq has
    /// |tq − p|² = t (|q − p|² − |q|²) + |tq|² + (1 − t) |p|².
    #[inline(always)]
    pub fn thresholds<S: Simd>(&self, reach: f64x8<S>, query: &Placement<S>) -> u64x8<S> {
        let squared = (reach - query.norm) * query.scale * self.scale
            + query.norm * query.scale * query.scale
            + (self.scale - query.scale) * (RADIUS * RADIUS / self.scale);
        let distance = squared.max(0.0).sqrt() + self.rounding;
        let threshold = distance * distance - query.rounded_norm + 1.0;
        (threshold.min(f64::from(i32::MAX - 1)) + ROUNDER).bitcast()
    }
}

impl<S: Simd> Sums<S> {
    /// The sums before any column is added.
    #[inline(always)]
    pub fn new(simd: S, norms: &Line) -> Self {
        Self(load(simd, norms))
    }

    /// Adds a pair of columns, in which the rounded query has the two halves of `pair`.
    #[inline(always)]
    pub fn add(&mut self, simd: S, line: &Line, pair: i32) {
        let query: i16x32<S> = i32x16::splat(simd, pair).bitcast();
        for (sum, points) in self.0.iter_mut().zip(load(simd, line)) {
            *sum += query.pairwise_dot_product(points.bitcast::<i16x32<S>>());
        }
    }

    /// The points whose sums are at most `threshold`.
    #[inline(always)]
    pub fn within(&self, threshold: i32) -> u64 {
        let mut beyond = 0;
        for (part, sums) in self.0.iter().enumerate() {
            beyond |= sums.simd_gt(threshold).to_bitmask() << (16 * part);
        }
        !beyond
    }

    /// A threshold that about `k` of the points are within, and no fewer unless it takes them all.
    #[inline(always)]
    pub fn cut(tiles: &[Self], k: usize) -> i32 {
        let mut low = i32::MAX - 1;
        for tile in tiles {
            let [a, b, c, d] = tile.0;
            low = low.min(a.min(b).min(c.min(d)).reduce_min());
        }
        // The gap above the least sum is unknown to many powers of two, so those are halved.
        let (mut too_few, mut enough, mut cut) = (0, 32 << 23, i32::MAX - 1);
        for _ in 0..12 {
            let middle = u32::midpoint(too_few, enough);
            let gap = f32::from_bits(1_f32.to_bits() + middle) as i64;
            let threshold = (i64::from(low) + gap).min(i64::from(cut)) as i32;
            let mut count = 0;
            for tile in tiles {
                count += tile.within(threshold).count_ones() as usize;
            }
            if count < k {
                too_few = middle;
            } else if count <= k + k / 8 + 1 {
                return threshold;
            } else {
                (enough, cut) = (middle, threshold);
            }
        }
        cut
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line) -> [i32x16<S>; TILE / 16] {
    [
        i32x16::from_slice(simd, &line.0[..16]),
        i32x16::from_slice(simd, &line.0[16..32]),
        i32x16::from_slice(simd, &line.0[32..48]),
        i32x16::from_slice(simd, &line.0[48..]),
    ]
}
