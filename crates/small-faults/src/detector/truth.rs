//! The faults of a simulated seam, in the detector's terms.

use inrush_fault_seismic::synthetic::Simulation;

use super::candidates::Element;
use super::curves::Curve;
use super::maps::Spot;

/// How far from a fault, in bins, a point still counts as on it.
pub const NEAR: f32 = 2.5;

/// A point of a true fault.
#[derive(Clone, Copy)]
pub struct Truth {
    pub fault: usize,
    pub at: Spot,
    pub down: Spot,
    /// As in a [`Reading`](super::scan::Reading).
    pub log_throw: f32,
}

impl Truth {
    /// `unit_ms` is the noise of the seam's slope.
    pub fn of(simulation: &Simulation, unit_ms: f64) -> Vec<Self> {
        let spot = |[row, column]: [f64; 2]| Spot::new(column as f32, row as f32);
        let is_line = simulation.survey.grid().is_line();
        let truths = simulation.traces.iter().map(|point| {
            let (at, down) = (spot(point.position), spot(point.downthrown));
            let (at, down) =
                if is_line { (at.re.into(), down.re.signum().into()) } else { (at, down) };
            Self { fault: point.fault, at, down, log_throw: (point.throw_ms / unit_ms).ln() as f32 }
        });
        truths.collect()
    }

    pub fn distance(self, at: Spot) -> f32 {
        Element { at: self.at, down: self.down }.distance(at)
    }
}

/// The true point that each point of `curves` has found. The curves come strongest first, and one
/// that runs beside an earlier one finds nothing there.
pub fn matches(curves: &[Curve], truths: &[Truth]) -> Vec<Option<Truth>> {
    let (mut claimed, mut found) = (vec![false; truths.len()], Vec::new());
    for curve in curves {
        let first = found.len();
        for point in &curve.path {
            let free = truths
                .iter()
                .zip(&claimed)
                .filter(|(_, claimed)| !**claimed)
                .map(|(&truth, _)| truth);
            let near = free.filter(|truth| {
                truth.distance(point.at) < NEAR && (truth.down * point.down.conj()).re.abs() > 0.7
            });
            found.push(near.min_by(|a, b| a.distance(point.at).total_cmp(&b.distance(point.at))));
        }
        for own in found[first..].iter().flatten() {
            let beside =
                |truth: &Truth| truth.fault == own.fault && (truth.at - own.at).norm_sqr() < 2.0;
            claimed.iter_mut().zip(truths).for_each(|(claimed, truth)| *claimed |= beside(truth));
        }
    }
    found
}
