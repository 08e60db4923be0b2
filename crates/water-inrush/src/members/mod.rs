//! The classifiers that the ensemble is made of. Each also works alone.
//!
//! All take finite numbers in any units, and standardise the columns themselves. By default each
//! weighs the classes equally, whatever their sizes. A class without rows scores zero.
//!
//! ```
//! use inrush_fault_water_inrush::members::Forest;
//! use inrush_fault_water_inrush::{Classifier, ndarray::array};
//!
//! let x = array![[1.0], [2.0], [3.0], [8.0], [9.0]];
//! let forest = Forest::default().fit(&x, &[0, 0, 0, 1, 1])?;
//! assert_eq!(forest.classify(array![[1.5], [8.5]].view())?, array![0, 1]);
//! # Ok::<(), inrush_fault_water_inrush::InputError>(())
//! ```

pub(crate) mod block;
mod forest;
mod logistic;
mod networks;
mod ridge;
mod svm;
mod training;

pub use forest::{Cut, Forest, ForestModel, Sampling, View};
pub use logistic::{Logistic, LogisticModel};
pub use networks::{Networks, NetworksModel};
pub use svm::{Svm, SvmModel};
pub use training::{Training, standardise};
