//! The ways that SEG-Y stores a sample.

use std::fmt;
use std::mem::MaybeUninit;
use std::str::FromStr;

use fearless_simd::{Level, dispatch};

use super::ByteOrder;

/// How a sample is stored. It parses from its name, such as `ieee32`, or its SEG-Y code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each name gives the kind of number and its bits")]
pub enum SampleFormat {
    Ibm32,
    Ieee32,
    Ieee64,
    Int8,
    Int16,
    Int24,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint24,
    Uint32,
    Uint64,
}

use SampleFormat::*;

/// Each format with its code, name and bytes, in the order of the enum.
const FORMATS: [(SampleFormat, i16, &str, usize); 13] = [
    (Ibm32, 1, "ibm32", 4),
    (Ieee32, 5, "ieee32", 4),
    (Ieee64, 6, "ieee64", 8),
    (Int8, 8, "int8", 1),
    (Int16, 3, "int16", 2),
    (Int24, 7, "int24", 3),
    (Int32, 2, "int32", 4),
    (Int64, 9, "int64", 8),
    (Uint8, 16, "uint8", 1),
    (Uint16, 11, "uint16", 2),
    (Uint24, 15, "uint24", 3),
    (Uint32, 10, "uint32", 4),
    (Uint64, 12, "uint64", 8),
];

impl SampleFormat {
    pub(super) fn from_code(code: i16) -> Option<Self> {
        FORMATS.iter().find(|entry| entry.1 == code).map(|entry| entry.0)
    }

    /// The code in the binary header.
    pub fn code(self) -> i16 {
        FORMATS[self as usize].1
    }

    /// The bytes in a sample.
    pub fn bytes(self) -> usize {
        FORMATS[self as usize].3
    }

    /// Writes every cell of `out`, from the first samples of `bytes`.
    pub(super) fn decode(self, order: ByteOrder, bytes: &[u8], out: &mut [impl Cell]) {
        match order {
            ByteOrder::Big => dispatch!(Level::new(), _ => self.decode_as::<true, _>(bytes, out)),
            ByteOrder::Little => {
                dispatch!(Level::new(), _ => self.decode_as::<false, _>(bytes, out))
            }
        }
    }

    #[inline(always)]
    fn decode_as<const BIG: bool, C: Cell>(self, bytes: &[u8], out: &mut [C]) {
        macro_rules! number {
            ($kind:ty) => {
                |word| if BIG { <$kind>::from_be_bytes(word) } else { <$kind>::from_le_bytes(word) }
            };
        }
        let three =
            |[a, b, c]: [u8; 3]| u32::from_be_bytes(if BIG { [a, b, c, 0] } else { [c, b, a, 0] });
        match self {
            Ibm32 => convert(bytes, out, number!(u32), |word| C::of(from_ibm(word))),
            Ieee32 => convert(bytes, out, number!(f32), C::of),
            Ieee64 => convert(bytes, out, number!(f64), |value| C::of(value as f32)),
            Int8 => convert(bytes, out, number!(i8), |value| C::of_short(value.into())),
            Int16 => convert(bytes, out, number!(i16), C::of_short),
            Int24 => convert(bytes, out, three, |value| C::of((value as i32 >> 8) as f32)),
            Int32 => convert(bytes, out, number!(i32), |value| C::of(value as f32)),
            Int64 => convert(bytes, out, number!(i64), |value| C::of(value as f32)),
            Uint8 => convert(bytes, out, number!(u8), |value| C::of_short(value.into())),
            Uint16 => convert(bytes, out, number!(u16), |value| C::of(value.into())),
            Uint24 => convert(bytes, out, three, |value| C::of((value >> 8) as f32)),
            Uint32 => convert(bytes, out, number!(u32), |value| C::of(value as f32)),
            Uint64 => convert(bytes, out, number!(u64), |value| C::of(value as f32)),
        }
    }
}

/// The place of a decoded sample, which need not hold a value yet.
pub(super) trait Cell: Send + Sized {
    fn of(sample: f32) -> Self;

    #[inline(always)]
    fn of_short(sample: i16) -> Self {
        Self::of(sample.into())
    }
}

impl Cell for f32 {
    #[inline(always)]
    fn of(sample: f32) -> Self {
        sample
    }
}

impl Cell for i16 {
    #[inline(always)]
    fn of(sample: f32) -> Self {
        sample as i16
    }

    #[inline(always)]
    fn of_short(sample: i16) -> Self {
        sample
    }
}

impl<T: Cell> Cell for MaybeUninit<T> {
    #[inline(always)]
    fn of(sample: f32) -> Self {
        Self::new(T::of(sample))
    }

    #[inline(always)]
    fn of_short(sample: i16) -> Self {
        Self::new(T::of_short(sample))
    }
}

#[inline(always)]
fn convert<const N: usize, T, C>(
    bytes: &[u8],
    out: &mut [C],
    number: impl Fn([u8; N]) -> T,
    value: impl Fn(T) -> C,
) {
    for (&word, cell) in bytes.as_chunks().0[..out.len()].iter().zip(out) {
        *cell = value(number(word));
    }
}

/// An IBM float is a 24-bit fraction times 16 to the power of its exponent less 64.
#[inline(always)]
fn from_ibm(word: u32) -> f32 {
    // The power of two is applied in equal halves, as the whole can be beyond the range of `f32`.
    let half_power = (2 * (word >> 24 & 0x7f) as i32 - 140).max(-126);
    let scale = f32::from_bits(((half_power + 127) as u32) << 23);
    let size = (word & 0x00ff_ffff) as i32 as f32 * scale * scale;
    f32::from_bits(size.to_bits() | word & 0x8000_0000)
}

impl fmt::Display for SampleFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(FORMATS[*self as usize].2)
    }
}

impl FromStr for SampleFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = FORMATS.iter().find(|entry| entry.2.eq_ignore_ascii_case(name));
        named.map(|entry| entry.0).or_else(|| Self::from_code(name.parse().ok()?)).ok_or_else(
            || {
                format!(
                    "`{name}` is not a sample format; give one of {}",
                    FORMATS.map(|entry| entry.2).join(", ")
                )
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ibm_floats_match_their_definition_at_every_exponent() {
        for top in 0..=255u32 {
            for fraction in [0, 1, 0x0f_ffff, 0x10_0000, 0x76_a001, 0xff_ffff] {
                let size =
                    f64::from(fraction) / 2f64.powi(24) * 16f64.powi((top & 0x7f) as i32 - 64);
                let expected = if top < 128 { size } else { -size } as f32;
                assert_eq!(from_ibm(top << 24 | fraction).to_bits(), expected.to_bits());
            }
        }
        assert_eq!(from_ibm(0xc276_a000), -118.625);
    }

    #[test]
    fn every_format_is_found_by_its_code_and_its_name() {
        for (format, ..) in FORMATS {
            assert_eq!(format.to_string().parse(), Ok(format));
            assert_eq!(format.code().to_string().parse(), Ok(format));
        }
    }
}
