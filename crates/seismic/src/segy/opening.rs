//! What is checked when a file is opened: its length, its sample format and its interval.

use super::header::{Header, binary};
use super::layout::Layout;
use super::{SampleFormat, SegyFile, evidence};
use crate::Error;

impl SegyFile {
    /// Visits up to 64 traces, spread over the file, with at most so many of their `samples`.
    fn sample_traces(
        &self,
        samples: usize,
        mut visit: impl FnMut(Header<'_>, &[u8]),
    ) -> Result<(), Error> {
        let (layout, mut buffer) = (self.layout, Vec::new());
        let len = layout.header_bytes + samples.min(layout.samples) * layout.format.bytes();
        // An odd stride does not keep landing on the dead edge of a grid.
        for trace in (0..self.traces()).step_by(self.traces().div_ceil(64) | 1) {
            let stored = self.bytes_at(layout.position(trace), len, &mut buffer)?;
            let (bytes, samples) = stored.split_at(layout.header_bytes);
            visit(Header { bytes, order: layout.order }, samples);
        }
        Ok(())
    }

    pub(super) fn check_length(&mut self, allow_truncated: bool) -> Result<(), Error> {
        let Layout { traces, leftover, revision, has_trailer, .. } = self.layout;
        let promised = if revision == 2 { self.binary().u64(binary::TRACES) } else { 0 };
        let lacks_trailer =
            revision == 2 && self.binary().i32(binary::TRAILERS) > 0 && !has_trailer;
        let mut buffer = Vec::new();
        let tail = self.bytes_at(self.layout.position(traces), leftover as usize, &mut buffer)?;
        // Tape images are padded to a whole block, and DOS ended files with a control character.
        let padding = tail.iter().all(|byte| matches!(byte, 0 | 0x1a | b'\r' | b'\n'));
        let cut = if promised > traces as u64 {
            format!(
                "the file is truncated: it holds {traces} of the {promised} traces that its header promises"
            )
        } else if !padding {
            let whole = self.layout.trace_bytes();
            format!(
                "the file is truncated: after {traces} whole traces it ends {leftover} bytes into one of {whole}"
            )
        } else if lacks_trailer && promised == 0 {
            "the file is truncated: it lacks the trailer that its header promises".into()
        } else {
            self.problems.extend(
                (traces == 0).then(|| "the file has headers but no traces; export it again".into()),
            );
            self.notes.extend(
                (leftover > 0)
                    .then(|| format!("{leftover} bytes of padding follow the last trace")),
            );
            return Ok(());
        };
        if allow_truncated && traces > 0 {
            self.notes.push(cut);
        } else {
            self.problems.push(format!(
                "{cut}; copy it again, or use its whole traces with --allow-truncated"
            ));
        }
        Ok(())
    }

    pub(super) fn check_format(&mut self) -> Result<(), Error> {
        if self.layout.format.bytes() != 4 {
            return Ok(());
        }
        let (code, mut words) = (self.binary().i16(binary::FORMAT), Vec::new());
        self.sample_traces(4096, |header, samples| {
            let stored = samples.as_chunks().0.iter();
            words.extend(stored.map(|&word| u32::from_be_bytes(header.order.to_big(word))));
        })?;
        let declared = SampleFormat::from_code(code);
        let name = declared.map_or("fixed point with gain".into(), |format| format.to_string());
        let problem = match (evidence::contradiction(declared, words), declared) {
            (Some(shown), _) => {
                self.layout.format = shown;
                format!(
                    "the format code is {code} ({name}), but the samples contradict it and look like \
                     {shown}; settle it with --sample-format {shown}"
                )
            }
            (None, None) => {
                let problem = format!(
                    "the format code is {code} ({name}), which is obsolete and not read; export it as \
                     floats or, if the code is wrong, name the format with --sample-format"
                );
                return Err(Error::content(&self.path, problem));
            }
            (None, Some(_)) => return Ok(()),
        };
        self.format_contradicted = true;
        self.problems.push(problem);
        Ok(())
    }

    pub(super) fn find_interval(&mut self) -> Result<(), Error> {
        let mut stated = Vec::new();
        self.sample_traces(0, |header, _| stated.push(header.interval_us()))?;
        // Junk differs from trace to trace, so a value counts only if most traces agree on it.
        let agreed =
            |value: &f64| 2 * stated.iter().filter(|&other| other == value).count() > stated.len();
        let valid = |us: f64| (1e-3..=1e6).contains(&us).then_some(us);
        let in_traces = stated.iter().copied().find(agreed).and_then(valid);
        let in_binary = valid(self.binary().i16(binary::INTERVAL).into());
        let extended = valid(self.binary().f64(binary::EXTENDED_INTERVAL))
            .filter(|_| self.layout.revision == 2);
        let problem = match (extended, in_binary, in_traces) {
            (None, None, None) => "no header gives a valid sample interval".into(),
            // The binary header holds whole microseconds, and a trace's extension need not.
            (None, Some(binary), Some(traces)) if (binary - traces).abs() >= 1.0 => {
                format!(
                    "the sample interval is {binary} µs in the binary header but {traces} µs in the traces"
                )
            }
            _ => {
                self.interval_ms = extended.or(in_traces).or(in_binary).map(|us| us / 1000.0);
                return Ok(());
            }
        };
        self.problems.push(format!("{problem}; give it with --interval-ms"));
        Ok(())
    }
}
