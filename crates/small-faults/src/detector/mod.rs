//! The default detector.

mod candidates;
mod cascade;
mod cautions;
mod curves;
mod draw;
mod examples;
mod fabric;
mod features;
mod inputs;
mod lesson;
mod limit;
mod maps;
mod network;
mod pretrain;
mod refine;
mod scan;
mod semblance;
mod suspects;
mod truth;
mod view;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use inrush_fault_core::{InputError, Progress};
use inrush_fault_io::model;
use inrush_fault_seismic::{Horizon, Survey};
use serde::{Deserialize, Serialize};

pub use pretrain::Pretraining;
pub use refine::Refinement;
pub use semblance::detect_by_semblance;

use self::cascade::{Cascade, Seam};
use crate::{Coverage, DetectOptions, Detection, Error, SuspectKind};

const METHOD: &str = "boosted";

/// Finds faults along a seam in a 3D survey or on a 2D line. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Model", into = "Model")]
pub struct FaultDetector(Arc<Model>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Model {
    cube: Cascade,
    line: Cascade,
}

impl TryFrom<Model> for FaultDetector {
    type Error = InputError;

    fn try_from(model: Model) -> Result<Self, InputError> {
        model.cube.check(false)?;
        model.line.check(true)?;
        Ok(Self(model.into()))
    }
}

impl From<FaultDetector> for Model {
    fn from(detector: FaultDetector) -> Self {
        Arc::unwrap_or_clone(detector.0)
    }
}

impl model::Saved for FaultDetector {
    const KIND: &'static str = "small-faults";
    const VERSION: u32 = 1;
}

impl FaultDetector {
    /// The detector that ships with the crate. [`Pretraining`] made it from simulated surveys alone.
    pub fn pretrained() -> Self {
        static SHIPPED: LazyLock<FaultDetector> = LazyLock::new(|| {
            model::from_bytes(
                Path::new("pretrained.json"),
                include_bytes!("../../model/pretrained.json"),
            )
            .expect("the tests load the shipped model")
        });
        SHIPPED.clone()
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(model::load(path)?)
    }

    /// Writes a model file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(model::save(path, self)?)
    }

    /// Finds the faults that cut `horizon`, with the default options.
    pub fn detect(&self, survey: &Survey, horizon: &Horizon) -> Result<Detection, Error> {
        self.detect_with(survey, horizon, &DetectOptions::default(), Progress::NONE)
    }

    /// As [`detect`](Self::detect), with options and a callback that can cancel.
    pub fn detect_with(
        &self,
        survey: &Survey,
        horizon: &Horizon,
        options: &DetectOptions,
        progress: Progress<'_>,
    ) -> Result<Detection, Error> {
        options.check()?;
        let seam = Seam::measure(survey, horizon, survey.grid().bin_m(), progress)?;
        let cascade = self.0.cascade(&seam);
        let threshold = options.threshold.unwrap_or(cascade.threshold);
        let leads = seam.leads(&cascade.network, progress)?;
        let verdicts = cascade.verdicts(&seam, &leads, progress)?;
        let scores = draw::score_map(&seam.maps, &leads, &verdicts);
        let courses = draw::courses(&seam.maps, &leads, &verdicts, threshold);
        let mut detection = Detection::new(METHOD, survey, horizon, scores, courses, options)?;
        cautions::mark_record_ends(&mut detection, survey, seam.maps.period_ms);
        if detection.bins(Coverage::Assessed) == 0 {
            return Err(Error::Unsuitable(format!(
                "no bin can be assessed, as none has enough usable neighbours; give a horizon that covers at least {} bins in a row, clear of the ends of the record",
                maps::FEWEST_BINS
            )));
        }
        detection.threshold = Some(threshold);
        detection.dominant_hz = Some(1000.0 / seam.maps.period_ms);
        detection.suspect(SuspectKind::LostReflection, &suspects::lost(&seam.maps));
        detection.suspect(SuspectKind::Sag, &suspects::sags(&seam.maps));
        detection.flag_jumps(survey, horizon, progress)?;
        detection.notes.extend(cautions::unfamiliar(survey, &seam));
        if options.measure_limit {
            let planting = limit::Planting {
                cascade,
                survey,
                seam: &seam,
                fabric: leads.fabric,
                detection: &detection,
                threshold,
            };
            detection.limit = Some(planting.limit(options.seed, progress)?);
        }
        Ok(detection)
    }
}

impl Model {
    fn cascade(&self, seam: &Seam) -> &Cascade {
        if seam.maps.line.is_some() { &self.line } else { &self.cube }
    }
}
