use std::cell::OnceCell;

use inrush_fault_core::{Classifier, InputError, Scaler, check};
use ndarray::{Array1, Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::lens::Mapping;
use super::member::Fitted;
use crate::members::block::{self, Block, BlockScorer};
use crate::saved::{Check, checked};

/// A fitted [`Ensemble`](super::Ensemble).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnsembleModel(#[serde(deserialize_with = "checked")] Parts);

impl EnsembleModel {
    pub(super) fn new(
        scaler: Scaler,
        mappings: Vec<Mapping>,
        voices: Vec<Voice>,
        boosts: Array1<f64>,
    ) -> Self {
        Self(Parts { scaler, mappings, voices, boosts })
    }

    /// Each member's share of the score, in the order of [`Ensemble::members`](super::Ensemble::members).
    pub fn weights(&self) -> Vec<f64> {
        self.0.voices.iter().map(|voice| voice.weight).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts {
    scaler: Scaler,
    mappings: Vec<Mapping>,
    voices: Vec<Voice>,
    /// What each class's score is multiplied by.
    boosts: Array1<f64>,
}

/// A fitted [`Member`](super::Member).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Voice {
    pub weight: f64,
    /// The place of its lens among the mappings.
    pub mapping: usize,
    /// One for each round or one for all, or none if the member is left out.
    pub fits: Vec<Fitted>,
}

impl Check for Parts {
    fn check(&self) -> Result<(), InputError> {
        let is_sound = |voice: &Voice| {
            (0.0..=1.0).contains(&voice.weight)
                && (voice.weight == 0.0) == voice.fits.is_empty()
                && voice.mapping < self.mappings.len()
        };
        let sound = self.voices.iter().all(is_sound)
            && (self.voices.iter().map(|voice| voice.weight).sum::<f64>() - 1.0).abs() < 1e-9
            && self.mappings.iter().all(|mapping| mapping.fits(self.scaler.columns()))
            && self.boosts.iter().all(|&boost| boost >= 1.0);
        check::saved(sound, "the ensemble's members do not fit its columns or classes")
    }
}

impl BlockScorer for EnsembleModel {
    fn block_scores(&self, block: &Block<f64>) -> Result<Array2<f64>, InputError> {
        let z = block.standardise(&self.0.scaler, |z| z)?;
        let views = Vec::from_iter(self.0.mappings.iter().map(|_| OnceCell::new()));
        let mut sum = Array2::zeros((z.variants * z.rows, self.0.boosts.len()));
        for &Voice { weight, mapping, ref fits } in &self.0.voices {
            for fitted in fits {
                let view = views[mapping].get_or_init(|| self.0.mappings[mapping].apply(&z));
                let scores = fitted.scorer().block_scores(view)?;
                check::saved(scores.dim() == sum.dim(), "its members differ in their classes")?;
                sum.scaled_add(weight / fits.len() as f64, &scores);
            }
        }
        Ok(block::normalise(sum * &self.0.boosts))
    }
}

impl Classifier for EnsembleModel {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        block::map_rows(x, |block| self.block_scores(block))
    }
}
