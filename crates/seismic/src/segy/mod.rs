//! SEG-Y files: their traces, the grid that their headers imply, and a writer.

mod assemble;
mod binned;
mod evidence;
mod extent;
mod facts;
mod file;
mod format;
mod format_check;
mod header;
mod layout;
mod numbering;
mod opening;
mod places;
mod scan;
mod stanza;
mod strays;
mod summary;
mod text;
mod uneven;
mod vet;
mod write;

use std::path::Path;

use inrush_fault_core::{InputError, Progress, check};

pub(crate) use binned::BinnedFile;
pub use file::SegyFile;
pub use format::SampleFormat;
pub use header::ByteOrder;
pub use numbering::Numbering;
pub use summary::{GeometrySummary, SegySummary};

use crate::{Error, Survey};

/// How to read a SEG-Y file. What is left unset is worked out from the file.
///
/// Bytes are numbered from 1, as in the standard, and each is the first of a four-byte field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SegyReader {
    /// The trace-header bytes of the inline and of the crossline. Two that are only two bytes
    /// apart are two-byte fields.
    pub line_bytes: Option<[usize; 2]>,
    /// The trace-header bytes of the easting and of the northing.
    pub coordinate_bytes: Option<[usize; 2]>,
    /// The format of the coordinates: `Int32`, `Uint32`, `Ibm32` or `Ieee32`.
    pub coordinate_format: Option<SampleFormat>,
    /// The format of the samples, whatever the binary header says.
    pub sample_format: Option<SampleFormat>,
    /// The time between samples, whatever the headers say.
    pub interval_ms: Option<f64>,
    /// The time of every trace's first sample, whatever the headers say.
    pub start_ms: Option<f64>,
    /// Whether to use the whole traces of a file that is cut short.
    pub allow_truncated: bool,
}

impl SegyReader {
    /// Opens stacked data as a [`Survey`]. This passes over the file once.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Survey, Error> {
        self.open_with_progress(path, Progress::NONE)
    }

    /// As [`open`](Self::open), with a callback that can cancel.
    pub fn open_with_progress(
        &self,
        path: impl AsRef<Path>,
        progress: Progress<'_>,
    ) -> Result<Survey, Error> {
        let file = self.open_traces(path)?;
        file.require_usable()?;
        let scan = scan::Scan::of(&file, progress)?;
        assemble::survey(file, &scan)
    }

    /// Opens any SEG-Y file, prestack too, for its traces in the order stored.
    pub fn open_traces(&self, path: impl AsRef<Path>) -> Result<SegyFile, Error> {
        self.validate()?;
        SegyFile::new(path.as_ref(), self)
    }

    fn validate(&self) -> Result<(), InputError> {
        for (name, bytes) in
            [("line_bytes", self.line_bytes), ("coordinate_bytes", self.coordinate_bytes)]
        {
            bytes
                .into_iter()
                .flatten()
                .try_for_each(|byte| check::count(name, byte, 1, header::trace::LAST_WORD))?;
        }
        if let Some(format) = self.coordinate_format {
            check::parameter(
                "coordinate_format",
                format,
                format.bytes() == 4,
                "int32, uint32, ibm32 or ieee32",
            )?;
        }
        if let Some(interval) = self.interval_ms {
            check::parameter(
                "interval_ms",
                interval,
                (1e-6..=1e3).contains(&interval),
                "from 0.000001 to 1000",
            )?;
        }
        self.start_ms.map_or(Ok(()), |start| {
            check::parameter("start_ms", start, start.abs() <= 1e6, "from -1000000 to 1000000")
        })
    }
}
