//! From scored curves to faults.

use std::collections::HashMap;
use std::ops::Range;

use ndarray::{Array2, Zip};

use super::candidates::Element;
use super::cascade::{Leads, Verdict};
use super::maps::{Maps, Spot};
use super::scan::chance;
use crate::FaultPoint;
use crate::detection::Course;

/// The share of the threshold from which a trace is a possible fault, unless that would hide a ripple.
const POSSIBLE: f64 = 0.4;
/// A fault carries on across this many points that score too low.
const LONGEST_GAP: usize = 5;
/// The fewest points of a fault in a cube.
const SHORTEST: usize = 8;
/// Real reflections ripple by this many periods where no fault is. A line has no strike by which
/// to tell a smaller step from a ripple, so its score is capped at that of a possible fault.
pub const RIPPLE: f64 = 0.125;
/// Just over 0.3, so that a threshold of 0.3 draws these steps despite rounding.
const RIPPLE_SCORE: f64 = 0.3125;

fn capped_scores(maps: &Maps, verdict: &Verdict) -> Vec<f64> {
    let capped = |(&score, log_throw): (&f64, &f64)| {
        if maps.line.is_some() && log_throw.exp() < RIPPLE {
            score.min(RIPPLE_SCORE)
        } else {
            score
        }
    };
    verdict.scores.iter().zip(&verdict.log_throws).map(capped).collect()
}

/// The score of each bin: the last stage's on the leads, and a fraction of the first's elsewhere.
pub fn score_map(maps: &Maps, leads: &Leads, verdicts: &[Verdict]) -> Array2<f32> {
    let mut scores = Zip::from(&leads.readings)
        .and(&maps.bins)
        .map_collect(|reading, bin| 0.2 * chance(reading.ridge) + 0.0 * bin[0]);
    for (point, score) in leads
        .curves
        .iter()
        .zip(verdicts)
        .flat_map(|(curve, verdict)| curve.path.iter().zip(capped_scores(maps, verdict)))
    {
        if let Some(bin) = maps.nearest(point.at).filter(|&bin| scores[bin] < score as f32) {
            scores[bin] = score as f32;
        }
    }
    scores
}

/// The faults, and the possible faults that lie clear of them.
pub fn courses(
    maps: &Maps,
    leads: &Leads,
    verdicts: &[Verdict],
    threshold: f64,
) -> [Vec<Course>; 2] {
    let mut curves: Vec<_> = leads
        .curves
        .iter()
        .zip(verdicts)
        .map(|(curve, verdict)| {
            (
                &curve.path,
                smoothed(&capped_scores(maps, verdict), 1.0),
                smoothed(&verdict.log_throws, 2.5),
            )
        })
        .collect();
    let strength = |scores: &[f64]| scores.iter().map(|score| score * score).sum::<f64>();
    curves.sort_by(|a, b| strength(&b.1).total_cmp(&strength(&a.1)));
    let mut drawn = Drawn { maps, points: HashMap::new() };
    let shortest = if maps.line.is_some() { 1 } else { SHORTEST };
    let mut draw = |threshold: f64, may_overlap: bool| {
        let mut courses = Vec::new();
        for (path, scores, log_throws) in &curves {
            let kept = (0..path.len()).filter(|&point| {
                scores[point] >= threshold
                    && maps.has_data(path[point].at)
                    && (may_overlap || !drawn.covers(path[point]))
            });
            for run in runs(kept.collect()).into_iter().filter(|run| run.len() >= shortest) {
                let point = |index: usize| FaultPoint {
                    row: path[index].at.im.into(),
                    column: path[index].at.re.into(),
                    score: scores[index],
                    throw_ms: Some(log_throws[index].min(5.0).exp() * maps.period_ms),
                    throw_m: None,
                };
                let down: Spot = path[run.clone()].iter().map(|point| point.down).sum();
                let downthrown =
                    Some([down.im, down.re].map(|part| f64::from(part / down.norm().max(1e-6))));
                courses.push(Course { points: run.clone().map(point).collect(), downthrown });
                path[run].iter().for_each(|&point| drawn.add(point));
            }
        }
        courses
    };
    // In a cube the trees have judged whether a curve beside another is a second fault.
    [draw(threshold, maps.line.is_none()), draw((POSSIBLE * threshold).min(RIPPLE_SCORE), false)]
}

struct Drawn<'a> {
    maps: &'a Maps,
    points: HashMap<(usize, usize), Element>,
}

impl Drawn<'_> {
    fn add(&mut self, point: Element) {
        self.points.extend(self.maps.nearest(point.at).map(|bin| (bin, point)));
    }

    /// Whether a fault already runs beside `point`.
    fn covers(&self, point: Element) -> bool {
        self.maps.around(point.at, 4).filter_map(|bin| self.points.get(&bin)).any(|other| {
            let (offset, facing) =
                ((other.at - point.at) * point.down.conj(), (other.down * point.down.conj()).re);
            // A line has no strike by which to tell a close neighbour from a side lobe.
            let apart = if self.maps.line.is_some() {
                3.6
            } else if facing > 0.0 {
                2.6
            } else {
                1.6
            };
            offset.im.abs() < 0.75 && facing.abs() > 0.85 && offset.re.abs() < apart
        })
    }
}

fn runs(points: Vec<usize>) -> Vec<Range<usize>> {
    points
        .chunk_by(|a, b| b - a <= LONGEST_GAP + 1)
        .map(|run| run[0]..run[run.len() - 1] + 1)
        .collect()
}

fn smoothed(values: &[f64], sigma: f32) -> Vec<f64> {
    let row = Array2::from_shape_fn((1, values.len()), |(_, point)| values[point] as f32);
    inrush_fault_seismic::smooth(row.view(), sigma).into_iter().map(f64::from).collect()
}
