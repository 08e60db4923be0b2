//! Training from nothing but the forward model.

use std::ops::Range;

use boosting::{Booster, Objective};
use inrush_fault_core::{Progress, check, seed};
use inrush_fault_seismic::synthetic::Scene;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cascade::{Cascade, Seam};
use super::examples::{Examples, Robust, point_examples};
use super::lesson::{self, Lesson};
use super::network::{self, Network, Plan};
use super::truth::Truth;
use super::{FaultDetector, Model};
use crate::Error;

const CUBE: [usize; 2] = [96, 96];
const LINE: [usize; 2] = [1, 384];
/// The lines that have as many bins as a cube.
const STACK: usize = 24;
/// The network learns from this many scenes for each that the trees do.
const SCENES_PER_TEST: usize = 4;

/// F1 on simulated surveys changes little from 0.35 to 0.5. Fainter traces are still shown as possible.
const THRESHOLD: f64 = 0.4;

/// The recipe of [`FaultDetector::pretrained`], which sees only [random scenes](Scene::random).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Pretraining {
    cubes: usize,
    lines: usize,
    widths: [usize; 3],
    passes: usize,
    rounds: usize,
    seed: u64,
}

impl Default for Pretraining {
    fn default() -> Self {
        Self {
            cubes: 15_000,
            lines: 24_000,
            widths: [32, 64, 64],
            passes: 16,
            rounds: 200,
            seed: seed::DEFAULT,
        }
    }
}

impl Pretraining {
    /// The 3D surveys that a network learns from: from 2 to 100,000. The trees learn from a quarter
    /// as many others.
    pub fn cubes(self, cubes: usize) -> Self {
        Self { cubes, ..self }
    }

    /// The same for 2D lines: from 10 to 500,000.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// The networks' channels at a half, a quarter and an eighth of the resolution: multiples of 16.
    pub fn widths(self, widths: [usize; 3]) -> Self {
        Self { widths, ..self }
    }

    /// How often the networks see each survey.
    pub fn passes(self, passes: usize) -> Self {
        Self { passes, ..self }
    }

    /// The trees of each classifier.
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Decides the scenes, the networks and the trees.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Simulates the surveys and trains a detector on them.
    pub fn fit(&self, progress: Progress<'_>) -> Result<FaultDetector, Error> {
        check::count("cubes", self.cubes, 2, 100_000)?;
        check::count("lines", self.lines, 10, 500_000)?;
        check::count("passes", self.passes, 1, 1000)?;
        check::count("rounds", self.rounds, 1, 10_000)?;
        network::check_widths(self.widths)?;
        let cascade = |lines| self.cascade(self.network(lines, progress)?, progress);
        Ok(FaultDetector(Model { cube: cascade(false)?, line: cascade(true)? }.into()))
    }

    fn scenes(&self, lines: bool) -> usize {
        if lines { self.lines } else { self.cubes }
    }

    /// The scenes that all the trees learn from. Any further ones have lengthened faults.
    fn tests(&self, lines: bool) -> usize {
        self.scenes(lines).div_ceil(SCENES_PER_TEST).max(2)
    }

    fn network(&self, lines: bool, progress: Progress<'_>) -> Result<Network, Error> {
        let terms = self.scenes(lines).div_ceil(term_len(lines));
        (1..terms).try_fold(self.term(lines, 0, None, progress)?, |network, term| {
            self.term(lines, term, Some(network), progress)
        })
    }

    /// Teaches a network on as many new scenes as are held at one time.
    fn term(
        &self,
        lines: bool,
        term: usize,
        taught: Option<Network>,
        progress: Progress<'_>,
    ) -> Result<Network, Error> {
        let scenes = term * term_len(lines)..((term + 1) * term_len(lines)).min(self.scenes(lines));
        let mut lessons = self.gather(lines, false, scenes, progress, |seam, truths| {
            Ok(Lesson { inputs: seam.inputs, truths })
        })?;
        if lines {
            lessons = lessons.chunks(STACK).map(Lesson::stack).collect();
        }
        let (plan, seed) =
            (Plan { lines, widths: self.widths }, self.seed.wrapping_add(term as u64));
        lesson::teach(plan, taught, &lessons, self.passes, seed, progress)
    }

    /// Fits the trees to what `network` finds in scenes that it has not seen.
    fn cascade(&self, network: Network, progress: Progress<'_>) -> Result<Cascade, Error> {
        let lines = network.plan().lines;
        let (usual, lengthened) =
            (self.tests(lines), if lines { 0 } else { self.tests(lines) / 4 });
        let scenes =
            self.gather(lines, true, 0..usual + lengthened, progress, |seam, truths| {
                Ok(point_examples(&seam, &seam.leads(&network, Progress::NONE)?, &truths))
            })?;
        let [mut presence, mut throw] = [Examples::default(), Examples::default()];
        for (index, scene) in scenes.into_iter().enumerate() {
            // Lengthened faults would teach the presence trees to draw short ones too long.
            if index < usual {
                presence.append(&scene[0]);
            }
            throw.append(&scene[1]);
        }
        let trees = Booster::builder()
            .rounds(self.rounds)
            .learning_rate(0.06)
            .max_depth(7)
            .max_leaves(48)
            .seed(self.seed);
        let trees = trees.min_child_weight(20.0).lambda(20.0).column_sample(0.5).row_sample(0.6);
        // A line says too little about a throw for more trees to help.
        let rounds = (self.rounds * if lines { 1 } else { 5 }).div_ceil(2);
        let regression = trees.clone().objective(Objective::SquaredError).rounds(rounds);
        Ok(Cascade {
            network,
            presence: presence.fit(&trees, progress)?,
            throw: regression
                .training(&throw.dataset()?)
                .loss(&Robust)
                .fit_with_progress(progress)?,
            threshold: THRESHOLD,
        })
    }

    /// What `study` makes of each scene, given its true faults. No two stages share a scene.
    fn gather<T: Send>(
        &self,
        lines: bool,
        for_trees: bool,
        scenes: Range<usize>,
        progress: Progress<'_>,
        study: impl Fn(Seam, Vec<Truth>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let [rows, columns] = if lines { LINE } else { CUBE };
        let part = seed::derive(self.seed, 2 * u64::from(lines) + u64::from(for_trees));
        let done = progress.counter("simulating surveys", scenes.len());
        let scenes = scenes.into_par_iter().map(|scene| {
            let seed = seed::derive(part, scene as u64);
            let mut random = Scene::random(seed, rows, columns);
            if for_trees && scene >= self.tests(lines) {
                lengthen_faults(&mut random);
            }
            let simulation = random.simulate()?;
            // Some real surveys have no coordinates.
            let bin_m = simulation
                .survey
                .grid()
                .bin_m()
                .filter(|_| seed::stream(seed, u64::MAX).random_bool(0.75));
            let seam =
                Seam::measure(&simulation.survey, &simulation.horizon, bin_m, Progress::NONE)?;
            let truths = Truth::of(&simulation, seam.throw_unit() * seam.maps.period_ms);
            done()?;
            study(seam, truths)
        });
        scenes.collect()
    }
}

/// Coal seams hold faults that run very far for their throw. The network sees too little of one to
/// tell it from a larger fault, so the throw trees must learn to.
fn lengthen_faults(scene: &mut Scene) {
    scene.faults.truncate(scene.faults.len().div_ceil(3));
    scene.faults.iter_mut().for_each(|fault| fault.length_m *= 4.0);
}

/// The scenes that are held at one time, in about 1.5 GB.
fn term_len(lines: bool) -> usize {
    5000 * if lines { STACK } else { 1 }
}
