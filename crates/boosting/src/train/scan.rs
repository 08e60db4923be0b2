//! The search of a histogram for its best split, a vector of columns at a time.
//!
//! Everything here is in the fixed-point units of the gradients.

use fearless_simd::{Level, dispatch, prelude::*};

use super::block::Line;
use super::gradients::{Pair, gradient, hessian};
use super::stage::LANES;
use crate::BoosterBuilder;

/// The least and the greatest weight that a leaf may have.
pub(super) type Bounds = [f64; 2];

pub(super) const UNBOUNDED: Bounds = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Clone, Copy)]
pub(super) struct Penalties {
    lambda: f64,
    alpha: f64,
    /// The least Hessian of a child; at least 1, so that no child is empty.
    pub least_hessian: i32,
}

impl Penalties {
    pub fn new(settings: &BoosterBuilder, scales: [f64; 2]) -> Self {
        Self {
            lambda: settings.lambda * scales[1],
            alpha: settings.alpha * scales[0],
            least_hessian: ((settings.min_child_weight * scales[1]).ceil() as i32).max(1),
        }
    }

    /// The weight that minimises the penalised second-order loss of rows with this `sum`.
    pub fn weight(&self, sum: Pair, [least, most]: Bounds) -> f64 {
        let (gradient, hessian) = (f64::from(gradient(sum)), f64::from(hessian(sum)));
        let pull = (gradient.abs() - self.alpha).max(0.0).copysign(-gradient);
        (pull / (hessian + self.lambda).max(1.0)).max(least).min(most)
    }

    /// Twice the fall in that loss at that weight.
    pub fn score(&self, sum: Pair, bounds: Bounds) -> f64 {
        let (gradient, hessian) = (f64::from(gradient(sum)), f64::from(hessian(sum)));
        let weight = self.weight(sum, bounds);
        -weight * (2.0 * gradient + (hessian + self.lambda) * weight)
            - 2.0 * self.alpha * weight.abs()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// Rises with the gain, among the splits of one node.
    pub score: f32,
    pub column: usize,
    /// The highest code that goes left.
    pub code: usize,
    /// The side of missing values, if the node has any.
    pub missing_left: Option<bool>,
    pub left: Pair,
}

impl Candidate {
    /// The earlier one wins a tie.
    pub fn better(self, later: Self) -> Self {
        if later.score > self.score { later } else { self }
    }
}

/// What is known of the node that is searched.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub penalties: Penalties,
    pub sum: Pair,
    pub bounds: Bounds,
    /// For each column 1 if it is increasing, -1 if decreasing and otherwise 0; or empty.
    pub directions: &'a [f32],
    /// Whether each column may be used; or empty, if all may.
    pub allowed: &'a [bool],
}

impl Search<'_> {
    /// The best split of the group of `columns`, whose histogram is `lines`.
    pub fn best(&self, lines: &[Line], columns: &[usize]) -> Option<Candidate> {
        let mut directions = [0.0; LANES];
        for (direction, &column) in directions.iter_mut().zip(columns) {
            *direction = self.directions.get(column).copied().unwrap_or(0.0);
        }
        let (missing, present) = lines.split_first()?;
        let free =
            self.bounds == UNBOUNDED && self.directions.is_empty() && self.penalties.alpha == 0.0;
        let scan = |lines| {
            let directions = &directions[..columns.len()];
            dispatch!(Level::new(), simd => match free {
                true => self.scan::<_, true>(simd, lines, directions),
                false => self.scan::<_, false>(simd, lines, directions),
            })
        };
        // Leaving out the line of missing values sends them right.
        let scans = [Some(scan(present)), (*missing != [0; LANES]).then(|| scan(lines))];
        let (mut best, mut top) = (None, f32::NEG_INFINITY);
        for (lane, &column) in columns.iter().enumerate() {
            for (side, (scores, lasts)) in scans.iter().flatten().enumerate() {
                if scores[lane] > top && self.allowed.get(column) != Some(&false) {
                    (best, top) = (Some((lane, side == 1, lasts[lane] as usize)), scores[lane]);
                }
            }
        }
        let (lane, missing_left, last) = best?;
        let first = usize::from(!missing_left);
        let (absent, code) = (missing[lane], first + last);
        let left: Pair = lines[first..=code].iter().map(|line| line[lane]).sum();
        // No threshold lies above every value, so missing values that stand alone go left.
        let alone = !missing_left && left + absent == self.sum;
        let (code, left) = if alone { (0, absent) } else { (code, left) };
        let missing_left = (absent != 0).then_some(missing_left || alone);
        Some(Candidate { score: top, column: columns[lane], code, missing_left, left })
    }

    /// For each lane, the best score of sending some first `lines` left, and the last of those.
    /// `FREE` says that α, bounds and directions are absent.
    #[inline(always)]
    fn scan<S: Simd, const FREE: bool>(
        &self,
        simd: S,
        lines: &[Line],
        directions: &[f32],
    ) -> ([f32; LANES], [i32; LANES]) {
        // The caps keep the products below within single precision.
        let (lambda, alpha) = (self.penalties.lambda.min(1e18), self.penalties.alpha.min(1e18));
        let (all_gradients, all_hessians) = (gradient(self.sum), hessian(self.sum));
        let slope = (f64::from(all_gradients) / (f64::from(all_hessians) + 2.0 * lambda)) as f32;
        let (lambda, alpha, bounds) =
            (lambda as f32, alpha as f32, self.bounds.map(|end| end as f32));
        let (all_gradients, all_hessians) =
            (S::i32s::splat(simd, all_gradients), S::i32s::splat(simd, all_hessians));
        let too_few = S::i32s::splat(simd, self.penalties.least_hessian - 1);
        let lowest = S::f32s::splat(simd, if FREE { 0.0 } else { f32::NEG_INFINITY });
        let (width, mut best) = (S::f32s::LEN, ([0.0; LANES], [0; LANES]));
        for start in (0..directions.len().min(LANES)).step_by(width) {
            let lane = |slot: usize| start + Sums::<S>::lane(slot);
            let signs = S::f32s::from_fn(simd, |slot| *directions.get(lane(slot)).unwrap_or(&0.0));
            let mut sums = Sums::zero(simd);
            let (mut index, one) = (S::i32s::splat(simd, 0), S::i32s::splat(simd, 1));
            let (mut tops, mut lasts) = (lowest, index);
            for line in lines {
                let (gradients, hessians) = sums.add(simd, &line[start..][..width]);
                let others = all_hessians - hessians;
                let mut valid = hessians.min(others).simd_gt(too_few);
                let left = Side::<S>::new(gradients, hessians, lambda);
                let right = Side::<S>::new(all_gradients - gradients, others, lambda);
                let scores = if FREE {
                    // The children's scores add up to this, but for a factor and a term that are
                    // the same for every split of the node.
                    let excess = left.gradient - left.stiffness * slope;
                    excess * excess / (left.stiffness * right.stiffness)
                } else {
                    let (left, right) = (left.bounded(bounds, alpha), right.bounded(bounds, alpha));
                    valid &= ((right.0 - left.0) * signs).simd_ge(0.0);
                    left.1 + right.1
                };
                let scores = valid.select(scores, lowest);
                lasts = scores.simd_gt(tops).select(index, lasts);
                tops = scores.max(tops);
                index += one;
            }
            for (slot, (&top, &last)) in tops.as_slice().iter().zip(lasts.as_slice()).enumerate() {
                best.0[lane(slot)] = if top > lowest[0] { top } else { f32::NEG_INFINITY };
                best.1[lane(slot)] = last;
            }
        }
        best
    }
}

/// Running sums of as many lanes as a vector has words.
struct Sums<S: Simd>([S::u64s; 2]);

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self([S::u64s::splat(simd, 0); 2])
    }

    /// Adds `pairs`, and returns the sums of the gradients and of the Hessians. The lanes of the
    /// two halves alternate in them, which takes no shuffle across a vector.
    #[inline(always)]
    fn add(&mut self, simd: S, pairs: &[Pair]) -> (S::i32s, S::i32s) {
        const LOW: u64 = u32::MAX as u64;
        let (first, second) = pairs.split_at(S::u64s::LEN);
        self.0[0] += S::i64s::from_slice(simd, first).bitcast::<S::u64s>();
        self.0[1] += S::i64s::from_slice(simd, second).bitcast::<S::u64s>();
        let [first, second] = self.0;
        (((first >> 32) | (second & !LOW)).bitcast(), ((first & LOW) | (second << 32)).bitcast())
    }

    /// The lane that is at `slot` of those sums.
    #[inline(always)]
    fn lane(slot: usize) -> usize {
        slot / 2 + (slot + usize::from(cfg!(target_endian = "big"))) % 2 * S::u64s::LEN
    }
}

/// One child of a vector of splits. This is the arithmetic of [`Penalties`] in vectors.
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    gradient: S::f32s,
    /// The Hessian plus λ.
    stiffness: S::f32s,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn new(gradient: S::i32s, hessian: S::i32s, lambda: f32) -> Self {
        Self { gradient: gradient.to_float(), stiffness: hessian.to_float::<S::f32s>() + lambda }
    }

    /// The weight within `bounds`, and its score.
    #[inline(always)]
    fn bounded(self, bounds: [f32; 2], alpha: f32) -> (S::f32s, S::f32s) {
        let pull = (self.gradient.abs() - alpha).max(0.0).copysign(-self.gradient);
        let weight = (pull / self.stiffness).max(bounds[0]).min(bounds[1]);
        let linear = self.gradient * weight + weight.abs() * alpha;
        (weight, -(linear + linear + self.stiffness * weight * weight))
    }
}
