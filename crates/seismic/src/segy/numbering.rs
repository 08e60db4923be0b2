//! Finds the header fields that put traces on a grid.

use std::fmt;

use inrush_fault_core::geometry::Point;
use inrush_fault_core::{Progress, memory};
use ndarray::Array2;
use serde::Serialize;

use super::facts::TraceFacts;
use super::header::trace;
use super::places::{self, Places};
use super::scan::{Scan, each_block};
use super::{SegyFile, strays};
use crate::placement::{Track, sample};
use crate::{Axis, Error, Grid};

/// Where a survey's line numbers came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Numbering {
    /// The trace-header bytes of the inline and the crossline.
    Bytes([usize; 2]),
    /// A 2D line: inline 1, with its CDP numbers as crosslines.
    Cdp,
    /// A 2D line without numbers: inline 1, with its traces counted from 1 as crosslines.
    Order,
}

impl Numbering {
    pub(super) fn takes_coordinate_bytes(self) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.iter().any(|byte| trace::CDP_XY.contains(byte)))
    }
}

impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes([inline, crossline]) => {
                write!(f, "inlines at byte {inline} and crosslines at byte {crossline}")
            }
            Self::Cdp => f.write_str("a 2D line, as inline 1 with its CDP numbers as crosslines"),
            Self::Order => {
                f.write_str("a 2D line, as inline 1 with its traces counted from 1 as crosslines")
            }
        }
    }
}

/// The bits of a float of 1 or more, read as an integer, are at least this.
const FLOATS: i32 = 0x3f80_0000;

/// The trace in each bin.
pub struct Binning {
    pub numbering: Numbering,
    pub grid: Grid,
    pub traces: Array2<Option<u32>>,
    /// Live traces left out because an earlier one has their bin.
    pub duplicates: usize,
    /// Live traces left out because their numbers are blank or wild.
    pub strays: usize,
    filled: usize,
}

impl Binning {
    /// A grid emptier than this comes from fields that are not line numbers.
    const MIN_FILL: f64 = 0.02;

    fn new(numbering: Numbering, scan: &Scan, numbers: impl Fn(usize) -> [i32; 2]) -> Option<Self> {
        let bins = |grid: &Grid| grid.inlines.len.saturating_mul(grid.crosslines.len);
        let spanned = |counts: &(dyn Fn(usize) -> bool + Sync)| {
            let mut counted = memory::room(scan.traces.len());
            counted.extend((0..scan.traces.len()).filter(|&trace| counts(trace)).map(&numbers));
            strays::remove(&mut counted);
            let axis = |k: usize| Axis::spanning(counted.iter().map(|pair| pair[k]));
            let (inlines, crosslines) = rayon::join(|| axis(0), || axis(1));
            Some(Grid::new(inlines?, crosslines?))
        };
        // The header of a dead trace may be blank or junk, so it counts only if it fits in.
        let grid = spanned(&|_| true)
            .filter(|grid| bins(grid) <= scan.traces.len())
            .or_else(|| spanned(&|trace| scan.tells(trace)))?;
        if bins(&grid) > Grid::MAX_BINS
            || [grid.inlines, grid.crosslines]
                .iter()
                .any(|axis| axis.first >= FLOATS && axis.step > 1)
            || Self::MIN_FILL * bins(&grid) as f64 > scan.traces.len() as f64
        {
            return None;
        }
        let mut binning = Self {
            numbering,
            traces: Array2::default(grid.shape()),
            grid,
            duplicates: 0,
            strays: 0,
            filled: 0,
        };
        for (trace, facts) in scan.traces.iter().enumerate() {
            let [inline, crossline] = numbers(trace);
            let Some(bin) =
                binning.grid.inlines.index(inline).zip(binning.grid.crosslines.index(crossline))
            else {
                binning.strays += usize::from(facts.live);
                continue;
            };
            let holder = &mut binning.traces[bin];
            binning.filled += usize::from(holder.is_none());
            match holder.map(|holder| scan.traces[holder as usize].live) {
                Some(true) => binning.duplicates += usize::from(facts.live),
                _ => *holder = Some(trace as u32),
            }
        }
        Some(binning)
    }

    /// Whether few enough traces share a bin for them to be slips, such as a line written twice.
    fn is_stacked(&self) -> bool {
        2 * self.duplicates < self.filled
    }

    /// Whether the traces are one path across the grid, as on a line cut aslant from a cube.
    fn is_path(&self) -> bool {
        let (rows, columns) = self.grid.shape();
        self.filled < rows + columns && 4 * self.filled < self.traces.len()
    }

    /// The places that traces give in the field `source`: all of a line's, or a sample of a cube's.
    pub fn places(&self, file: &SegyFile, scan: &Scan, source: usize) -> Result<Places, Error> {
        let mut placed = memory::room(self.filled);
        placed.extend((0u32..).zip(&self.traces).filter_map(|(bin, &trace)| {
            Some((bin, trace.filter(|&trace| scan.traces[trace as usize].has_place[source])?))
        }));
        if !self.grid.is_line() {
            placed = sample(placed.len()).map(|at| placed[at]).collect();
        }
        let (mut found, mut buffer, columns) = (Places::default(), Vec::new(), self.traces.ncols());
        for [bin, trace] in placed.into_iter().map(|(bin, trace)| [bin as usize, trace as usize]) {
            let point = places::of(file.header(trace, &mut buffer)?, &file.options)[source];
            found.unknown += usize::from(point.x.is_nan() && scan.tells(trace));
            if point != Point::default() && !point.x.is_nan() {
                found.fixes.push(([bin / columns, bin % columns].map(|index| index as f64), point));
            }
        }
        Ok(found)
    }

    pub fn find(file: &SegyFile, scan: &Scan) -> Result<Self, Error> {
        let options = &file.options;
        let refuse = |problem: String| Err(Error::content(&file.path, problem));
        let varies = |field: fn(&TraceFacts) -> i32| {
            Axis::spanning(scan.telling().map(|(_, trace)| field(trace)))
                .is_none_or(|axis| axis.len > 1)
        };
        let numbering = Numbering::Bytes(options.line_bytes.unwrap_or(trace::LINES));
        let stated = Self::new(numbering, scan, |trace| scan.traces[trace].lines);
        let stated = match stated {
            Some(cube) if cube.is_stacked() && !cube.is_path() => return Ok(cube),
            other => other,
        };
        let by_cdp = Self::new(Numbering::Cdp, scan, |trace| [1, scan.traces[trace].cdp])
            .filter(Self::is_stacked);
        let gathers = varies(|trace| if trace.junk { 0 } else { trace.offset });
        let may_be_line = by_cdp.is_some() && options.line_bytes.is_none();
        match stated.filter(|binning| !(may_be_line && binning.is_path())) {
            Some(binning) if binning.is_stacked() => return Ok(binning),
            _ if gathers && (by_cdp.is_none() || options.line_bytes.is_some()) => {
                return refuse(
                    "it holds prestack gathers: traces of different offsets share a bin. Use the stacked, \
                     migrated data or, if this is stacked, name its line numbers with --line-bytes"
                        .into(),
                );
            }
            _ if options.line_bytes.is_some() => {
                return refuse(format!(
                    "{numbering} do not give each trace a bin of a regular grid; check --line-bytes against \
                     the textual header, which `inspect` shows"
                ));
            }
            _ => {}
        }
        let mut found = search(file, scan)?;
        if matches!(&found[..], [only] if only.numbering == Numbering::Bytes(trace::SHOT_AND_CHANNEL))
        {
            return refuse(
                "it holds prestack shot records: its traces are numbered only by field record and channel. Use \
                 the stacked, migrated data or, if those fields hold its line numbers, give --line-bytes 9,13"
                    .into(),
            );
        }
        if found.len() > 1 {
            let choices: Vec<_> = found
                .iter()
                .map(|binning| format!("{} ({})", binning.numbering, binning.grid))
                .collect();
            return refuse(format!(
                "its line numbers could be {}; choose with --line-bytes",
                choices.join(", or ")
            ));
        }
        let numbered = varies(|trace| trace.lines[0])
            || varies(|trace| trace.lines[1])
            || varies(|trace| trace.cdp);
        let by_order = || {
            Self::new(Numbering::Order, scan, |trace| [1, trace as i32 + 1]).filter(|_| !numbered)
        };
        // The coordinates of a cube that is taken for one line fly back at the end of each row.
        let runs_on = |line: &Self, source| {
            line.places(file, scan, source).map(|places| Track::jumps(&places.fixes) < 2)
        };
        if let Some(cube) = found.pop() {
            return Ok(cube);
        }
        match by_cdp.or_else(by_order) {
            Some(line) if runs_on(&line, 0)? && runs_on(&line, 1)? => Ok(line),
            _ => refuse(
                "no fields of its trace headers give each trace a bin of a regular grid; name the bytes of \
                 the inline and the crossline with --line-bytes"
                    .into(),
            ),
        }
    }
}

/// The fields in which processing systems have kept line numbers. Of a pair, the earlier is the inline,
/// except for [`EITHER_WAY`].
const FIELDS: [usize; 19] =
    [189, 5, 9, 17, 221, 181, 185, 197, 201, 205, 209, 213, 225, 229, 233, 237, 13, 193, 21];

/// Both orders of these two are in use. The inline is then the one that changes less often.
const EITHER_WAY: [usize; 2] = [17, 13];

/// Every different, well-filled 3D grid that a pair of [`FIELDS`] gives.
fn search(file: &SegyFile, scan: &Scan) -> Result<Vec<Binning>, Error> {
    // Coordinates on an unrotated grid are regular too, but line numbers never step this far.
    const MAX_STEP: i32 = 50;
    let (rows, _) =
        &each_block(file, Progress::NONE, |stored, rows: &mut [[i32; FIELDS.len()]]| {
            for (row, (header, _)) in rows.iter_mut().zip(stored) {
                *row = FIELDS.map(|byte| header.i32(byte));
            }
        })?;
    let values = |field: usize| scan.telling().map(move |(trace, _)| rows[trace][field]);
    let mut fields: Vec<usize> = Vec::new();
    for field in 0..FIELDS.len() {
        let repeats =
            |axis: Axis| (2..=rows.len() / 2).contains(&axis.len) && axis.step <= MAX_STEP;
        if Axis::spanning(values(field)).is_some_and(repeats)
            && !fields.iter().any(|&seen| values(seen).eq(values(field)))
        {
            fields.push(field);
        }
    }
    let pairs =
        fields.iter().enumerate().flat_map(|(k, &a)| fields[k + 1..].iter().map(move |&b| [a, b]));
    let changes = |field| values(field).zip(values(field).skip(1)).filter(|(a, b)| a != b).count();
    let binnings = pairs.filter_map(|mut pair| {
        if pair.map(|field| FIELDS[field]) == EITHER_WAY {
            pair.sort_by_key(|&field| changes(field));
        }
        Binning::new(Numbering::Bytes(pair.map(|field| FIELDS[field])), scan, |trace| {
            pair.map(|field| rows[trace][field])
        })
    });
    let mut found: Vec<_> = binnings
        .filter(|binning| {
            50 * binning.duplicates <= binning.filled && 4 * binning.filled >= binning.traces.len()
        })
        .collect();
    let uses_coordinates = |binning: &Binning| binning.numbering.takes_coordinate_bytes();
    if !found.iter().all(uses_coordinates) {
        found.retain(|binning| !uses_coordinates(binning));
    }
    Ok(found)
}
