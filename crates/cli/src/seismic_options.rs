//! Options for reading surveys, horizons and fault labels.

use std::path::Path;

use anyhow::Result;
use inrush_fault::seismic::{
    FaultLabels, Horizon, PickReader, Role, SampleFormat, SegyReader, Survey,
};

use crate::console;
use crate::options::TableOptions;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading SEG-Y (worked out from the file unless given)")]
pub struct SegyOptions {
    /// Trace-header bytes of the inline and the crossline, such as 189,193
    #[arg(long, value_name = "BYTE,BYTE", value_parser = byte_pair)]
    line_bytes: Option<[usize; 2]>,
    /// Trace-header bytes of the easting and the northing, such as 181,185
    #[arg(long, value_name = "BYTE,BYTE", value_parser = byte_pair)]
    coordinate_bytes: Option<[usize; 2]>,
    /// Format of those coordinates: int32, uint32, ibm32 or ieee32
    #[arg(long, value_name = "FORMAT")]
    coordinate_format: Option<SampleFormat>,
    /// Format of the samples, such as ibm32, ieee32 or int16
    #[arg(long, value_name = "FORMAT")]
    sample_format: Option<SampleFormat>,
    /// Time between samples
    #[arg(long, value_name = "MS")]
    interval_ms: Option<f64>,
    /// Time of the first sample
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    start_ms: Option<f64>,
    /// Use the whole traces of a file that is cut short
    #[arg(long)]
    allow_truncated: bool,
}

impl SegyOptions {
    pub fn reader(&self) -> SegyReader {
        let Self {
            line_bytes,
            coordinate_bytes,
            coordinate_format,
            sample_format,
            interval_ms,
            start_ms,
            allow_truncated,
        } = self.clone();
        SegyReader {
            line_bytes,
            coordinate_bytes,
            coordinate_format,
            sample_format,
            interval_ms,
            start_ms,
            allow_truncated,
        }
    }
}

/// Everything needed to read a survey and what lies on it. Each method shows the reader's notes.
#[derive(clap::Args, Clone)]
pub struct SurveyOptions {
    #[command(flatten)]
    pub segy: SegyOptions,
    /// What the horizon's columns hold, from the left: inline, crossline, x, y, time, name or skip
    #[arg(long, value_name = "ROLE,...", value_delimiter = ',', help_heading = PICKS)]
    horizon_columns: Option<Vec<Role>>,
    /// The horizon to take from a file that holds several
    #[arg(long, value_name = "NAME", help_heading = PICKS)]
    horizon_name: Option<String>,
    #[command(flatten)]
    pub table: TableOptions,
}

const PICKS: &str = "Reading horizons (worked out from the file unless given)";

impl SurveyOptions {
    pub fn open(&self, path: &Path) -> Result<Survey> {
        let survey = console::with_progress(|progress| {
            self.segy.reader().open_with_progress(path, progress)
        })?;
        show(path, survey.notes());
        Ok(survey)
    }

    pub fn horizon_reader(&self) -> PickReader {
        PickReader {
            columns: self.horizon_columns.clone(),
            name: self.horizon_name.clone(),
            table: self.table.reader(),
        }
    }

    pub fn horizon(&self, path: &Path, survey: &Survey) -> Result<Horizon> {
        let horizon = self.horizon_reader().horizon(path, survey)?;
        show(path, horizon.notes());
        Ok(horizon)
    }

    /// The bins that a file picks, with nothing filled in between them.
    pub fn picked_bins(&self, path: &Path, survey: &Survey) -> Result<Horizon> {
        let picks =
            self.horizon_reader().read(path)?.picked_bins(survey, self.horizon_name.as_deref())?;
        show(path, picks.notes());
        Ok(picks)
    }

    pub fn labels(&self, path: &Path, survey: &Survey, horizon: &Horizon) -> Result<FaultLabels> {
        let reader = PickReader { table: self.table.reader(), ..PickReader::default() };
        let labels = reader.read(path)?.labels(survey, horizon)?;
        show(path, labels.notes());
        Ok(labels)
    }
}

fn show(path: &Path, notes: &[String]) {
    console::notes(notes.iter().map(|note| format!("{}: {note}", path.display())));
}

fn byte_pair(text: &str) -> Result<[usize; 2], String> {
    let pair = text
        .split_once(',')
        .and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    pair.ok_or_else(|| "give two byte numbers, counted from 1, as in 189,193".into())
}
