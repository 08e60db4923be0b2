//! Presents traces of different lengths as if each were padded with zeros to the longest.

use std::io;

use positioned_io::ReadAt;

use super::header::TRACE_HEADER_BYTES;
use super::layout::{Layout, MAX_SAMPLES, Probe};

/// The padding may make a file this many times as long.
const MAX_GROWTH: u64 = 16;

/// Where the traces of such a file really are.
#[derive(Debug)]
pub struct Uneven {
    traces: Vec<Stored>,
    /// The place after the last whole trace.
    end: u64,
}

#[derive(Clone, Copy, Debug)]
struct Stored {
    start: u64,
    header_bytes: u32,
    samples: u32,
}

impl<F: ReadAt> Probe<'_, F> {
    /// Whether some of the places at which `layout` expects a header hold none.
    pub(super) fn is_out_of_step(&self, layout: &Layout) -> io::Result<bool> {
        const PROBES: usize = 16;
        let interval = self.stated(layout.order, layout.first_trace)?.1;
        for trace in (0..layout.traces).step_by(layout.traces.div_ceil(PROBES) | 1) {
            let stated = self.stated(layout.order, layout.position(trace))?;
            if stated.0 != layout.samples && stated.1 != interval {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Follows each trace's own length to the next. `None` if the lengths are all alike, or junk.
    pub(super) fn uneven(&self, layout: &Layout) -> io::Result<Option<Uneven>> {
        let (order, mut end, mut traces) = (layout.order, layout.first_trace, Vec::new());
        let interval = self.stated(order, end)?.1;
        let mut one_interval = interval > 0;
        while end < self.size && !self.starts_trailer(layout, end)? {
            let (header_bytes, samples, own_interval) = self.own_lengths(order, end)?;
            let next = end + Layout { header_bytes, samples, ..*layout }.trace_bytes() as u64;
            let is_header = own_interval == interval && interval > 0;
            if next > self.size || samples > MAX_SAMPLES || samples == 0 && !is_header {
                // Lengths that do not lead to the end are junk, unless the file is only cut short or padded.
                let is_tail = is_header || self.size - end < layout.trace_bytes() as u64;
                if !(one_interval && is_tail && samples <= MAX_SAMPLES) {
                    return Ok(None);
                }
                // Only the header after it bears out a trace's length.
                let borne_out = &traces[..traces.len().saturating_sub(usize::from(!is_header))];
                return Ok(differ(borne_out).then_some(Uneven { traces, end }));
            }
            one_interval &= is_header;
            traces.push(Stored {
                start: end,
                header_bytes: header_bytes as u32,
                samples: samples as u32,
            });
            end = next;
        }
        Ok(differ(&traces).then_some(Uneven { traces, end }))
    }

    /// The layout of the padded traces, or why there is none.
    pub(super) fn padded(
        &self,
        layout: Layout,
        uneven: &Uneven,
    ) -> io::Result<Result<Layout, String>> {
        let most = |length: fn(&Stored) -> u32| {
            uneven.traces.iter().map(length).max().unwrap_or(0) as usize
        };
        let has_trailer = self.starts_trailer(&layout, uneven.end)?;
        let padded = Layout {
            // Only the first extension is read.
            header_bytes: most(|trace| trace.header_bytes).min(2 * TRACE_HEADER_BYTES),
            samples: most(|trace| trace.samples).max(1),
            traces: uneven.traces.len(),
            leftover: if has_trailer { 0 } else { self.size - uneven.end },
            has_trailer,
            ..layout
        };
        Ok(match padded.position(padded.traces) <= MAX_GROWTH * self.size {
            true => Ok(padded),
            false => Err(format!(
                "its traces differ in length, and the longest is over the limit of {MAX_GROWTH} times \
                 their mean; export it with traces of one length"
            )),
        })
    }
}

fn differ(traces: &[Stored]) -> bool {
    let lengths = |trace: &Stored| (trace.header_bytes, trace.samples);
    traces.iter().any(|trace| lengths(trace) != lengths(&traces[0]))
}

impl Uneven {
    /// Fills `out` with the bytes that the padded file, of `layout`, has from `position` on.
    pub fn read(
        &self,
        file: &impl ReadAt,
        layout: &Layout,
        position: u64,
        out: &mut [u8],
    ) -> io::Result<()> {
        out.fill(0);
        let end = position + out.len() as u64;
        let mut copy = |padded: u64, stored: u64, len: u64| {
            let (from, to) = (padded.max(position), (padded + len).min(end));
            if from >= to {
                return Ok(());
            }
            let part = &mut out[(from - position) as usize..(to - position) as usize];
            file.read_exact_at(stored + from - padded, part)
        };
        let index = |at: u64| ((at - layout.first_trace) / layout.trace_bytes() as u64) as usize;
        for trace in index(position)..self.traces.len().min(index(end) + 1) {
            let (padded, stored) = (layout.position(trace), self.traces[trace]);
            let (room, headers) = (layout.header_bytes as u64, u64::from(stored.header_bytes));
            copy(padded, stored.start, headers.min(room))?;
            let sample_bytes = u64::from(stored.samples) * layout.format.bytes() as u64;
            copy(padded + room, stored.start + headers, sample_bytes)?;
        }
        copy(layout.position(layout.traces), self.end, layout.leftover)
    }
}
