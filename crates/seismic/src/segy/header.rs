//! The fields of SEG-Y headers. Bytes are numbered from 1, as in the standard.

use serde::Serialize;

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
    pub const DELAY: usize = 109;
    pub const SAMPLES: usize = 115;
    pub const INTERVAL: usize = 117;
    pub const CDP_XY: [usize; 2] = [181, 185];
    pub const LINES: [usize; 2] = [189, 193];
    pub const TIME_SCALAR: usize = 215;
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

    /// `value` times the scalar at `byte`, or divided by it if that is negative.
    pub fn scaled(self, value: impl Into<f64>, byte: usize) -> f64 {
        match self.i16(byte) {
            scalar if scalar > 0 && is_scalar(scalar) => value.into() * f64::from(scalar),
            scalar if scalar < 0 && is_scalar(scalar) => value.into() / -f64::from(scalar),
            _ => value.into(),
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

/// The standard allows only powers of ten, and zero for one. Anything else is junk.
pub fn is_scalar(value: i16) -> bool {
    matches!(value.unsigned_abs(), 0 | 1 | 10 | 100 | 1000 | 10_000)
}

/// The printable characters of EBCDIC code page 37, in runs, each with its first byte.
const EBCDIC: [(u8, &str); 16] = [
    (0x40, " "),
    (0x4b, ".<(+|&"),
    (0x5a, "!$*);"),
    (0x60, "-/"),
    (0x6b, ",%_>?"),
    (0x79, "`:#@'=\""),
    (0x81, "abcdefghi"),
    (0x91, "jklmnopqr"),
    (0xa1, "~stuvwxyz"),
    (0xb0, "^"),
    (0xba, "[]"),
    (0xc0, "{ABCDEFGHI"),
    (0xd0, "}JKLMNOPQR"),
    (0xe0, "\\"),
    (0xe2, "STUVWXYZ"),
    (0xf0, "0123456789"),
];

fn from_ebcdic(byte: u8) -> Option<char> {
    EBCDIC.iter().find_map(|&(first, run)| run.chars().nth(byte.checked_sub(first)?.into()))
}

/// A character in EBCDIC, or `?` if it has none.
pub fn to_ebcdic(character: char) -> u8 {
    EBCDIC.iter().find_map(|&(first, run)| Some(first + run.find(character)? as u8)).unwrap_or(0x6f)
}

/// The 80-byte lines of a textual header, in EBCDIC, ASCII or an extension of ASCII such as GBK.
pub fn text_lines(bytes: &[u8]) -> Vec<String> {
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == ' ';
    let as_ascii = bytes.iter().filter(|&&byte| is_word(byte.into())).count();
    let as_ebcdic = bytes.iter().filter(|&&byte| from_ebcdic(byte).is_some_and(is_word)).count();
    let line = |card: &[u8]| -> String {
        if as_ebcdic > as_ascii {
            return card.iter().map(|&byte| from_ebcdic(byte).unwrap_or(' ')).collect();
        }
        let card: Vec<u8> = card.iter().map(|&byte| byte.max(b' ')).collect();
        inrush_fault_io::decode("".as_ref(), &card, None)
            .unwrap_or_else(|_| String::from_utf8_lossy(&card).into())
    };
    bytes
        .chunks(80)
        .map(|card| line(card).replace(char::is_control, " ").trim_end().into())
        .collect()
}
