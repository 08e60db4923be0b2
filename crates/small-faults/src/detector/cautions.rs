//! Where a survey gives the detector less than it needs.

use inrush_fault_seismic::Survey;
use ndarray::Zip;

use super::cascade::Seam;
use super::draw::RIPPLE;
use crate::{Coverage, Detection};

/// A reflection that the record cuts in half cannot be assessed, and one near that only poorly.
pub fn mark_record_ends(detection: &mut Detection, survey: &Survey, period_ms: f64) {
    let (time, mut cramped) = (survey.time(), 0);
    let bins =
        Zip::from(&mut detection.coverage).and(&mut detection.scores).and(&detection.horizon_ms);
    bins.for_each(|coverage, score, &pick| {
        let periods =
            (f64::from(pick) - time.start_ms).min(time.end_ms() - f64::from(pick)) / period_ms;
        if *coverage == Coverage::Assessed && periods < 0.5 {
            (*coverage, *score) = (Coverage::OffRecord, f32::NAN);
        }
        cramped += usize::from(*coverage == Coverage::Assessed && periods < 1.5);
    });
    detection.notes.extend((cramped > 0).then(|| {
        format!("in {cramped} bins the record ends close to the seam, so faults are more easily missed; give {:.0} ms on either side", 5.0 * period_ms)
    }));
}

/// The ways in which a survey shows less than the cubes that the detector learnt from, or is unlike them.
pub fn unfamiliar(survey: &Survey, seam: &Seam) -> Vec<String> {
    let (grid, period_ms) = (survey.grid(), seam.maps.period_ms);
    let mut notes = Vec::new();
    if seam.maps.line.is_some() && !grid.is_line() {
        notes.push("the survey has too few lines to follow faults across them, so each line was searched alone".into());
    }
    notes.extend(seam.maps.line.map(|_| {
        format!("on a line, a step of under {:.1} ms cannot be told from a ripple of the beds, so it is at most a possible fault; check those too", RIPPLE * period_ms)
    }));
    if let Some(lag_ms) = seam.maps.stronger_ms {
        let side = if lag_ms < 0.0 { "above" } else { "below" };
        notes.push(format!("a far stronger reflection lies about {:.0} ms {side} the horizon; check that the horizon follows the seam and shares the survey's datum", lag_ms.abs()));
    }
    if period_ms < 5.0 * survey.time().interval_ms {
        notes.push(format!("the dominant frequency is {:.0} Hz, with under five samples a cycle; check that the horizon is on a reflection", 1000.0 / period_ms));
    }
    if let Some([row, column]) = grid
        .bin_m()
        .filter(|sides| sides.iter().any(|side| !(0.07..2.0).contains(&(side / period_ms))))
    {
        notes.push(format!("bins of {row:.1} by {column:.1} m at {:.0} Hz are outside the range that the detector was trained on", 1000.0 / period_ms));
    }
    notes
}
