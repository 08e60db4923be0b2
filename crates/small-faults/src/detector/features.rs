//! What the trees see of each point of a curve.
//!
//! Nothing depends on which way the curve runs. The shipped model must be rebuilt after any change
//! to a feature.

use std::ops::Range;

use super::candidates::Element;
use super::cascade::{Leads, Seam};
use super::curves::{Curve, Meeting};
use super::fabric::Fabric;
use super::inputs::Background;
use super::maps::{Maps, channel};
use super::scan::{Reading, chance};

/// The features of a point.
pub const COUNT: usize = 85 + 2 * 3 * STEPS.len();

/// The steps that are measured across a curve: the channel, and the bins to each side between which
/// the dip of the flanks is taken.
const STEPS: [(usize, f32, f32); 6] = [
    (channel::HIGH, 1.0, 3.0),
    (channel::CLEANED, 2.0, 5.0),
    (channel::HIGH, 2.0, 6.0),
    (channel::SEAM, 3.0, 8.0),
    (channel::CLEANED, 3.0, 9.0),
    (channel::SEAM, 5.0, 12.0),
];

/// A curve with the network's readings along it.
pub struct Profile<'a> {
    seam: &'a Seam,
    leads: &'a Leads,
    curve: &'a Curve,
    fabric: Fabric,
    readings: Vec<Reading>,
    scores: Vec<f32>,
    steps: Vec<[f32; STEPS.len()]>,
}

impl<'a> Profile<'a> {
    pub fn new(seam: &'a Seam, leads: &'a Leads, curve: &'a Curve) -> Self {
        let readings: Vec<_> = curve.path.iter().map(|point| leads.reading(point.at)).collect();
        let scores = readings.iter().map(|reading| chance(reading.near)).collect();
        let fabric = Fabric::new(0).with(std::slice::from_ref(curve));
        let steps = curve.path.iter().map(|&point| steps(&seam.maps, point)).collect();
        Self { seam, leads, curve, fabric, readings, scores, steps }
    }

    /// The network's throw, averaged over the points within `reach`, the surer counting for more.
    pub fn log_throw(&self, point: usize, reach: usize) -> f32 {
        let span = self.span(point, reach, reach);
        let weighed = span.clone().map(|near| self.scores[near] * self.readings[near].log_throw);
        weighed.sum::<f32>() / self.scores[span].iter().sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// Appends the features of `point`.
    pub fn describe(&self, point: usize, out: &mut Vec<f32>) {
        self.here(point, out);
        self.along(point, out);
        self.across(point, out);
        self.beside(point, out);
        self.shared(point, out);
        self.leads.fabric.describe(&self.fabric, self.curve.path[point], out);
        self.survey(out);
    }

    /// What says how far to trust each step. Coarse values keep the trees from knowing a survey by them.
    fn survey(&self, out: &mut Vec<f32>) {
        let Background { noise, bin_size } = self.seam.background;
        let outer = noise[channel::OUTER..channel::MEASURED_TIMES].iter().copied();
        let others = [
            noise[channel::HIGH],
            noise[channel::THICKNESS],
            noise[channel::CLEANED],
            outer.fold(f32::MAX, f32::min),
        ];
        out.extend(others.map(|other| (8.0 * (other / noise[channel::SEAM]).ln()).round()));
        out.push(bin_size.map_or(f32::NAN, |size| (4.0 * size.ln()).round()));
    }

    fn span(&self, point: usize, back: usize, ahead: usize) -> Range<usize> {
        point.saturating_sub(back)..(point + ahead + 1).min(self.scores.len())
    }

    fn here(&self, point: usize, out: &mut Vec<f32>) {
        let (Element { at, down }, reading, maps) =
            (self.curve.path[point], self.readings[point], &self.seam.maps);
        out.extend([
            reading.near,
            reading.ridge,
            reading.ridge - reading.near,
            self.curve.support[point],
        ]);
        out.extend([(reading.down * down.conj()).re, (reading.axis * (down * down).conj()).re]);
        out.extend([reading.log_throw, reading.log_throw + (self.seam.throw_unit() as f32).ln()]);
        let levels = [channel::AMPLITUDE, channel::FREQUENCY, channel::INCOHERENCE];
        out.extend(
            levels.map(|index| maps.nearest(at).map_or(f32::NAN, |bin| maps.bins[bin][index])),
        );
    }

    fn along(&self, point: usize, out: &mut Vec<f32>) {
        let span = |back, ahead| self.span(point, back, ahead);
        let scores = |back, ahead| self.scores[span(back, ahead)].iter();
        let mean = |back, ahead| scores(back, ahead).sum::<f32>() / span(back, ahead).len() as f32;
        let most = |back, ahead| scores(back, ahead).copied().fold(0.0, f32::max);
        let mass = |back, ahead| scores(back, ahead).map(|score| score * score).sum::<f32>();
        let either = |measure: &dyn Fn(usize, usize) -> f32, reach| {
            sorted([measure(reach, 0), measure(0, reach)])
        };
        out.extend([2, 5, 10, 25].map(|reach| mean(reach, reach)));
        out.extend([5, 12, 30].into_iter().flat_map(|reach| either(&mean, reach)));
        out.extend([6, 15, 60].into_iter().flat_map(|reach| either(&most, reach)));
        out.extend(either(&mass, 60));
        out.extend(either(&|back, ahead| span(back, ahead).len() as f32, 60));
        out.push(mass(60, 60));
        let own = self.log_throw(point, 2);
        out.extend([0, 5, 10, 20, 40].map(|reach| self.log_throw(point, reach) - own));
        let throws = |back, ahead| {
            span(back, ahead)
                .map(|near| self.scores[near] * (self.readings[near].log_throw - own).exp())
        };
        out.extend(either(&|back, ahead| throws(back, ahead).sum(), 40));
        let path = &self.curve.path;
        out.extend([5, 12, 25].map(|reach| {
            let near = &path[span(reach, reach)];
            near.windows(2).map(|pair| (pair[1].down - pair[0].down).norm()).sum::<f32>()
                / near.len() as f32
        }));
        // A ring turns towards its downthrown side.
        let near = &path[span(10, 10)];
        out.push((near[near.len() - 1].down * near[0].down.conj()).im / near.len() as f32);
    }

    /// The mean steps, against the noise and against the network's throw.
    fn across(&self, point: usize, out: &mut Vec<f32>) {
        for reach in [3, 9, 24] {
            let near = &self.steps[self.span(point, reach, reach)];
            let throw = self.log_throw(point, reach).exp();
            for index in 0..STEPS.len() {
                let known = || near.iter().map(|steps| steps[index]).filter(|step| !step.is_nan());
                let step =
                    known().sum::<f32>() / known().count() as f32 / self.seam.throw_unit() as f32;
                out.extend([step, step / throw]);
            }
        }
    }

    /// What the curve has of its own, and how other curves meet it.
    fn shared(&self, point: usize, out: &mut Vec<f32>) {
        let Curve { support, meetings, .. } = self.curve;
        for reach in [4, 12, 40] {
            let mass = |back, ahead| {
                support[self.span(point, back, ahead)].iter().map(|own| own * own).sum::<f32>()
            };
            out.extend(sorted([mass(reach, 0), mass(0, reach)]));
        }
        let own = self.log_throw(point, 2);
        for reach in [10, 25] {
            let span = self.span(point, reach, reach);
            let alone = |near: usize| support[near] * (1.0 - meetings[near][1].closeness).powi(2);
            let throws =
                span.clone().map(|near| alone(near) * (self.readings[near].log_throw - own));
            out.push(throws.sum::<f32>() / span.map(alone).sum::<f32>());
        }
        for order in 0..2 {
            let Meeting { closeness, facing, support } = meetings[point][order];
            out.extend([closeness, facing, support, closeness * support]);
            for reach in [5, 15] {
                let met = |back, ahead| {
                    let near =
                        meetings[self.span(point, back, ahead)].iter().map(|pair| pair[order]);
                    near.map(|meeting| meeting.closeness * meeting.support).sum::<f32>()
                };
                out.extend(sorted([met(reach, 0), met(0, reach)]));
            }
        }
    }

    /// The strongest ridges at each distance, since a stronger neighbour casts side lobes.
    fn beside(&self, point: usize, out: &mut Vec<f32>) {
        let near = self.curve.path[self.span(point, 4, 4)].iter().step_by(2);
        for offsets in [-12..-7, -7..-4, -4..-2, -2..-1, -1..2, 2..3, 3..5, 5..8, 8..13] {
            let strongest = near.clone().map(|point| {
                let places =
                    offsets.clone().map(|offset: i8| point.at + f32::from(offset) * point.down);
                chance(places.map(|at| self.leads.reading(at).ridge).fold(f32::MIN, f32::max))
            });
            out.push(strongest.sum::<f32>() / near.clone().count() as f32);
        }
    }
}

fn sorted([a, b]: [f32; 2]) -> [f32; 2] {
    [a.min(b), a.max(b)]
}

/// Each of the [`STEPS`] at `point`, in periods, or NaN where it reaches past the data.
fn steps(maps: &Maps, Element { at, down }: Element) -> [f32; STEPS.len()] {
    STEPS.map(|(index, near, far)| {
        let time = |offset: f32| maps.sample(at + offset * down).map_or(f32::NAN, |bin| bin[index]);
        let [inner, outer] = [near, far].map(|offset| time(offset) - time(-offset));
        inner - near * (outer - inner) / (far - near)
    })
}
