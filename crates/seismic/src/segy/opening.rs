//! Opens a file, and checks its length and its interval.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use positioned_io::{RandomAccessFile, ReadAt};

use super::header::{FILE_HEADER_BYTES, Header, binary};
use super::layout::{Layout, Probe};
use super::{SegyFile, SegyReader, extent, stanza};
use crate::Error;

impl SegyFile {
    /// Opens a file with the default [`SegyReader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        SegyReader::default().open_traces(path)
    }

    /// Whether `path` is named like SEG-Y, or starts with binary data that is no workbook.
    pub fn recognises(path: impl AsRef<Path>) -> bool {
        let (path, mut head) = (path.as_ref(), [0; FILE_HEADER_BYTES]);
        let named = path.extension().is_some_and(|found| {
            found.eq_ignore_ascii_case("sgy") || found.eq_ignore_ascii_case("segy")
        });
        // Reading from a pipe would use up its bytes.
        let read = path.is_file()
            && File::open(path).and_then(|file| file.read_exact_at(0, &mut head)).is_ok();
        let is_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        named || read && head.contains(&0) && !inrush_fault_io::is_workbook(&head) && !is_utf16
    }

    pub(super) fn new(path: &Path, options: &SegyReader) -> Result<Self, Error> {
        let failed = |cause| Error::read(path, cause);
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        let size = metadata.len();
        if !metadata.is_file() {
            return Err(Error::content(
                path,
                "this is a folder or a pipe; give a SEG-Y file on disk",
            ));
        }
        if size < FILE_HEADER_BYTES as u64 {
            let problem = format!(
                "its {size} bytes are fewer than SEG-Y's headers take; it is truncated or not SEG-Y"
            );
            return Err(Error::content(path, problem));
        }
        let file = RandomAccessFile::try_new(file).map_err(failed)?;
        let mut head = vec![0; FILE_HEADER_BYTES];
        file.read_exact_at(0, &mut head).map_err(failed)?;
        let origin = extent::label_bytes(&head).min(size - FILE_HEADER_BYTES as u64);
        file.read_exact_at(origin, &mut head).map_err(failed)?;
        let probe = Probe { file: &file, size, origin, head: &head };
        let found = probe.layout(options.sample_format).map_err(failed)?;
        let (layout, uneven) = found.map_err(|problem| Error::content(path, problem))?;
        let (mut options, mut notes) = (options.clone(), Vec::new());
        if let Some(xml) = probe.stanza(&layout, "seg:layout").map_err(failed)? {
            notes = stanza::apply(&xml, &mut options);
        } else if probe.stanza(&layout, "seg:traceheadermapping").map_err(failed)?.is_some() {
            notes.push("its mapping of the trace headers is not followed; check the line numbers and coordinates".into());
        }
        notes.extend(uneven.is_some().then(|| {
            format!(
                "its traces differ in length, and are padded with zeros to {} samples",
                layout.samples
            )
        }));
        let mut opened = Self {
            path: path.into(),
            file: Arc::new(file),
            head,
            layout,
            uneven: uneven.map(Arc::new),
            interval_ms: options.interval_ms,
            problems: Vec::new(),
            notes,
            options,
            format_contradicted: false,
        };
        opened.check_length()?;
        opened.check_format()?;
        if opened.interval_ms.is_none() {
            opened.find_interval()?;
        }
        Ok(opened)
    }

    /// Visits up to 64 traces, spread over the file, with at most so many of their `samples`.
    pub(super) fn sample_traces(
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

    fn check_length(&mut self) -> Result<(), Error> {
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
        if self.options.allow_truncated && traces > 0 {
            self.notes.push(cut);
        } else {
            self.problems.push(format!(
                "{cut}; copy it again, or use its whole traces with --allow-truncated"
            ));
        }
        Ok(())
    }

    fn find_interval(&mut self) -> Result<(), Error> {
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
