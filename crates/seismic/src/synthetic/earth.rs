//! The reflectors under each place.

use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};

use super::field::Field;
use super::{Scene, Stream};
use crate::Point;

/// The reflection coefficient of a seam's floor. Its roof's is the opposite.
pub(super) const COAL: f32 = 0.45;
pub(super) const COAL_MS_PER_M: f64 = 2000.0 / 2200.0;
const SAND: f32 = 0.12;
/// The fields that the host rock's beds mix to vary sideways.
const LENSES: usize = 6;

pub(super) struct Earth<'a> {
    scene: &'a Scene,
    folds: Vec<Field>,
    rolls: Field,
    thickness: Field,
    parting: Field,
    lenses: [Field; LENSES],
    beds: Vec<Bed>,
}

/// An interface in the host rock.
struct Bed {
    depth_m: f32,
    strength: f32,
    lenses: [usize; 3],
}

/// Reflectors as parallel lists. The first is the seam's roof.
#[derive(Default)]
pub(super) struct Reflectors {
    pub times_ms: Vec<f32>,
    pub strengths: Vec<f32>,
    depths_m: Vec<f32>,
    shifts_m: Vec<f32>,
}

impl Reflectors {
    fn push(&mut self, depth_m: f32, strength: f32) {
        self.depths_m.push(depth_m);
        self.strengths.push(strength);
    }
}

impl<'a> Earth<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (strata, rng) = (&scene.strata, &mut Stream::Earth.of(scene.seed, 0));
        let reach_m = (scene.layout.samples as f64 * scene.layout.interval_ms)
            .min(16.0 * scene.period_ms())
            / scene.ms_per_m();
        let (mut beds, mut depth_m, mut impedance) = (Vec::new(), -0.6 * reach_m, 0.0);
        while depth_m < 0.6 * reach_m {
            depth_m += strata.bed_m * (0.2 + 0.8 * rng.sample::<f64, _>(Exp1));
            let next = strata.host_contrast * rng.sample::<f64, _>(StandardNormal) / 2f64.sqrt();
            let lenses = std::array::from_fn(|_| rng.random_range(0..LENSES));
            beds.push(Bed { depth_m: depth_m as f32, strength: (next - impedance) as f32, lenses });
            impedance = next;
        }
        let rng = &mut Stream::Earth.of(scene.seed, 1);
        Self {
            scene,
            rolls: Field::new(strata.rolls.width_m, rng),
            thickness: Field::new(strata.thickness_width_m, rng),
            parting: Field::new(2.0 * strata.thickness_width_m, rng),
            lenses: std::array::from_fn(|_| Field::new(rng.random_range(50.0..400.0), rng)),
            folds: strata.folds.iter().map(|fold| Field::new(fold.width_m, rng)).collect(),
            beds,
        }
    }

    /// Replaces `out` with the reflectors under `place`.
    pub fn reflectors(&self, place: Point, out: &mut Reflectors) {
        let scene = self.scene;
        out.depths_m.clear();
        out.strengths.clear();
        let (roof_m, coal_m) = self.lay_beds(place, out);
        let mut structure_m = self.structure_m(place);
        for column in &scene.collapse_columns {
            let (sag_m, left) = column.effect(place);
            structure_m += sag_m;
            out.strengths.iter_mut().for_each(|strength| *strength *= left as f32);
        }
        out.shifts_m.clear();
        out.shifts_m.resize(out.depths_m.len(), structure_m as f32);
        let bin_m = scene.layout.bin_m[0].min(scene.layout.bin_m[1]);
        for fault in scene.steps() {
            fault.displace(place, bin_m, &out.depths_m, &mut out.shifts_m, &mut out.strengths);
        }
        let (seam_ms, pace) = (scene.strata.seam_ms as f32, scene.ms_per_m() as f32);
        // Slow coal delays everything below it.
        let delay_ms =
            |depth: f32| (depth - roof_m).clamp(0.0, coal_m) * (COAL_MS_PER_M as f32 - pace);
        out.times_ms.clear();
        let times = out
            .depths_m
            .iter()
            .zip(&out.shifts_m)
            .map(|(&depth, shift)| seam_ms + (depth + shift) * pace + delay_ms(depth));
        out.times_ms.extend(times);
    }

    /// The depth of the beds at `place` below their depth in the middle of the survey.
    pub fn structure_m(&self, place: Point) -> f64 {
        let Scene { strata, layout, .. } = self.scene;
        let east = place.x - (layout.columns as f64 - 1.0) * layout.bin_m[1] / 2.0;
        let north = place.y - (layout.rows as f64 - 1.0) * layout.bin_m[0] / 2.0;
        let (sin, cos) = strata.dip_bearing_deg.to_radians().sin_cos();
        let folds = strata
            .folds
            .iter()
            .zip(&self.folds)
            .map(|(fold, field)| fold.height_m * field.at(place));
        (east * sin + north * cos) * strata.dip_deg.to_radians().tan() + folds.sum::<f64>()
    }

    /// Adds the flat-lying interfaces. Returns the depth of the seam's roof and the coal's thickness.
    fn lay_beds(&self, place: Point, out: &mut Reflectors) -> (f32, f32) {
        let Scene { strata, channels, .. } = self.scene;
        let whole =
            strata.thickness_m * (strata.thickness_variation * self.thickness.at(place)).exp();
        let left: f64 = channels
            .iter()
            .map(|channel| 1.0 - channel.washout * channel.depth_share(place))
            .product();
        let roll = strata.rolls.height_m * self.rolls.at(place);
        let roof = roll + whole * (1.0 - left);
        let parting =
            strata.parting_m * (self.parting.at(place) - 0.3).clamp(0.0, 1.5).powi(2) / 2.25;
        let [roof, coal, parting] = [roof, whole * left, parting].map(|metres| metres as f32);
        for (depth, strength) in [
            (0.0, -COAL),
            (0.6 * coal, COAL),
            (0.6 * coal + parting, -COAL),
            (coal + parting, COAL),
        ] {
            out.push(roof + depth, strength);
        }
        let lenses = self.lenses.each_ref().map(|field| (strata.lensing * field.at(place)) as f32);
        for (&[depth, thickness], lens) in strata.other_seams.iter().zip(0..) {
            let top = depth as f32 + 2.0 * lenses[lens % LENSES];
            out.push(top, -COAL);
            out.push(top + thickness as f32 * (0.5 * lenses[(lens + 3) % LENSES]).exp(), COAL);
        }
        for channel in channels {
            let base = roof - channel.above_m as f32;
            out.push(base - (channel.sand_m * channel.depth_share(place)) as f32, SAND);
            out.push(base, -SAND);
        }
        for &Bed { depth_m, strength, lenses: [a, b, c] } in &self.beds {
            out.push(depth_m + 1.5 * (lenses[a] + lenses[b]), strength * (1.0 + lenses[c]));
        }
        (roof, coal)
    }
}
