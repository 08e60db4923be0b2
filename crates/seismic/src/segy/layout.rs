//! Where a file's traces start, how long they are and how many there are.

use std::cmp::Reverse;
use std::io;

use positioned_io::ReadAt;

use super::header::{Header, TRACE_HEADER_BYTES, binary, extension, trace};
use super::uneven::Uneven;
use super::{ByteOrder, SampleFormat};

/// The most samples in a trace.
pub const MAX_SAMPLES: usize = 10_000_000;
/// The code of fixed point with gain: four bytes, obsolete since revision 1.
const OBSOLETE_FORMAT: i16 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub order: ByteOrder,
    /// Some programs for PCs turn the bytes of the headers and forget those of the samples.
    pub sample_order: ByteOrder,
    pub format: SampleFormat,
    pub revision: u8,
    pub first_trace: u64,
    pub header_bytes: usize,
    pub samples: usize,
    pub traces: usize,
    /// The bytes after the last whole trace, other than trailers.
    pub leftover: u64,
    pub has_trailer: bool,
}

impl Layout {
    pub fn trace_bytes(&self) -> usize {
        self.header_bytes + self.samples * self.format.bytes()
    }

    pub fn position(&self, trace: usize) -> u64 {
        self.first_trace + trace as u64 * self.trace_bytes() as u64
    }

    /// The same layout with as many traces as fit before byte `end`.
    fn ending_at(self, end: u64) -> Self {
        let (data, each) = (end.saturating_sub(self.first_trace), self.trace_bytes() as u64);
        Self { traces: (data / each) as usize, leftover: data % each, ..self }
    }
}

/// A layout and, if it is that of padded traces, where they really are; or what is wrong with the file.
type Finding = Result<(Layout, Option<Uneven>), String>;

/// A file, and the 3600 bytes of headers that start at its byte `origin`.
pub struct Probe<'a, F> {
    pub file: &'a F,
    pub size: u64,
    pub origin: u64,
    pub head: &'a [u8],
}

impl<F: ReadAt> Probe<'_, F> {
    /// Finds the traces. `chosen` overrides the format code.
    pub fn layout(&self, chosen: Option<SampleFormat>) -> io::Result<Finding> {
        let orders = [ByteOrder::Big, ByteOrder::Little];
        if orders.iter().any(|&order| self.binary(order).i32(binary::BYTE_ORDER) == 0x0201_0403) {
            return Ok(Err(
                "its bytes are swapped in pairs; export it big-endian or little-endian".into(),
            ));
        }
        let coded =
            orders.into_iter().find_map(|order| Some((order, self.declared_format(order)?)));
        let readings = match (coded, chosen) {
            (Some((order, format)), _) => vec![(order, chosen.unwrap_or(format))],
            (None, Some(format)) => orders.map(|order| (order, format)).to_vec(),
            (None, None) => {
                let code = self.binary(ByteOrder::Big).i16(binary::FORMAT);
                return Ok(Err(format!(
                    "its sample format code is {code}, which SEG-Y does not define; if it is SEG-Y, \
                     name the format with --sample-format"
                )));
            }
        };
        let mut candidates = Vec::new();
        for (order, format) in readings {
            candidates.extend(self.candidates(order, format)?);
        }
        self.choose(&candidates)
    }

    pub(super) fn binary(&self, order: ByteOrder) -> Header<'_> {
        Header { bytes: self.head, order }
    }

    fn declared_format(&self, order: ByteOrder) -> Option<SampleFormat> {
        match self.binary(order).i16(binary::FORMAT) {
            OBSOLETE_FORMAT => Some(SampleFormat::Ibm32),
            code => SampleFormat::from_code(code),
        }
    }

    /// The major and the minor revision. Some writers swap the two bytes.
    pub(super) fn revision(&self) -> (u8, u8) {
        match self.head[binary::REVISION - 1..] {
            [2, minor, ..] | [minor @ 0..=1, 2, ..] => (2, minor),
            [1, minor, ..] | [minor @ 0, 1, ..] => (1, minor),
            _ => (0, 0),
        }
    }

    /// The layouts that the headers allow, the most official first. Old files have junk in
    /// the fields that later revisions took, so each has a fallback that ignores them.
    fn candidates(&self, order: ByteOrder, format: SampleFormat) -> io::Result<Vec<Layout>> {
        let (header, revision) = (self.binary(order), self.revision().0);
        let extended = |order| match revision {
            2 => self.binary(order).i32(binary::EXTENDED_SAMPLES) as usize,
            _ => 0,
        };
        let mut candidates = Vec::new();
        for first_trace in self.starts(order)? {
            let (header_bytes, stated, _) = self.own_lengths(order, first_trace)?;
            // segyio 1.9 leaves the extended count big-endian in a little-endian file.
            let counts = [
                extended(order),
                header.u16(binary::SAMPLES).into(),
                stated,
                extended(ByteOrder::Big),
            ];
            for samples in counts.into_iter().filter(|count| (1..=MAX_SAMPLES).contains(count)) {
                let layout = Layout {
                    order,
                    sample_order: order,
                    format,
                    revision,
                    first_trace,
                    header_bytes,
                    samples,
                    traces: 0,
                    leftover: 0,
                    has_trailer: false,
                };
                let end = self.end(&layout)?;
                candidates.push(Layout { has_trailer: end < self.size, ..layout.ending_at(end) });
            }
        }
        Ok(candidates)
    }

    /// The most headers that follow a trace's standard one.
    fn extra_headers(&self, order: ByteOrder) -> u16 {
        let half = |offset| self.binary(order).u16(binary::EXTRA_TRACE_HEADERS + offset);
        match self.revision() {
            (2, 0) if half(0) == 0 => half(2),
            // Revision 2.1 gave the field's second half to the type of survey.
            (2, _) => half(0),
            _ => 0,
        }
    }

    /// The bytes of headers, the samples and the interval that the trace at `position` says it has.
    pub(super) fn own_lengths(
        &self,
        order: ByteOrder,
        position: u64,
    ) -> io::Result<(usize, usize, u16)> {
        let most = self.extra_headers(order);
        let mut bytes = [0; 2 * TRACE_HEADER_BYTES];
        let bytes = &mut bytes[..TRACE_HEADER_BYTES * (1 + usize::from(most > 0))];
        let header = self.trace_header(order, position, bytes)?;
        let own = header.u16(extension::EXTRA_TRACE_HEADERS);
        let extra = if (1..most).contains(&own) { own } else { most };
        Ok((
            TRACE_HEADER_BYTES * (1 + usize::from(extra)),
            header.samples(),
            header.u16(trace::INTERVAL),
        ))
    }

    /// The samples and interval that the standard header at `position` states.
    pub(super) fn stated(&self, order: ByteOrder, position: u64) -> io::Result<(usize, u16)> {
        let mut bytes = [0; TRACE_HEADER_BYTES];
        let header = self.trace_header(order, position, &mut bytes)?;
        Ok((header.samples(), header.u16(trace::INTERVAL)))
    }

    /// Reads into `bytes`, or leaves them as they are if they would reach past the end.
    fn trace_header<'a>(
        &self,
        order: ByteOrder,
        position: u64,
        bytes: &'a mut [u8],
    ) -> io::Result<Header<'a>> {
        if position + bytes.len() as u64 <= self.size {
            self.file.read_exact_at(position, bytes)?;
        }
        Ok(Header { bytes, order })
    }

    /// Whether later trace headers, where `layout` expects them, repeat what the first states.
    fn confirmed(&self, layout: &Layout) -> io::Result<bool> {
        let stated = |trace| self.stated(layout.order, layout.position(trace));
        let first = stated(0)?;
        // Zeros, or the spaces of a textual header, repeat too.
        let is_filler = first.0 == usize::from(first.1) && first.0 != layout.samples;
        let repeats = layout.traces > 1
            && !is_filler
            && (stated(1)? == first
                || stated(layout.traces / 2 + 1)? == first
                || stated(layout.traces - 1)? == first);
        Ok(repeats)
    }

    fn choose(&self, candidates: &[Layout]) -> io::Result<Finding> {
        let Some(&official) = candidates.first() else {
            return Ok(Err(format!(
                "no header gives a number of samples in a trace from 1 to the limit of {MAX_SAMPLES}; export it again"
            )));
        };
        let mut best = (official, (false, false, None));
        for layout in candidates {
            // A junk count of extended headers can skip a whole number of traces and still fit.
            let samples =
                |trace| self.stated(layout.order, layout.position(trace)).map(|found| found.0);
            let starts_with_trace = samples(0)? == layout.samples || samples(1)? == layout.samples;
            let earliness = starts_with_trace.then_some(Reverse(layout.first_trace));
            let merit = (self.confirmed(layout)?, layout.leftover == 0, earliness);
            if merit > best.1 {
                best = (*layout, merit);
            }
        }
        let (layout, (confirmed, whole, _)) = best;
        let is_fixed = confirmed && self.binary(layout.order).i16(binary::FIXED_LENGTH) == 1;
        if (!whole || !is_fixed && self.is_out_of_step(&layout)?)
            && let Some(uneven) = self.uneven(&official)?
        {
            return Ok(self.padded(official, &uneven)?.map(|padded| (padded, Some(uneven))));
        }
        for format in
            [SampleFormat::Ieee32, SampleFormat::Int16, SampleFormat::Int8, SampleFormat::Ieee64]
        {
            let other = Layout { format, ..official }.ending_at(self.size);
            if !confirmed && other.leftover == 0 && self.confirmed(&other)? {
                return Ok(Err(format!(
                    "the format {} has {} bytes a sample, but the spacing of the traces shows {}; \
                     name the true format with --sample-format",
                    official.format,
                    official.format.bytes(),
                    format.bytes()
                )));
            }
        }
        Ok(Ok((layout, None)))
    }
}
