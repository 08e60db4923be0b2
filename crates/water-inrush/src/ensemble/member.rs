use serde::{Deserialize, Serialize};

use super::Lens;
use crate::Error;
use crate::members::block::BlockScorer;
use crate::members::{
    Forest, ForestModel, Logistic, LogisticModel, Networks, NetworksModel, Svm, SvmModel, Training,
};

/// One voice in an [`Ensemble`](super::Ensemble).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// What learns.
    pub learner: Learner,
    /// How it sees the columns.
    pub lens: Lens,
    /// Its weight in the mean, before the held-out rows have had their say.
    pub weight: f64,
}

/// A kind of classifier, with its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Learner {
    /// Randomised trees.
    Forest(Forest),
    /// Support vector machines.
    Svm(Svm),
    /// A linear model.
    Logistic(Logistic),
    /// The paper's ISMOTE and MISAE.
    Networks(Box<Networks>),
}

impl Learner {
    pub(super) fn fit(&self, training: &Training, seed: u64) -> Result<Fitted, Error> {
        Ok(match self {
            Self::Forest(forest) => Fitted::Forest(forest.seed(seed).fit_to(training)?),
            Self::Svm(svm) => Fitted::Svm(svm.seed(seed).fit_to(training)?),
            Self::Logistic(logistic) => Fitted::Logistic(logistic.fit_to(training)?),
            Self::Networks(networks) => {
                Fitted::Networks(networks.clone().seed(seed).fit_to(training)?)
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fitted {
    Forest(ForestModel),
    Svm(SvmModel),
    Logistic(LogisticModel),
    Networks(NetworksModel),
}

impl Fitted {
    /// The `fits` of one member's rounds, with its machines as one: they share most of their vectors.
    pub fn merge(fits: Vec<Self>) -> Vec<Self> {
        let machines = fits.iter().filter_map(|fitted| match fitted {
            Self::Svm(model) => Some(model),
            _ => None,
        });
        SvmModel::mean(&Vec::from_iter(machines)).map_or(fits, |mean| vec![Self::Svm(mean)])
    }

    pub fn scorer(&self) -> &dyn BlockScorer {
        match self {
            Self::Forest(model) => model,
            Self::Svm(model) => model,
            Self::Logistic(model) => model,
            Self::Networks(model) => model,
        }
    }
}
