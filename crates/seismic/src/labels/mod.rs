//! The bins that known faults cross.

mod reading;
mod shape;
mod trace;

use std::path::Path;

use inrush_fault_io::{Cell, table_bytes};
use ndarray::Array2;

use crate::{Error, Grid, Horizon, PickReader, Survey};

/// One bin that one fault crosses at the level of the seam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaultBin {
    /// The bin's row.
    pub row: usize,
    /// The bin's column.
    pub column: usize,
    /// The fault's number.
    pub fault: usize,
    /// The throw there, if known.
    pub throw_m: Option<f64>,
}

/// Known faults on a survey's grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FaultLabels {
    bins: Vec<FaultBin>,
    notes: Vec<String>,
}

impl FaultLabels {
    /// Labels from `bins`, which are sorted. A bin that one fault lists twice is kept once.
    pub fn new(mut bins: Vec<FaultBin>) -> Self {
        bins.sort_by_key(|bin| (bin.row, bin.column, bin.fault));
        bins.dedup_by_key(|bin| (bin.row, bin.column, bin.fault));
        Self { bins, notes: Vec::new() }
    }

    /// Reads bins, fault sticks or polygons with the default [`PickReader`].
    pub fn read(path: impl AsRef<Path>, survey: &Survey, horizon: &Horizon) -> Result<Self, Error> {
        PickReader::default().read(path)?.labels(survey, horizon)
    }

    /// The labelled bins, by row and then column.
    pub fn bins(&self) -> &[FaultBin] {
        &self.bins
    }

    /// What the reader assumed or left out. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether a fault crosses each bin of a grid of this `shape`.
    pub fn mask(&self, shape: (usize, usize)) -> Array2<bool> {
        let mut mask = Array2::default(shape);
        for bin in &self.bins {
            mask.get_mut((bin.row, bin.column)).into_iter().for_each(|crossed| *crossed = true);
        }
        mask
    }

    /// A CSV file with the columns `inline,crossline,throw_m,fault_id`.
    pub fn to_csv(&self, grid: &Grid) -> Result<Vec<u8>, Error> {
        let rows = self.bins.iter().map(|bin| {
            let (inline, crossline) = grid.numbers(bin.row, bin.column);
            [inline.into(), crossline.into(), bin.throw_m.unwrap_or(f64::NAN), bin.fault as f64]
                .map(|value| Cell::rounded(value, 2))
        });
        Ok(table_bytes(
            "faults.csv".as_ref(),
            ["inline", "crossline", "throw_m", "fault_id"],
            rows,
        )?)
    }
}
