//! What one trace's header says.

use inrush_fault_core::geometry::Point;

use super::header::{Header, extension, scaled, trace};
use super::{SampleFormat, SegyFile};
use crate::survey::is_live;

#[derive(Clone, Copy, Debug)]
pub struct TraceFacts {
    pub lines: [i32; 2],
    pub cdp: i32,
    pub offset: i32,
    /// Where the bin's centre is said to be, and the midpoint of source and receiver. NaN
    /// stands for floats of an unknown kind.
    pub places: [Point; 2],
    pub coordinate_units: i16,
    pub delay: i16,
    pub time_scalar: i16,
    pub interval_us: u16,
    /// Whether the header is wrong about both the samples and their interval.
    pub junk: bool,
    pub live: bool,
}

impl TraceFacts {
    pub fn start_ms(&self) -> f64 {
        scaled(self.delay.into(), self.time_scalar)
    }

    pub fn of(header: Header<'_>, samples: &[f32], file: &SegyFile) -> Self {
        let options = &file.options;
        let point = |bytes| point(header, bytes, options.coordinate_format);
        let extended = |bytes: [usize; 2], standard| {
            let (x, y) = (header.f64(bytes[0]), header.f64(bytes[1]));
            if x.is_normal() || y.is_normal() { Point::new(x, y) } else { point(standard) }
        };
        let places = options.coordinate_bytes.map(|bytes| [point(bytes); 2]).unwrap_or_else(|| {
            let source = extended(extension::SOURCE_XY, trace::SOURCE_XY);
            let group = extended(extension::GROUP_XY, trace::GROUP_XY);
            let midpoint = match [source, group].map(|end| end == Point::default()) {
                [false, false] => {
                    Point::new(0.5 * (source.x + group.x), 0.5 * (source.y + group.y))
                }
                _ => Point::new(source.x + group.x, source.y + group.y),
            };
            [extended(extension::CDP_XY, trace::CDP_XY), midpoint]
        });
        let stated = [
            (trace::SAMPLES, samples.len() as f64),
            (trace::INTERVAL, 1000.0 * file.interval_ms.unwrap_or(0.0)),
        ];
        let junk = stated
            .iter()
            .all(|&(byte, truth)| ![0.0, truth.round()].contains(&header.u16(byte).into()));
        let or_standard =
            |extended: i32, byte| if extended == 0 { header.i32(byte) } else { extended };
        Self {
            lines: match options.line_bytes.unwrap_or(trace::LINES) {
                bytes @ [a, b] if a.abs_diff(b) == 2 => bytes.map(|byte| header.i16(byte).into()),
                bytes => bytes.map(|byte| header.i32(byte)),
            },
            cdp: or_standard(header.u64(extension::CDP) as i32, trace::CDP),
            offset: or_standard(header.f64(extension::OFFSET) as i32, trace::OFFSET),
            places,
            coordinate_units: header.i16(trace::COORDINATE_UNITS),
            delay: header.i16(trace::DELAY),
            time_scalar: header.i16(trace::TIME_SCALAR),
            interval_us: header.interval_us() as u16,
            junk,
            live: is_seismic(kind(header, file.layout.revision), file.layout.revision)
                && is_live(samples.iter()),
        }
    }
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

/// A trace's identification code, without revision 2's mark for an interpolated trace.
pub fn kind(header: Header<'_>, revision: u8) -> i16 {
    const INTERPOLATED: i16 = 16_384;
    match header.i16(trace::KIND) {
        marked @ INTERPOLATED.. if revision == 2 => marked - INTERPOLATED,
        kind => kind,
    }
}

/// Whether a [`kind`] is none of dead, dummy and the signals that are not seismic data, such as
/// a time break or a sweep. Revision 0 left the codes above 8 to its users.
fn is_seismic(kind: i16, revision: u8) -> bool {
    !matches!((kind, revision), (2..=8, _) | (9 | 10 | 18..=22, 1..) | (23 | 24 | 26..=41, 2..))
}
