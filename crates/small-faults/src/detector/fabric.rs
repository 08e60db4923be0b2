//! The strikes that a survey's faults favour.

use std::f32::consts::PI;

use super::candidates::Element;
use super::curves::Curve;
use super::maps::Spot;

/// The strikes of a survey's curves, weighted by their support: faults come in sets.
#[derive(Clone, Copy)]
pub struct Fabric {
    weights: [f32; Self::STRIKES],
    bins: usize,
}

impl Fabric {
    const STRIKES: usize = 18;

    pub fn new(bins: usize) -> Self {
        Self { weights: [0.0; Self::STRIKES], bins }
    }

    pub fn with(mut self, curves: &[Curve]) -> Self {
        for (point, support) in
            curves.iter().flat_map(|curve| curve.path.iter().zip(&curve.support))
        {
            self.weights[(point.down.arg().rem_euclid(PI) / PI * Self::STRIKES as f32) as usize
                % Self::STRIKES] += support * support;
        }
        self
    }

    /// Appends how well `point` fits the other curves, and how dense they are.
    pub fn describe(&self, own: &Self, point: Element, out: &mut Vec<f32>) {
        let others = || {
            (0..Self::STRIKES)
                .map(|strike| (strike, (self.weights[strike] - own.weights[strike]).max(0.0)))
        };
        let total: f32 = others().map(|(_, weight)| weight).sum();
        let doubled = point.down * point.down;
        let alike = |strike: usize| {
            (doubled * Spot::cis(-2.0 * PI * (strike as f32 + 0.5) / Self::STRIKES as f32))
                .re
                .midpoint(1.0)
        };
        // The constant keeps a few faint curves from passing for a set.
        out.extend([2, 12].map(|power| {
            others().map(|(strike, weight)| weight * alike(strike).powi(power)).sum::<f32>()
                / (total + 20.0)
        }));
        // Coarse steps keep the trees from knowing a survey by this number.
        out.extend([(1.0 + 300.0 * total / self.bins as f32).log2().round(), doubled.im.abs()]);
    }
}
