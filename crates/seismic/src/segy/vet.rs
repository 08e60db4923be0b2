//! What the trace headers say that rules a survey out, or that its user should know.

use super::header::{is_scalar, trace};
use super::scan::Scan;
use super::{SegyFile, facts, places};
use crate::Error;

/// Refuses traces that are not on one axis of time, and returns notes on the fields that are ignored.
pub fn notes(file: &SegyFile, scan: &Scan) -> Result<Vec<String>, Error> {
    const DEPTH_DOMAIN: i16 = 25;
    if file.options.interval_ms.is_none()
        && let Some(problem) = mixed_intervals(file, scan)
    {
        return Err(Error::content(&file.path, problem));
    }
    let Some((first, said)) = scan.telling().next() else { return Ok(Vec::new()) };
    let mut buffer = Vec::new();
    let header = file.header(first, &mut buffer)?;
    if file.layout.revision == 2 && facts::kind(header, 2) == DEPTH_DOMAIN {
        let problem = "its traces are marked as being in depth; give the survey in two-way time";
        return Err(Error::content(&file.path, problem));
    }
    let mut notes = Vec::new();
    let mut check_scalar = |byte, scalar, what| {
        notes.extend((!is_scalar(scalar)).then(|| format!(
            "the scalar at byte {byte} is {scalar}, which is no power of ten and is ignored; check {what}"
        )));
    };
    if places::of(header, &file.options).iter().any(|&place| place != Default::default()) {
        let byte = trace::COORDINATE_SCALAR;
        check_scalar(byte, header.i16(byte), "the size of the bins");
    }
    if file.options.start_ms.is_some() {
        return Ok(notes);
    }
    let (start_ms, lag) = (said.start_ms(), header.i16(trace::LAG));
    if said.delay != 0 {
        check_scalar(
            trace::TIME_SCALAR,
            said.time_scalar,
            "the start time, which --start-ms overrides",
        );
    } else if lag != 0 {
        // Some interpretation packages keep the start of a cropped cube there alone.
        notes.push(format!(
            "its traces are taken to start at 0 ms, but byte {} gives a lag of {lag} ms; if they start \
             at another time, give --start-ms",
            trace::LAG
        ));
    }
    if file.layout.revision == 0 && start_ms != f64::from(said.delay) {
        notes.push(format!(
            "its start time of {} ms is scaled to {start_ms} ms by byte {}, which revision 0 does not \
             define; if that is wrong, give --start-ms",
            said.delay,
            trace::TIME_SCALAR
        ));
    }
    Ok(notes)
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
