//! Teaches a network on simulated seams.

use inrush_fault_core::{Progress, seed};
use ndarray::{Array2, Axis, s};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::inputs::{self, Input};
use super::maps::{Spot, spot};
use super::network::{Descent, Image, Network, Plan, Weights};
use super::scan::{Reading, chance};
use super::truth::{NEAR, Truth};
use super::view::View;
use crate::Error;

/// The standard deviation of the ridge that is drawn on a fault.
const RIDGE: f32 = 1.1;
/// The lessons in one step of descent.
const BATCH: usize = 4;
const RATE: f32 = 0.012;

/// The inputs of a cube, or of one line in each row, and the faults in them.
pub struct Lesson {
    pub inputs: Array2<Input>,
    pub truths: Vec<Truth>,
}

impl Lesson {
    /// Lines of one length, as the rows of one lesson.
    pub fn stack(lines: &[Self]) -> Self {
        let rows: Vec<_> = lines.iter().map(|line| line.inputs.view()).collect();
        let truths = lines.iter().enumerate().flat_map(|(row, line)| {
            line.truths.iter().map(move |&truth| Truth { at: truth.at + spot((row, 0)), ..truth })
        });
        Self {
            inputs: ndarray::concatenate(Axis(0), &rows).expect("the lines have one length"),
            truths: truths.collect(),
        }
    }

    /// The gradient of the loss, with the lesson mirrored and cropped at random.
    fn gradient(&self, plan: Plan, weights: &Weights, rng: &mut seed::Rng) -> Weights {
        let views = View::all(plan.lines.then_some(Spot::ONE));
        let view = views[rng.random_range(0..views.len())];
        let corner = plan.block().map(|block| rng.random_range(0..block));
        let inputs = view.map(self.inputs.view()).slice_move(s![corner[0].., corner[1]..]);
        let mut nearest = Array2::from_elem(inputs.dim(), None::<(f32, Truth)>);
        for truth in &self.truths {
            let at = view.place(truth.at, self.inputs.dim()) - spot(corner.into());
            let truth = Truth { at, down: view.direction(truth.down), ..*truth };
            let span = |centre: f32, reach: isize, len: usize| {
                let centre = centre.round() as isize;
                (centre - reach).max(0) as usize..((centre + reach + 1).max(0) as usize).min(len)
            };
            for row in span(at.im, if plan.lines { 0 } else { 3 }, inputs.nrows()) {
                for column in span(at.re, 3, inputs.ncols()) {
                    let (distance, slot) =
                        (truth.distance(spot((row, column))), &mut nearest[(row, column)]);
                    if distance < slot.map_or(3.5, |found| found.0) {
                        *slot = Some((distance, truth));
                    }
                }
            }
        }
        plan.gradient(weights, inputs::image(inputs, view, plan), |outputs| {
            let mut slopes = Image::zeros(outputs.rows, outputs.columns, outputs.channels);
            for (bin, _) in inputs.indexed_iter().filter(|(_, input)| inputs::has_data(input)) {
                let found = loss_slopes(Reading::new(outputs.cell(bin)), nearest[bin]).fields();
                slopes.cell_mut(bin)[..found.len()].copy_from_slice(&found);
            }
            slopes
        })
    }
}

/// The slopes of the loss of one bin, given the nearest fault and its distance.
fn loss_slopes(reading: Reading, nearest: Option<(f32, Truth)>) -> Reading {
    // The floor keeps the backward pass clear of subnormal numbers.
    let [ridge, near] = [reading.ridge, reading.near].map(|log_odds| chance(log_odds.max(-20.0)));
    let Some((distance, truth)) = nearest else {
        return Reading { ridge, near: 0.5 * near, ..Reading::default() };
    };
    let height = (-0.5 * (distance / RIDGE).powi(2)).exp();
    // The slope of a `Robust` loss, as for the trees.
    let error = reading.log_throw - truth.log_throw;
    Reading {
        ridge: ridge - height,
        near: 0.5 * (near - f32::from(distance < NEAR)),
        log_throw: 0.6 * height * error / error.hypot(0.1),
        down: 0.2 * height * (reading.down - truth.down),
        axis: 0.4 * height * (reading.axis - truth.down * truth.down),
    }
}

/// A new network, or one that is `taught` already, after it has been through `lessons` `passes` times.
pub fn teach(
    plan: Plan,
    taught: Option<Network>,
    lessons: &[Lesson],
    passes: usize,
    seed: u64,
    progress: Progress<'_>,
) -> Result<Network, Error> {
    let rng = &mut seed::stream(seed, u64::MAX);
    let mut descent = match taught {
        None => Descent::new(plan.random_weights(rng), RATE),
        Some(network) => Descent::new(network.weights, RATE / 2.0),
    };
    let mut order = Vec::new();
    for _ in 0..passes {
        let first = order.len();
        order.extend(0..lessons.len());
        order[first..].shuffle(rng);
    }
    let steps = order.len().div_ceil(BATCH);
    let done = progress.counter("training the network", steps);
    for (step, batch) in order.chunks(BATCH).enumerate() {
        let gradients = batch.par_iter().enumerate().map(|(slot, &lesson)| {
            let rng = &mut seed::stream(seed, (step * BATCH + slot) as u64);
            lessons[lesson].gradient(plan, &descent.weights, rng)
        });
        descent.step(&gradients.collect::<Vec<_>>(), step, steps);
        done()?;
    }
    Ok(Network::new(plan, &descent.weights)?)
}
