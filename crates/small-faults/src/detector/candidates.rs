//! The crests of the ridges that the network draws.

use ndarray::Array2;

use super::maps::{Maps, Spot, spot};
use super::scan::{Reading, chance};

/// The least score of an element.
const FAINTEST: f32 = 0.02;

/// A place on a possible fault.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub at: Spot,
    /// The unit step towards the downthrown side.
    pub down: Spot,
}

impl Element {
    /// Steps along strike count threefold, so that a fault is not drawn longer than it is.
    pub fn distance(self, at: Spot) -> f32 {
        let offset = (at - self.at) * self.down.conj();
        (offset.re * offset.re + 9.0 * offset.im * offset.im).sqrt()
    }
}

/// Each element with its score.
pub fn find(maps: &Maps, readings: &Array2<Reading>) -> Vec<(Element, f32)> {
    let element = |(bin, reading): ((usize, usize), &Reading)| {
        let (at, score) = (spot(bin), chance(reading.near));
        (score >= FAINTEST && maps.has_data(at)).then_some(())?;
        let across = maps.line.unwrap_or(Spot::cis(reading.axis.arg() / 2.0));
        // A step of one bin along the nearer axis meets every line that the ridge crosses.
        let step = if across.re.abs() >= across.im.abs() { Spot::ONE } else { Spot::I };
        let beside = |at: Spot| {
            maps.nearest(at).filter(|_| maps.has_data(at)).map(|bin| readings[bin].ridge)
        };
        let offset = match [beside(at - step), beside(at + step)] {
            [Some(before), Some(after)] => peak(before, reading.ridge, after)?,
            [Some(only), None] | [None, Some(only)] => peak(only, reading.ridge, only)?,
            [None, None] => return None,
        };
        let down = across * (reading.down * across.conj()).re.signum();
        Some((Element { at: at + offset * step, down }, score))
    };
    readings.indexed_iter().filter_map(element).collect()
}

/// Where a parabola through three evenly spaced values peaks, if the middle one is the greatest.
fn peak(before: f32, middle: f32, after: f32) -> Option<f32> {
    (middle > before && middle >= after)
        .then(|| (0.5 * (before - after) / (before - 2.0 * middle + after)).clamp(-0.5, 0.5))
}
