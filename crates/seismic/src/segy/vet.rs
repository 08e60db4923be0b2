//! What the trace headers say that rules a survey out, or that its user should know.

use super::header::{is_scalar, trace};
use super::scan::Scan;
use super::{SegyFile, SegyReader};
use crate::Error;

/// Refuses traces that are not on one axis of time, and returns notes on the fields that are ignored.
pub fn notes(file: &SegyFile, scan: &Scan, options: &SegyReader) -> Result<Vec<String>, Error> {
    const DEPTH_DOMAIN: i16 = 25;
    if options.interval_ms.is_none()
        && let Some(problem) = mixed_intervals(file, scan)
    {
        return Err(Error::content(&file.path, problem));
    }
    let Some((first, facts)) = scan.telling().next() else { return Ok(Vec::new()) };
    let mut buffer = Vec::new();
    let Some((header, _)) = file.stored(first..first + 1, &mut buffer)?.next() else {
        return Ok(Vec::new());
    };
    if file.layout.revision == 2 && header.i16(trace::KIND) == DEPTH_DOMAIN {
        let problem = "its traces are marked as being in depth; give the survey in two-way time";
        return Err(Error::content(&file.path, problem));
    }
    let has_place = facts.places.iter().any(|&place| place != Default::default());
    let has_delay = facts.start_ms != 0.0 && options.start_ms.is_none();
    let scalars = [
        (trace::COORDINATE_SCALAR, has_place, "the size of the bins"),
        (trace::TIME_SCALAR, has_delay, "the start time, which --start-ms overrides"),
    ];
    let ignored =
        scalars.into_iter().filter(|&(byte, used, _)| used && !is_scalar(header.i16(byte)));
    let note = |(byte, _, what)| {
        let scalar = header.i16(byte);
        format!(
            "the scalar at byte {byte} is {scalar}, which is no power of ten and is ignored; check {what}"
        )
    };
    Ok(ignored.map(note).collect())
}

/// What to say if some traces give another interval, as where two surveys were joined.
fn mixed_intervals(file: &SegyFile, scan: &Scan) -> Option<String> {
    let interval_us = 1000.0 * file.interval_ms?;
    let stated = scan.telling().filter(|(_, facts)| !facts.junk);
    let others = stated
        .map(|(trace, facts)| (trace, facts.interval_us))
        .filter(|&(_, us)| us > 0 && (f64::from(us) - interval_us).abs() >= 1.0);
    // An extended interval leaves the short fields free to hold anything.
    if interval_us.fract() != 0.0 {
        return None;
    }
    // Junk is seldom a round number.
    let mut round = others.clone().filter(|&(_, us)| us <= 16_000 && us.is_multiple_of(125));
    let is_meant = 2 * round.clone().count() > others.count();
    let (trace, us) = round.next().filter(|_| is_meant)?;
    Some(format!(
        "its sample interval is {interval_us} µs, but trace {} has {us} µs; resample it to one \
         interval or, if that field is junk, give the true one with --interval-ms",
        trace + 1
    ))
}
