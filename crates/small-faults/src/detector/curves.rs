//! Follows scored elements into smooth curves, which run on a little past their last evidence.

use std::collections::HashMap;
use std::f32::consts::PI;

use rayon::prelude::*;

use super::candidates::Element;
use super::maps::{Maps, Spot};

/// The least score of an element that starts a curve or keeps it going.
const FIRM: f32 = 0.08;
/// The steps that a curve runs on without a firm element. A step along another curve counts half,
/// since two faults that cross at a slant look like one for a while.
const COAST: f32 = 12.0;
/// Curves this many bins apart meet.
const MEETS: f32 = 4.0;
/// Just under a bin, so that a curve skips no line.
const STRIDE: f32 = 0.95;

/// A possible fault.
pub struct Curve {
    pub path: Vec<Element>,
    /// The score of the element that each point followed, or 0.
    pub support: Vec<f32>,
    /// At each point, how an earlier curve passes it and how a later one does.
    pub meetings: Vec<[Meeting; 2]>,
}

/// How another curve passes a point. All is zero if none does.
#[derive(Clone, Copy, Default)]
pub struct Meeting {
    /// From 0 at [`MEETS`] bins away to 1 on the point.
    pub closeness: f32,
    /// The cosine between their downthrown sides.
    pub facing: f32,
    /// The other curve's mean support within ten points.
    pub support: f32,
}

impl Curve {
    pub fn new(path: Vec<Element>, support: Vec<f32>) -> Self {
        Self { meetings: vec![Default::default(); path.len()], path, support }
    }
}

struct Tracer<'a> {
    maps: &'a Maps,
    elements: &'a [(Element, f32)],
    by_bin: HashMap<(usize, usize), Vec<usize>>,
    taken: Vec<bool>,
}

/// Curves through `elements`, which come strongest first.
pub fn trace(maps: &Maps, elements: &[(Element, f32)]) -> Vec<Curve> {
    let mut tracer =
        Tracer { maps, elements, by_bin: HashMap::new(), taken: vec![false; elements.len()] };
    for (index, (element, _)) in elements.iter().enumerate() {
        maps.nearest(element.at)
            .into_iter()
            .for_each(|bin| tracer.by_bin.entry(bin).or_default().push(index));
    }
    let seeds = (0..elements.len()).filter(|&index| elements[index].1 >= FIRM);
    let mut curves: Vec<_> = seeds.filter_map(|seed| tracer.curve(seed)).collect();
    note_meetings(maps, &mut curves);
    curves
}

/// Keeps the closest and best supported of the curves that pass each point.
fn note_meetings(maps: &Maps, curves: &mut [Curve]) {
    let mut by_bin = HashMap::<_, Vec<_>>::new();
    for (index, curve) in curves.iter().enumerate() {
        for (place, &point) in curve.path.iter().enumerate() {
            let near = &curve.support[place.saturating_sub(10)..(place + 11).min(curve.path.len())];
            let support = near.iter().sum::<f32>() / near.len() as f32;
            by_bin.entry(maps.nearest(point.at)).or_default().push((index, point, support));
        }
    }
    curves.par_iter_mut().enumerate().for_each(|(own, curve)| {
        for (point, meetings) in curve.path.iter().zip(&mut curve.meetings) {
            let near = maps.around(point.at, 3).filter_map(|bin| by_bin.get(&Some(bin))).flatten();
            for &(index, other, support) in near.filter(|other| other.0 != own) {
                let closeness = 1.0 - (other.at - point.at).norm() / MEETS;
                let best = &mut meetings[usize::from(index > own)];
                if closeness * support > best.closeness * best.support {
                    *best =
                        Meeting { closeness, facing: (other.down * point.down.conj()).re, support };
                }
            }
        }
    });
}

impl Tracer<'_> {
    fn curve(&mut self, seed: usize) -> Option<Curve> {
        if self.taken[seed] {
            return None;
        }
        let mut points = self.follow(self.elements[seed].0, -1.0);
        points.reverse();
        points.push(self.elements[seed]);
        points.extend(self.follow(self.elements[seed].0, 1.0));
        let (rough, support): (Vec<_>, Vec<_>) = points.into_iter().unzip();
        let path = smoothed(&rough);
        for &point in &path {
            let near: Vec<_> = self.near(point).map(|(index, _)| index).collect();
            near.into_iter().for_each(|index| self.taken[index] = true);
        }
        (path.len() >= 4).then(|| Curve::new(path, support))
    }

    /// The elements beside `point` that face its way, each with a weight for how well it fits.
    fn near(&self, point: Element) -> impl Iterator<Item = (usize, f32)> {
        self.maps.around(point.at, 2).filter_map(|bin| self.by_bin.get(&bin)).flatten().filter_map(
            move |&index| {
                let element = self.elements[index].0;
                let (offset, turn) =
                    ((element.at - point.at) * point.down.conj(), element.down * point.down.conj());
                let beside = offset.im.abs() <= 1.0 && offset.re.abs() <= 2.0 && turn.re > 0.82;
                beside.then(|| {
                    (index, (-0.5 * ((offset.re / 1.3).powi(2) + (turn.im / 0.3).powi(2))).exp())
                })
            },
        )
    }

    /// The points from `point` on, one `way` along strike, with their support.
    fn follow(&self, mut point: Element, way: f32) -> Vec<(Element, f32)> {
        let (mut points, mut coasted, mut turned) = (Vec::new(), 0.0, 0.0f32);
        let longest = 2 * (self.maps.bins.nrows() + self.maps.bins.ncols());
        while coasted < COAST && turned.abs() < PI && points.len() < longest {
            point.at += way * STRIDE * Spot::I * point.down;
            let free = self.near(point).filter(|&(index, _)| !self.taken[index]);
            let weighed = free.map(|(index, fit)| (index, fit * self.elements[index].1));
            let mut support = 0.0;
            if let Some((index, weight)) = weighed.max_by(|a, b| a.1.total_cmp(&b.1)) {
                let (element, gain) = (self.elements[index].0, weight / (weight + 0.15));
                let aside = ((element.at - point.at) * point.down.conj()).re;
                let turn =
                    gain * (0.25 * (element.down * point.down.conj()).im - 0.03 * way * aside);
                point = Element {
                    at: point.at + 0.4 * gain * aside * point.down,
                    down: point.down * Spot::cis(turn),
                };
                turned += turn;
                support = self.elements[index].1;
            }
            if self.maps.nearest(point.at).is_none() {
                break;
            }
            let shared = self.near(point).any(|(index, _)| self.taken[index]);
            coasted = if support >= FIRM { 0.0 } else { coasted + if shared { 0.5 } else { 1.0 } };
            points.push((point, support));
        }
        points
    }
}

/// Each point from a weighted straight line through its neighbours.
fn smoothed(path: &[Element]) -> Vec<Element> {
    let fit = |centre: usize| {
        let near = (centre.saturating_sub(9)..(centre + 10).min(path.len())).map(|index| {
            let lag = index as f32 - centre as f32;
            (lag, (-lag * lag / 24.0).exp(), path[index].at - path[centre].at)
        });
        let total: f32 = near.clone().map(|(_, weight, _)| weight).sum();
        let middle = near.clone().map(|(lag, weight, _)| weight * lag).sum::<f32>() / total;
        let mean = near.clone().map(|(_, weight, at)| weight * at).sum::<Spot>() / total;
        let width: f32 = near.clone().map(|(lag, weight, _)| weight * (lag - middle).powi(2)).sum();
        let tangent = near.map(|(lag, weight, at)| weight * (lag - middle) * at).sum::<Spot>()
            / width.max(1e-6);
        Element {
            at: path[centre].at + mean - middle * tangent,
            down: -Spot::I * tangent / tangent.norm().max(1e-6),
        }
    };
    (0..path.len()).map(fit).collect()
}
