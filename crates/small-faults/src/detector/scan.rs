//! What the network reads in each bin of a seam.

use inrush_fault_core::Progress;
use ndarray::{Array2, s};
use rayon::prelude::*;

use super::inputs::{self, Input};
use super::maps::Spot;
use super::network::Network;
use super::view::View;
use crate::Error;

/// The side of a tile, and the bins around it that the network also sees.
const TILE: usize = 400;
const HALO: usize = 48;

/// The network's outputs for one bin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// The log odds of a ridge that peaks on each fault.
    pub ridge: f32,
    /// The log odds that a fault is [near](super::truth::NEAR).
    pub near: f32,
    /// The logarithm of its throw, in units of the noise of the seam's slope.
    pub log_throw: f32,
    /// The step towards its downthrown side, which is the shorter the less sure that is.
    pub down: Spot,
    /// The square of that step, which is known even where the side is not.
    pub axis: Spot,
}

impl Reading {
    /// The offsets are about what is usual, so that training starts there.
    pub fn new(outputs: &[f32]) -> Self {
        Self {
            ridge: outputs[0] - 3.0,
            near: outputs[1] - 3.0,
            log_throw: outputs[2] + 3.0,
            down: Spot::new(outputs[3], outputs[4]),
            axis: Spot::new(outputs[5], outputs[6]),
        }
    }

    /// The fields in the order of the outputs.
    pub fn fields(self) -> [f32; 7] {
        let Self { ridge, near, log_throw, down, axis } = self;
        [ridge, near, log_throw, down.re, down.im, axis.re, axis.im]
    }

    fn add(&mut self, other: Self, view: View, share: f32) {
        self.ridge += share * other.ridge;
        self.near += share * other.near;
        self.log_throw += share * other.log_throw;
        self.down += share * view.direction(other.down);
        self.axis += share * view.axis(other.axis);
    }
}

pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The mean of the network's readings of `inputs` in each of `views`.
pub fn scan(
    network: &Network,
    inputs: &Array2<Input>,
    views: &[View],
    progress: Progress<'_>,
) -> Result<Array2<Reading>, Error> {
    let ((rows, columns), plan) = (inputs.dim(), network.plan());
    let mut readings = Array2::<Reading>::default((rows, columns));
    let tiles = (rows.div_ceil(TILE), columns.div_ceil(TILE));
    let done = progress.counter("scanning the seam", tiles.0 * tiles.1);
    for (down, across) in ndarray::indices(tiles) {
        let span = |tile: usize, len: usize, halo: usize| {
            (tile * TILE).saturating_sub(halo)..((tile + 1) * TILE + halo).min(len)
        };
        let [seen, kept] =
            [HALO, 0].map(|halo| [span(down, rows, halo), span(across, columns, halo)]);
        let read = |&view: &View| {
            let inputs = view.map(inputs.slice(s![seen[0].clone(), seen[1].clone()]));
            let outputs = plan.forward(&network.weights, inputs::image(inputs, view, plan), drop);
            view.inverse()
                .map(Array2::from_shape_fn(inputs.dim(), |bin| Reading::new(outputs.cell(bin))))
        };
        let inner = [0, 1]
            .map(|axis| kept[axis].start - seen[axis].start..kept[axis].end - seen[axis].start);
        for (view, found) in views.iter().zip(views.par_iter().map(read).collect::<Vec<_>>()) {
            readings.slice_mut(s![kept[0].clone(), kept[1].clone()]).zip_mut_with(
                &found.slice(s![inner[0].clone(), inner[1].clone()]),
                |mean, &found| mean.add(found, view.inverse(), 1.0 / views.len() as f32),
            );
        }
        done()?;
    }
    Ok(readings)
}
