//! Makes a [`Survey`] of a scanned file: its place on the map, its time axis and its notes.

use inrush_fault_core::stats;

use super::header::{binary, trace};
use super::numbering::Binning;
use super::places::Places;
use super::scan::Scan;
use super::{BinnedFile, Numbering, SegyFile, vet};
use crate::placement::{Lattice, Placement, Track};
use crate::survey::Traces;
use crate::{Error, Survey, TimeAxis};

const FOOT_M: f64 = 0.3048;
/// Numbers this large that stand in for the lines of an unrotated grid are its coordinates too.
const LEAST_COORDINATE: i32 = 100_000;

/// Puts the scanned traces of `file` on their grid.
pub(super) fn survey(file: SegyFile, scan: &Scan) -> Result<Survey, Error> {
    let options = &file.options;
    let (binning, (vetted, timing)) = rayon::join(
        || Binning::find(&file, scan),
        || (vet::notes(&file, scan), timing(&file, scan)),
    );
    let (mut binning, mut notes) = (binning?, [file.notes.clone(), vetted?].concat());
    if options.line_bytes.is_none() && binning.numbering != Numbering::Bytes(trace::LINES) {
        notes.push(format!(
            "bytes 189 and 193 hold no grid, so it is read with {}; --line-bytes overrides this",
            binning.numbering
        ));
    }
    binning.grid.placement = placement(&binning, &file, scan, &mut notes)?;
    if binning.grid.placement.is_some() && file.binary().i16(binary::MEASUREMENT_SYSTEM) == 2 {
        binning.grid.unit_m = FOOT_M;
        notes.push("its coordinates are in feet".into());
    }
    let (time, delays) = timing?;
    let Binning { numbering, grid, traces, duplicates, strays, .. } = binning;
    let live = traces.map(|trace| trace.is_some_and(|trace| scan.traces[trace as usize].live));
    let counts = [
        (live.iter().filter(|&&live| !live).count() as u64, "bins have a dead trace or none"),
        (duplicates as u64, "traces repeat the bin of an earlier one and are left out"),
        (strays as u64, "traces have blank or wild line numbers and are left out"),
        (scan.moments.not_finite, "samples are not finite and are read as zero"),
        (
            delays.iter().filter(|&&late| late > 0).count() as u64,
            "traces start late and are shifted into place",
        ),
    ];
    notes.extend(
        counts.iter().filter(|count| count.0 > 0).map(|(count, what)| format!("{count} {what}")),
    );
    Ok(Survey {
        grid,
        time,
        live,
        notes,
        traces: Traces::File(Box::new(BinnedFile { numbering, file, traces, delays })),
    })
}

/// The place of the bins, if the headers give one. If those given are of no use, a note says why.
fn placement(
    binning: &Binning,
    file: &SegyFile,
    scan: &Scan,
    notes: &mut Vec<String>,
) -> Result<Option<Placement>, Error> {
    let degree = degree(file, scan)?;
    let unused = |reason| {
        Some(format!("{reason}, so they are not used; --coordinate-bytes names other fields"))
    };
    let mut note = None;
    for source in 0..2 {
        let Places { fixes, unknown } = binning.places(file, scan, source)?;
        if unknown > fixes.len() {
            note = Some("its coordinates are floats that could be of either kind, so they are not used; give \
                 --coordinate-format ibm32 or ieee32".into());
            continue;
        }
        let holds_lines = source == 0
            && binning.numbering.takes_coordinate_bytes()
            && binning.grid.inlines.first.min(binning.grid.crosslines.first) < LEAST_COORDINATE
            && file.options.coordinate_bytes.is_none();
        if holds_lines || fixes.iter().all(|fix| fix.1 == fixes[0].1) {
            continue;
        }
        // Many files declare angles and hold metres, so the values have to bear the declaration out.
        let are_angles = |degree: f64| {
            fixes
                .iter()
                .all(|(_, point)| point.x.abs() <= 360.0 * degree && point.y.abs() <= 90.0 * degree)
        };
        if degree.is_some_and(are_angles) {
            note = unused("its coordinates are longitudes and latitudes");
            continue;
        }
        let fitted = match binning.grid.is_line() {
            true => Track::through(&fixes, binning.traces.len()).map(Placement::Track),
            false => Lattice::through(&fixes).map(Placement::Lattice),
        };
        if fitted.is_some() {
            return Ok(fitted);
        }
        note = unused("its coordinates do not follow its line numbers");
    }
    notes.extend(note);
    Ok(None)
}

/// A degree in the unit of the coordinates, if the headers declare them to be angles.
fn degree(file: &SegyFile, scan: &Scan) -> Result<Option<f64>, Error> {
    let Some((first, _)) = scan.telling().next() else { return Ok(None) };
    Ok(match file.header(first, &mut Vec::new())?.i16(trace::COORDINATE_UNITS) {
        2 => Some(3600.0),
        3 => Some(1.0),
        4 => Some(10_000.0),
        _ => None,
    })
}

/// The earliest and the latest time at which a trace starts.
pub(super) fn start_range(file: &SegyFile, scan: &Scan) -> (f64, f64) {
    // A file that was resampled without updating its headers looks like junk throughout.
    let any_sound = scan.telling().any(|(_, trace)| !trace.junk);
    let trusted = scan.telling().filter(|(_, trace)| !trace.junk || !any_sound);
    let starts = || stats::range(trusted.map(|(_, trace)| trace.start_ms())).unwrap_or_default();
    file.options.start_ms.map_or_else(starts, |start| (start, start))
}

/// The time axis that covers every trace, and each trace's delay on it.
fn timing(file: &SegyFile, scan: &Scan) -> Result<(TimeAxis, Vec<u32>), Error> {
    let (earliest, latest) = start_range(file, scan);
    let mut time = TimeAxis::new(earliest, file.interval_ms.unwrap_or(1.0), file.samples());
    if earliest == latest {
        return Ok((time, Vec::new()));
    }
    let late = scan.traces.iter().map(|trace| {
        match trace.live && (earliest..=latest).contains(&trace.start_ms()) {
            true => time.position(trace.start_ms()),
            false => 0.0,
        }
    });
    let longest = time.position(latest);
    if longest > file.samples() as f64
        || late.clone().any(|late| (late - late.round()).abs() > 0.01)
    {
        let problem = format!(
            "its traces start at times from {earliest} to {latest} ms that do not line up on one time axis; \
             if that field is junk, give the true start with --start-ms"
        );
        return Err(Error::content(&file.path, problem));
    }
    let delays = late.map(|late| late.round() as u32).collect();
    time.samples += longest.round() as usize;
    Ok((time, delays))
}
