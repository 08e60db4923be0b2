use std::path::Path;

use inrush_fault_core::Progress;
use inrush_fault_core::geometry::Point;
use serde::Serialize;

use super::scan::Scan;
use super::{ByteOrder, Numbering, SegyReader, assemble};
use crate::{Axis, Error, Survey};

/// What a SEG-Y file holds, whether or not it can be opened as a [`Survey`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SegySummary {
    /// The whole traces stored.
    pub traces: usize,
    /// The samples in the longest trace.
    pub samples: usize,
    /// The time between samples, unless the headers leave it in doubt.
    pub interval_us: Option<f64>,
    /// The time of the earliest sample.
    pub start_ms: f64,
    /// The mean of every finite sample, dead traces included.
    pub mean: Option<f64>,
    /// The root mean square of the same samples.
    pub rms: Option<f64>,
    /// The format in which the samples were read.
    pub sample_format: String,
    /// The order of the bytes.
    pub byte_order: ByteOrder,
    /// The major revision of the standard.
    pub revision: u8,
    /// The traces that are flagged dead or are constant.
    pub dead_traces: usize,
    /// The grid, if the traces make one.
    pub geometry: Option<GeometrySummary>,
    /// Why the file cannot be opened as a survey, each with its remedy.
    pub problems: Vec<String>,
    /// What the reader assumed or left out.
    pub notes: Vec<String>,
    /// The textual header.
    pub text: Vec<String>,
}

/// The grid of a SEG-Y file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GeometrySummary {
    /// Whether it is a 2D line.
    pub is_line: bool,
    /// The numbers of the rows.
    pub inlines: Axis,
    /// The numbers of the columns.
    pub crosslines: Axis,
    /// Where those numbers came from.
    pub numbering: Option<Numbering>,
    /// The bins that have a live trace.
    pub live_bins: usize,
    /// The distance between inlines and between crosslines.
    pub bin_m: Option<[f64; 2]>,
    /// The south-west and north-east corners of the box around the bins.
    pub bounds: Option<[Point; 2]>,
}

impl From<&Survey> for GeometrySummary {
    fn from(survey: &Survey) -> Self {
        let grid = survey.grid();
        Self {
            is_line: grid.is_line(),
            inlines: grid.inlines,
            crosslines: grid.crosslines,
            numbering: survey.numbering(),
            live_bins: survey.live().iter().filter(|&&live| live).count(),
            bin_m: grid.bin_m(),
            bounds: grid.bounds(),
        }
    }
}

impl SegyReader {
    /// Describes any SEG-Y file whose traces can be found.
    pub fn describe(&self, path: impl AsRef<Path>) -> Result<SegySummary, Error> {
        self.describe_with_progress(path, Progress::NONE)
    }

    /// As [`describe`](Self::describe), with a callback that can cancel.
    pub fn describe_with_progress(
        &self,
        path: impl AsRef<Path>,
        progress: Progress<'_>,
    ) -> Result<SegySummary, Error> {
        let file = self.open_traces(path)?;
        let scan = Scan::of(&file, progress)?;
        let finite = (scan.moments.samples - scan.moments.not_finite) as f64;
        let mut summary = SegySummary {
            traces: file.traces(),
            samples: file.samples(),
            interval_us: file.interval_ms.map(|ms| (ms * 1e9).round() / 1e6),
            start_ms: assemble::start_range(&file, &scan).0,
            mean: (finite > 0.0).then(|| scan.moments.sum / finite),
            rms: (finite > 0.0).then(|| (scan.moments.squares / finite).sqrt()),
            sample_format: file.layout.format.to_string(),
            byte_order: file.layout.order,
            revision: file.layout.revision,
            dead_traces: scan.traces.iter().filter(|trace| !trace.live).count(),
            geometry: None,
            problems: file.problems.clone(),
            notes: file.notes.clone(),
            text: file.text(),
        };
        match (file.traces() > 0).then(|| assemble::survey(file, &scan)) {
            Some(Ok(survey)) => {
                (summary.geometry, summary.notes) = (Some((&survey).into()), survey.notes)
            }
            Some(Err(Error::File(inrush_fault_io::Error::Content { problem, .. }))) => {
                summary.problems.push(problem)
            }
            Some(Err(other)) => return Err(other),
            None => {}
        }
        Ok(summary)
    }
}
