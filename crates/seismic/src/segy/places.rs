//! Where trace headers say that their traces are.

use inrush_fault_core::geometry::Point;

use super::header::{Header, extension, scaled, trace};
use super::{SampleFormat, SegyReader};
use crate::placement::Fix;

/// What one field of coordinates holds.
#[derive(Default)]
pub struct Places {
    pub fixes: Vec<Fix>,
    /// How many more, of live traces, are floats of an unknown kind.
    pub unknown: usize,
}

/// Whether each field that [`of`] reads is filled in.
#[inline]
pub fn are_given(header: Header<'_>, options: &SegyReader) -> [bool; 2] {
    let given = |[x, y]: [usize; 2]| header.i32(x) | header.i32(y) != 0;
    let either =
        |[x, y]: [usize; 2], standard| given(standard) || header.u64(x) | header.u64(y) != 0;
    match options.coordinate_bytes {
        Some(bytes) => [given(bytes); 2],
        None => [
            either(extension::CDP_XY, trace::CDP_XY),
            either(extension::SOURCE_XY, trace::SOURCE_XY)
                || either(extension::GROUP_XY, trace::GROUP_XY),
        ],
    }
}

/// The centre of the trace's bin, and the midpoint of its source and receiver. NaN stands for floats
/// of an unknown kind.
pub fn of(header: Header<'_>, options: &SegyReader) -> [Point; 2] {
    let point = |bytes| point(header, bytes, options.coordinate_format);
    let extended = |bytes: [usize; 2], standard| {
        let (x, y) = (header.f64(bytes[0]), header.f64(bytes[1]));
        if x.is_normal() || y.is_normal() { Point::new(x, y) } else { point(standard) }
    };
    options.coordinate_bytes.map(|bytes| [point(bytes); 2]).unwrap_or_else(|| {
        let source = extended(extension::SOURCE_XY, trace::SOURCE_XY);
        let group = extended(extension::GROUP_XY, trace::GROUP_XY);
        let midpoint = match [source, group].map(|end| end == Point::default()) {
            [false, false] => Point::new(0.5 * (source.x + group.x), 0.5 * (source.y + group.y)),
            _ => Point::new(source.x + group.x, source.y + group.y),
        };
        [extended(extension::CDP_XY, trace::CDP_XY), midpoint]
    })
}

/// The coordinates at `bytes`. The standard has integers, but some old systems wrote floats.
fn point(header: Header<'_>, bytes: [usize; 2], format: Option<SampleFormat>) -> Point {
    let scalar = header.i16(trace::COORDINATE_SCALAR);
    let exponents = [header.i32(bytes[0]) >> 24 & 0x7f, header.i32(bytes[1]) >> 24 & 0x7f];
    // As integers, both would be over 11,000 km.
    let are_floats = !matches!(scalar, -1000 | -10_000)
        && exponents.iter().all(|exponent| (0x42..0x4f).contains(exponent));
    let format = match format {
        Some(format) => format,
        None if !are_floats => SampleFormat::Int32,
        // As an IBM float, one would be over 260,000 km.
        None if exponents.iter().any(|&exponent| exponent >= 0x48) => SampleFormat::Ieee32,
        None => return Point::new(f64::NAN, f64::NAN),
    };
    let x = scaled(header.number(bytes[0], format), scalar);
    let y = scaled(header.number(bytes[1], format), scalar);
    if (x + y).is_finite() { Point::new(x, y) } else { Point::default() }
}
