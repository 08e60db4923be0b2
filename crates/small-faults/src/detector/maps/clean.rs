//! The channels that are worked out from the others.

use nalgebra::{SMatrix, SVector};

use super::{Bin, Maps, Spot, channel, footprint, median, spot, spread};

/// The channels that may explain the seam's time.
const CAUSES: [usize; 9] = {
    use channel::*;
    [OUTER, OUTER + 1, OUTER + 2, OUTER + 3, OUTER + 4, OUTER + 5, THICKNESS, AMPLITUDE, FREQUENCY]
};

pub fn derive(maps: &mut Maps) {
    let is_cube = maps.line.is_none();
    for index in (0..channel::MEASURED_TIMES).chain([channel::AMPLITUDE]).filter(|_| is_cube) {
        let mut map = maps.get(index);
        footprint::remove(&mut map);
        maps.set(index, &map);
    }
    let weights = explanation(maps);
    for bin in &mut maps.bins {
        bin[channel::CLEANED] = seam(bin)
            - CAUSES.iter().zip(&weights).map(|(&cause, weight)| weight * bin[cause]).sum::<f32>();
    }
    for index in [channel::AMPLITUDE, channel::FREQUENCY] {
        let map = maps.get(index);
        let usual =
            median(&mut map.iter().copied().filter(|value| !value.is_nan()).collect::<Vec<_>>());
        maps.set(index, &(map - usual));
    }
}

fn seam(bin: &Bin) -> f32 {
    bin[channel::SEAM].midpoint(bin[channel::HIGH])
}

/// The second difference of every channel at `centre`.
fn bend(maps: &Maps, centre: Spot, step: Spot) -> Option<Bin> {
    let [before, at, after] = [centre - step, centre, centre + step].map(|spot| maps.sample(spot));
    let (before, at, after) = (before?, at?, after?);
    Some(std::array::from_fn(|index| before[index] + after[index] - 2.0 * at[index]))
}

/// The robust regression of the seam's bends on those of the [`CAUSES`], at the scale of a fault.
fn explanation(maps: &Maps) -> [f32; CAUSES.len()] {
    let steps = maps.line.map_or(vec![Spot::ONE, Spot::I], |step| vec![step]);
    let centres =
        ndarray::indices(maps.bins.dim()).into_iter().step_by((maps.bins.len() / 4000) | 1);
    let bends: Vec<Bin> = centres
        .flat_map(|bin| steps.iter().filter_map(move |step| bend(maps, spot(bin), 4.0 * step)))
        .collect();
    let scale = |index: usize| spread(bends.iter().map(|bend| &bend[index])).max(1e-5);
    let (unit, scales) = (scale(channel::SEAM), CAUSES.map(scale));
    let mut moments = SMatrix::<f32, 9, 9>::identity() * (10.0 + 0.01 * bends.len() as f32);
    let mut products = SVector::<f32, 9>::zeros();
    for bend in &bends {
        let (causes, effect) =
            (SVector::<f32, 9>::from_fn(|k, _| bend[CAUSES[k]] / scales[k]), seam(bend) / unit);
        // Faults and other outliers must not set the weights.
        let trust = 1.0 / (1.0 + (effect / 2.5).powi(4) + (causes.norm_squared() / 30.0).powi(2));
        moments += trust * causes * causes.transpose();
        products += trust * effect * causes;
    }
    let solved = moments.cholesky().map(|factor| factor.solve(&products)).unwrap_or_default();
    std::array::from_fn(|k| solved[k] * unit / scales[k])
}
