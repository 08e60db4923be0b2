//! The fields of SEG-Y headers. Bytes are numbered from 1, as in the standard.

use serde::Serialize;

use super::SampleFormat;

pub const TEXT_BYTES: usize = 3200;
pub const FILE_HEADER_BYTES: usize = 3600;
pub const TRACE_HEADER_BYTES: usize = 240;

/// Fields of the binary file header.
pub mod binary {
    pub const ENSEMBLE_TRACES: usize = 3213;
    pub const INTERVAL: usize = 3217;
    pub const SAMPLES: usize = 3221;
    pub const FORMAT: usize = 3225;
    pub const SORTING: usize = 3229;
    pub const MEASUREMENT_SYSTEM: usize = 3255;
    pub const EXTENDED_SAMPLES: usize = 3269;
    pub const EXTENDED_INTERVAL: usize = 3273;
    pub const BYTE_ORDER: usize = 3297;
    pub const REVISION: usize = 3501;
    pub const FIXED_LENGTH: usize = 3503;
    pub const EXTENDED_TEXTS: usize = 3505;
    pub const EXTRA_TRACE_HEADERS: usize = 3507;
    pub const TRACES: usize = 3513;
    pub const FIRST_TRACE: usize = 3521;
    pub const TRAILERS: usize = 3529;
}

/// Fields of a trace header.
pub mod trace {
    pub const SEQUENCE: usize = 5;
    pub const SHOT_AND_CHANNEL: [usize; 2] = [9, 13];
    pub const CDP: usize = 21;
    pub const KIND: usize = 29;
    pub const OFFSET: usize = 37;
    pub const COORDINATE_SCALAR: usize = 71;
    pub const SOURCE_XY: [usize; 2] = [73, 77];
    pub const GROUP_XY: [usize; 2] = [81, 85];
    pub const COORDINATE_UNITS: usize = 89;
    pub const LAG: usize = 105;
    pub const DELAY: usize = 109;
    pub const SAMPLES: usize = 115;
    pub const INTERVAL: usize = 117;
    pub const CDP_XY: [usize; 2] = [181, 185];
    pub const LINES: [usize; 2] = [189, 193];
    pub const TIME_SCALAR: usize = 215;
    /// The last place for a field of four bytes.
    pub const LAST_WORD: usize = 237;
}

/// Fields of revision 2's first extension, counted from the start of the standard header before
/// it. One that is not zero overrides the standard header's.
pub mod extension {
    pub const CDP: usize = 240 + 25;
    pub const SOURCE_XY: [usize; 2] = [240 + 97, 240 + 105];
    pub const GROUP_XY: [usize; 2] = [240 + 113, 240 + 121];
    pub const OFFSET: usize = 240 + 129;
    pub const SAMPLES: usize = 240 + 137;
    pub const INTERVAL: usize = 240 + 145;
    pub const EXTRA_TRACE_HEADERS: usize = 240 + 157;
    pub const CDP_XY: [usize; 2] = [240 + 161, 240 + 169];
}

/// The order of the bytes of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ByteOrder {
    /// The most significant first, as in most SEG-Y files.
    Big,
    /// The least significant first.
    Little,
}

impl ByteOrder {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Big { Self::Little } else { Self::Big }
    }

    /// Turns bytes in this order into big-endian ones.
    #[inline(always)]
    pub(super) fn to_big<const N: usize>(self, mut bytes: [u8; N]) -> [u8; N] {
        if self == Self::Little {
            bytes.reverse();
        }
        bytes
    }
}

/// A header. A field beyond its end reads as zero.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub bytes: &'a [u8],
    pub order: ByteOrder,
}

impl Header<'_> {
    #[inline(always)]
    fn field<const N: usize>(self, byte: usize) -> [u8; N] {
        let field = self.bytes.get(byte - 1..).and_then(<[u8]>::first_chunk);
        self.order.to_big(field.copied().unwrap_or([0; N]))
    }

    pub fn i16(self, byte: usize) -> i16 {
        i16::from_be_bytes(self.field(byte))
    }

    pub fn u16(self, byte: usize) -> u16 {
        u16::from_be_bytes(self.field(byte))
    }

    pub fn i32(self, byte: usize) -> i32 {
        i32::from_be_bytes(self.field(byte))
    }

    pub fn u64(self, byte: usize) -> u64 {
        u64::from_be_bytes(self.field(byte))
    }

    pub fn f64(self, byte: usize) -> f64 {
        f64::from_be_bytes(self.field(byte))
    }

    /// The four bytes at `byte`, as a number in `format`.
    pub fn number(self, byte: usize, format: SampleFormat) -> f64 {
        match format {
            SampleFormat::Int32 => self.i32(byte).into(),
            SampleFormat::Uint32 => self.i32(byte).cast_unsigned().into(),
            float => {
                let mut value = [0.0];
                float.decode(ByteOrder::Big, &self.field::<4>(byte), &mut value);
                value[0].into()
            }
        }
    }

    /// The samples that a trace's header and its extension state.
    pub fn samples(self) -> usize {
        match self.i32(extension::SAMPLES) {
            extended @ 1.. => extended as usize,
            _ => self.u16(trace::SAMPLES).into(),
        }
    }

    /// The interval that they state, in microseconds.
    pub fn interval_us(self) -> f64 {
        let extended = self.f64(extension::INTERVAL);
        if extended.is_normal() { extended } else { self.i16(trace::INTERVAL).into() }
    }
}

/// `value` times `scalar`, or divided by it if that is negative.
pub fn scaled(value: f64, scalar: i16) -> f64 {
    match scalar {
        1.. if is_scalar(scalar) => value * f64::from(scalar),
        ..=-1 if is_scalar(scalar) => value / -f64::from(scalar),
        _ => value,
    }
}

/// The standard allows only powers of ten, and zero for one. Anything else is junk.
pub fn is_scalar(value: i16) -> bool {
    matches!(value.unsigned_abs(), 0 | 1 | 10 | 100 | 1000 | 10_000)
}
