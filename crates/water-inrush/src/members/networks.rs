use autoencoder_mi::{Activation, Autoencoder};
use inrush_fault_core::{Classifier, InputError, Scaler, check, seed, setters};
use ismote::Ismote;
use ndarray::{Array2, ArrayView2, AsArray, Axis, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::block::{self, Block, BlockScorer};
use super::training::Training;
use crate::saved::{Check, checked};
use crate::{Error, Pipeline, Space};

/// Several of the paper's networks, each trained on its own sample that ISMOTE has balanced.
///
/// The default networks have one wide layer and oversample the rows themselves. They are much
/// quicker to train than the published [`Pipeline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Networks {
    /// The number of networks.
    pub count: usize,
    /// How each oversamples and learns.
    pub pipeline: Pipeline,
    /// The most rows of any class in a sample, as a multiple of the smallest class.
    pub max_imbalance: usize,
    /// The most rows of one class in a sample.
    pub max_class_rows: usize,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Networks {
    fn default() -> Self {
        let network = Autoencoder::builder()
            .layers([32])
            .activation(Activation::Relu)
            .learning_rate(0.02)
            .pretraining_steps(25)
            .steps(100)
            .input_noise(0.5)
            .reconstruction(0.0);
        Self {
            count: 4,
            pipeline: Pipeline::default()
                .network(network)
                .oversampler(Some(Ismote::builder()))
                .space(Space::Factors),
            max_imbalance: 2,
            max_class_rows: 512,
            seed: seed::DEFAULT,
        }
    }
}

impl Networks {
    setters!(count: usize, pipeline: Pipeline, max_imbalance: usize, max_class_rows: usize, seed: u64);

    /// Trains the networks, on all threads.
    pub fn fit<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
    ) -> Result<NetworksModel, Error> {
        self.fit_to(&Training::new(x.into(), classes.into())?)
    }

    pub(crate) fn fit_to(&self, training: &Training) -> Result<NetworksModel, Error> {
        check::count("count", self.count, 1, 10_000)?;
        check::count("max_imbalance", self.max_imbalance, 1, 1 << 24)?;
        check::count("max_class_rows", self.max_class_rows, 1, 1 << 24)?;
        let size =
            training.smallest_class().saturating_mul(self.max_imbalance).min(self.max_class_rows);
        let network = |item: usize| {
            let rows = training.draw(|_| size, &mut seed::stream(self.seed, item as u64));
            let classes: Vec<usize> = rows.iter().map(|&row| training.classes[row]).collect();
            let pipeline = self.pipeline.clone().seed(seed::derive(!self.seed, item as u64));
            Ok(pipeline.fit(&training.z.select(Axis(0), &rows), &classes)?.network().clone())
        };
        let networks =
            (0..self.count).into_par_iter().map(network).collect::<Result<_, Error>>()?;
        Ok(NetworksModel(Parts { scaler: training.scaler.clone(), networks }))
    }
}

/// Fitted [`Networks`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetworksModel(#[serde(deserialize_with = "checked")] Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts {
    scaler: Scaler,
    networks: Vec<Autoencoder>,
}

impl Check for Parts {
    fn check(&self) -> Result<(), InputError> {
        let fits = |network: &Autoencoder| {
            network.inputs() == self.scaler.columns()
                && network.classes() == self.networks[0].classes()
        };
        check::saved(
            !self.networks.is_empty() && self.networks.iter().all(fits),
            "the networks do not have the same columns and classes",
        )
    }
}

impl BlockScorer for NetworksModel {
    fn block_scores(&self, block: &Block<f64>) -> Result<Array2<f64>, InputError> {
        let (z, networks) = (block.standardise(&self.0.scaler, |z| z)?.to_rows(), &self.0.networks);
        let mut sum = Array2::zeros((z.nrows(), networks[0].classes()));
        for network in networks {
            sum += &network.scores(z.view())?;
        }
        Ok(sum / networks.len() as f64)
    }
}

impl Classifier for NetworksModel {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        block::map_rows(x, |block| self.block_scores(block))
    }
}
