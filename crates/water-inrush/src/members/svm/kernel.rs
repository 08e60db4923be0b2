use fearless_simd::{f32x16, prelude::*};
use inrush_fault_core::math::exp;

use crate::members::block::{Block, Lanes, ROWS};

/// Stopping at e⁻⁶⁰ keeps later products clear of slow subnormal numbers.
const LOWEST_POWER: f32 = -60.0;

/// A column whose loads never straddle two cache lines, which would halve their speed.
#[repr(align(64))]
pub(super) struct Aligned(Lanes);

/// The columns of one variant of `block`.
pub(super) fn columns(block: &Block, variant: usize) -> Vec<Aligned> {
    block.columns.iter().map(|column| Aligned(*column.of(variant))).collect()
}

/// exp(−`gamma`·|row − `point`|²) for each row of some `columns`.
#[inline(always)]
pub(super) fn radial<S: Simd>(simd: S, columns: &[Aligned], point: &[f32], gamma: f32) -> Lanes {
    let mut sums = [f32x16::splat(simd, 0.0); ROWS / 16];
    for (Aligned(lanes), &centre) in columns.iter().zip(point) {
        for (sum, values) in sums.iter_mut().zip(lanes.chunks_exact(16)) {
            let gap = f32x16::from_slice(simd, values) - centre;
            *sum = gap.mul_add(gap, *sum);
        }
    }
    let mut near = [0.0; ROWS];
    for (sum, values) in sums.into_iter().zip(near.chunks_exact_mut(16)) {
        exp((sum * -gamma).max(LOWEST_POWER)).store_slice(values);
    }
    near
}
