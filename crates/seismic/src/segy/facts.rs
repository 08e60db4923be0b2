//! What one trace's header says.

use super::header::{Header, extension, scaled, trace};
use super::{SegyFile, places};
use crate::survey::is_live;

#[derive(Clone, Copy, Debug, Default)]
pub struct TraceFacts {
    pub lines: [i32; 2],
    pub cdp: i32,
    pub offset: i32,
    /// Whether each of the two fields of coordinates is filled in.
    pub has_place: [bool; 2],
    pub delay: i16,
    pub time_scalar: i16,
    pub interval_us: u16,
    /// Whether the header is wrong about both the samples and their interval.
    pub junk: bool,
    pub live: bool,
}

impl TraceFacts {
    #[inline]
    pub fn start_ms(&self) -> f64 {
        scaled(self.delay.into(), self.time_scalar)
    }

    #[inline]
    pub fn of(header: Header<'_>, samples: &[f32], file: &SegyFile) -> Self {
        let options = &file.options;
        let contradicts = |byte, truth: f64| {
            header.u16(byte) != 0 && (f64::from(header.u16(byte)) - truth).abs() > 0.5
        };
        let junk = contradicts(trace::SAMPLES, samples.len() as f64)
            && contradicts(trace::INTERVAL, 1000.0 * file.interval_ms.unwrap_or(0.0));
        let or_standard =
            |extended: i32, byte| if extended == 0 { header.i32(byte) } else { extended };
        Self {
            lines: match options.line_bytes.unwrap_or(trace::LINES) {
                bytes @ [a, b] if a.abs_diff(b) == 2 => bytes.map(|byte| header.i16(byte).into()),
                bytes => bytes.map(|byte| header.i32(byte)),
            },
            cdp: or_standard(header.u64(extension::CDP) as i32, trace::CDP),
            offset: or_standard(header.f64(extension::OFFSET) as i32, trace::OFFSET),
            has_place: places::are_given(header, options),
            delay: header.i16(trace::DELAY),
            time_scalar: header.i16(trace::TIME_SCALAR),
            interval_us: header.interval_us() as u16,
            junk,
            live: is_seismic(kind(header, file.layout.revision), file.layout.revision)
                && is_live(samples.iter()),
        }
    }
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
