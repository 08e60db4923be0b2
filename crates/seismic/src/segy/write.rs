use std::io::Write;

use inrush_fault_core::check;

use super::SampleFormat;
use super::header::{FILE_HEADER_BYTES, TEXT_BYTES, TRACE_HEADER_BYTES, binary, trace};
use super::text::to_ebcdic;
use crate::{Error, Survey};

impl Survey {
    /// Writes revision 1 SEG-Y: big-endian IEEE floats, line numbers at bytes 189 and 193 and
    /// coordinates at 181 and 185. The first 36 lines of `text` go in the textual header.
    pub fn write_segy(&self, mut out: impl Write, text: &[&str]) -> Result<(), Error> {
        let (time, (rows, columns)) = (self.time, self.grid.shape());
        let whole =
            |value: f64| (value - value.round()).abs() < 1e-6 && value.abs() <= f64::from(i16::MAX);
        check::count("samples", time.samples, 1, u16::MAX.into())?;
        let expected = "a whole number of microseconds below 32768";
        check::parameter(
            "interval_ms",
            time.interval_ms,
            whole(1000.0 * time.interval_ms),
            expected,
        )?;
        let time_scalar =
            DIVISORS.into_iter().find(|&divisor| whole(time.start_ms * f64::from(divisor)));
        check::parameter(
            "start_ms",
            time.start_ms,
            time_scalar.is_some(),
            "a number of at most four digits",
        )?;
        let reach = self
            .grid
            .bounds()
            .into_iter()
            .flatten()
            .fold(0.0, |reach, point| point.x.abs().max(point.y.abs()).max(reach));
        let map_scalar =
            DIVISORS.into_iter().rfind(|&divisor| reach * f64::from(divisor) < f64::from(i32::MAX));
        check::parameter("coordinates", reach, map_scalar.is_some(), "below 2147483647")?;
        let (time_scalar, map_scalar) = (time_scalar.unwrap_or(1), map_scalar.unwrap_or(1));

        out.write_all(&self.file_header(text)).map_err(Error::Write)?;
        for row in 0..rows {
            let samples = self.read(row..row + 1, 0..columns, 0..time.samples as isize)?;
            let mut bytes = Vec::new();
            for (column, samples) in samples.rows().into_iter().enumerate() {
                bytes.extend(self.trace_header(row, column, time_scalar, map_scalar));
                bytes.extend(samples.iter().flat_map(|sample| sample.to_be_bytes()));
            }
            out.write_all(&bytes).map_err(Error::Write)?;
        }
        out.flush().map_err(Error::Write)
    }

    fn interval_us(&self) -> i16 {
        (1000.0 * self.time.interval_ms).round() as i16
    }

    fn file_header(&self, text: &[&str]) -> Vec<u8> {
        const HORIZONTALLY_STACKED: i16 = 4;
        let closing = [
            "INLINE BYTE 189, CROSSLINE 193, CDP X 181, CDP Y 185, SCALAR 71",
            "",
            "SEG Y REV1",
            "END TEXTUAL HEADER",
        ];
        let lines = text.iter().copied().chain(std::iter::repeat("")).take(36).chain(closing);
        let cards: String =
            lines.zip(1..).map(|(line, number)| format!("C{number:2} {line:76.76}")).collect();
        let mut header: Vec<u8> = cards.chars().map(to_ebcdic).take(TEXT_BYTES).collect();
        header.resize(FILE_HEADER_BYTES, 0);
        let fields = [
            (binary::ENSEMBLE_TRACES, 1),
            (binary::INTERVAL, self.interval_us()),
            (binary::SAMPLES, self.time.samples as i16),
            (binary::FORMAT, SampleFormat::Ieee32.code()),
            (binary::SORTING, HORIZONTALLY_STACKED),
            (binary::MEASUREMENT_SYSTEM, if self.grid.unit_m == 1.0 { 1 } else { 2 }),
            (binary::REVISION, 0x0100),
            (binary::FIXED_LENGTH, 1),
        ];
        fields.into_iter().for_each(|(byte, value)| put(&mut header, byte, &value.to_be_bytes()));
        header
    }

    fn trace_header(
        &self,
        row: usize,
        column: usize,
        time_scalar: i16,
        map_scalar: i16,
    ) -> [u8; TRACE_HEADER_BYTES] {
        let (inline, crossline) = self.grid.numbers(row, column);
        let point = self.grid.point(row as f64, column as f64).unwrap_or_default();
        let [x, y] = [point.x, point.y].map(|value| (value * f64::from(map_scalar)).round() as i32);
        let sequence = (row * self.grid.crosslines.len + column + 1) as i32;
        let long = [
            (trace::SEQUENCE, sequence),
            (trace::CDP, sequence),
            (trace::CDP_XY[0], x),
            (trace::CDP_XY[1], y),
            (trace::LINES[0], inline),
            (trace::LINES[1], crossline),
        ];
        let short = [
            (trace::KIND, if self.live[(row, column)] { 1 } else { 2 }),
            (trace::COORDINATE_SCALAR, -map_scalar),
            (trace::COORDINATE_UNITS, 1),
            (trace::DELAY, (self.time.start_ms * f64::from(time_scalar)).round() as i16),
            (trace::SAMPLES, self.time.samples as i16),
            (trace::INTERVAL, self.interval_us()),
            (trace::TIME_SCALAR, if time_scalar == 1 { 0 } else { -time_scalar }),
        ];
        let mut header = [0; TRACE_HEADER_BYTES];
        long.into_iter().for_each(|(byte, value)| put(&mut header, byte, &value.to_be_bytes()));
        short.into_iter().for_each(|(byte, value)| put(&mut header, byte, &value.to_be_bytes()));
        header
    }
}

/// The scalars by which a stored integer can be divided.
const DIVISORS: [i16; 3] = [1, 10, 100];

fn put(header: &mut [u8], byte: usize, field: &[u8]) {
    header[byte - 1..][..field.len()].copy_from_slice(field);
}
