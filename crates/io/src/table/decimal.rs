//! Bare numbers, which take most of the time that reading a large file does.

/// The finite number with which `bytes` start, as Rust spells it, and its length.
#[inline(always)]
pub fn leading_number(bytes: &[u8]) -> Option<(f64, usize)> {
    // Kept in registers: merged with the other path's `Option`, they would go through memory.
    let (value, length) = match short_decimal(bytes) {
        Some(short) => short,
        None => any_number(bytes)?,
    };
    Some((value, length))
}

#[cold]
#[inline(never)]
fn any_number(bytes: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(bytes).ok().filter(|(value, _): &(f64, _)| value.is_finite())
}

/// The finite number that is the whole of `bytes`.
#[inline(always)]
pub(super) fn bare_number(bytes: &[u8]) -> Option<f64> {
    leading_number(bytes).filter(|&(_, length)| length == bytes.len()).map(|(value, _)| value)
}

/// A measurement such as `296.16`. Its few digits and its power of ten are both exact, so one
/// division rounds it rightly.
#[inline(always)]
fn short_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    const TENS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let is_negative = bytes.first() == Some(&b'-');
    let (mut at, mut digits) = (usize::from(is_negative), 0_i64);
    let mut take_digits = |at: &mut usize| {
        let start = *at;
        while let Some(digit @ b'0'..=b'9') = bytes.get(*at) {
            digits = digits.wrapping_mul(10).wrapping_add((digit - b'0').into());
            *at += 1;
        }
        *at - start
    };
    let (whole, mut decimals) = (take_digits(&mut at), 0);
    if bytes.get(at) == Some(&b'.') {
        at += 1;
        decimals = take_digits(&mut at);
    }
    let is_short = (1..TENS.len()).contains(&(whole + decimals))
        && !matches!(bytes.get(at), Some(b'e' | b'E'));
    let size = is_short.then(|| digits as f64 / TENS[decimals])?;
    Some((if is_negative { -size } else { size }, at))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_bare_number_has_the_bits_that_the_standard_library_gives_it(
            text in "[-+]?[0-9]{0,12}\\.?[0-9]{0,12}([eE][-+]?[0-9]{0,3})?|[-+.e0 1nafi]{0,5}"
        ) {
            let expected = text.parse::<f64>().ok().filter(|value| value.is_finite());
            prop_assert_eq!(super::bare_number(text.as_bytes()).map(f64::to_bits), expected.map(f64::to_bits));
        }
    }
}
