//! Arithmetic on several numbers at once, which the standard library lacks.

use fearless_simd::{SimdFloatElement, prelude::*};

/// Adding this rounds a number below 2⁵¹ and leaves it in the low bits. Unlike `round`, that is
/// done to several at once on any processor.
pub const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

/// `f32` and `f64`, with what [`exp`] has to know of each.
pub trait Precision: SimdFloatElement {
    /// The bits that are stored after the point.
    const FRACTION_BITS: u32;
    /// The exponent's bias.
    const BIAS: f64;
    /// The terms of the series that this precision needs.
    const TERMS: usize;

    /// The nearest number of this precision.
    fn nearest(value: f64) -> Self;
}

impl Precision for f32 {
    const FRACTION_BITS: u32 = 23;
    const BIAS: f64 = 127.0;
    const TERMS: usize = 8;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Precision for f64 {
    const FRACTION_BITS: u32 = 52;
    const BIAS: f64 = 1023.0;
    const TERMS: usize = 14;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value
    }
}

/// In two parts, of which the first is short enough to multiply exactly.
const LN_2: [f64; 2] = [355.0 / 512.0, -2.121_944_400_546_905_8e-4];

const TAYLOR: [f64; 14] = {
    let (mut terms, mut power) = ([1.0; 14], 1);
    while power < terms.len() {
        terms[power] = terms[power - 1] / power as f64;
        power += 1;
    }
    terms
};

/// eˣ to two roundings, for x within ±80 in single precision and ±700 in double. Any other x
/// gives nonsense, so clamp it first. Processors without fused multiply-add round differently.
#[inline(always)]
pub fn exp<S: Simd, V: SimdFloat<S, Element = P>, P: Precision>(x: V) -> V {
    // Adding this leaves the nearest integer, with the exponent's bias, in the lowest bits.
    let rounder = P::nearest(1.5 * (1_u64 << P::FRACTION_BITS) as f64 + P::BIAS);
    let shifted = x.mul_add(P::nearest(std::f64::consts::LOG2_E), rounder);
    let twos = shifted - rounder;
    let rest = twos.mul_add(P::nearest(-LN_2[1]), twos.mul_add(P::nearest(-LN_2[0]), x));
    let mut series = V::splat(x.token(), P::nearest(TAYLOR[P::TERMS - 1]));
    for &term in TAYLOR[..P::TERMS - 1].iter().rev() {
        series = series.mul_add(rest, P::nearest(term));
    }
    series * V::from_bits(shifted.to_bits() << P::FRACTION_BITS)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, f32x4, f64x2};

    use super::*;

    #[test]
    fn both_precisions_are_within_two_roundings_over_their_range() {
        for level in [Level::new(), Level::baseline()] {
            for share in (-50_000..=50_000).map(|step| f64::from(step) / 50_000.0) {
                let (single, double) = (80.0 * share as f32, 700.0 * share);
                let found = dispatch!(level, simd => {
                    (exp(f32x4::splat(simd, single))[0], exp(f64x2::splat(simd, double))[0])
                });
                let error = f64::from(found.0) / f64::from(single).exp() - 1.0;
                assert!(error.abs() <= 2.0 * f64::from(f32::EPSILON), "{single}: {error}");
                let error = found.1 / double.exp() - 1.0;
                assert!(error.abs() <= 2.0 * f64::EPSILON, "{double}: {error}");
            }
        }
    }
}
