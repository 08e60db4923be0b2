//! Oversampling of small classes: natural-neighbour ISMOTE, SMOTE, Borderline-SMOTE and ADASYN.
//!
//! ```
//! use ismote::{Ismote, Method, ndarray::array};
//!
//! let x = array![[0.0, 0.0], [1.0, 0.5], [0.5, 1.0], [1.0, 1.5], [0.0, 1.5], [8.0, 8.0], [9.0, 7.0]];
//! let y = [0, 0, 0, 0, 0, 1, 1];
//!
//! let balanced = Ismote::builder().seed(7).resample(&x, &y)?;
//! assert_eq!(balanced.new_classes(), [1, 1, 1]);
//! assert!(balanced.parents.iter().all(|parents| y[parents.seed()] == 1));
//!
//! let smote = Ismote::builder().method(Method::Smote).ratio(0.8).resample(&x, &y)?;
//! assert_eq!(smote.new_rows().nrows(), 2);
//! # Ok::<(), ismote::Error>(())
//! ```
//!
//! **Resample only the training rows of each fold.** Resampling before the split puts near-copies
//! of the test rows into the training set, and then even shuffled labels score well.
//!
//! # Conventions
//!
//! - Rows are samples, and views of any layout will do. Classes are numbered from zero. Each class
//!   is grown against all the others together.
//! - Distance is Euclidean in the units given. For columns in different units, set
//!   [`scaling`](Oversampler::scaling).
//! - Every [`Method`] makes exactly the number of rows asked for. Where its own rule cannot, it
//!   falls back on a simpler one and returns a [`Warning`].
//! - New rows lie within the range of their parents, as real numbers. [`Domain`] rounds the
//!   columns that hold whole numbers, and also confines rows that come from a decoder.
//! - The same seed gives the same rows at any thread count and on any processor.
//!
//! # Limits
//!
//! Values are finite and within the limits of [`natural_neighbors`]. A class needs two rows to
//! grow. A result holds at most [`MAX_VALUES`] values, and the categorical columns at most
//! [`MAX_CATEGORIES`] categories between them.

mod acceptance;
mod builder;
mod classic;
mod crowd;
mod domain;
mod error;
mod farthest;
mod kinds;
mod method;
mod metric;
mod natural;
mod resample;
mod resampled;
mod seeds;
mod synthesis;
mod target;

pub use builder::{Ismote, Oversampler};
pub use domain::Domain;
pub use error::Error;
pub use inrush_fault_core::{Cancelled, InputError, Progress, Scaling, Step};
pub use kinds::Kind;
pub use method::Method;
pub use metric::MAX_CATEGORIES;
pub use ndarray;
pub use resampled::{Parents, Resampled, Warning};
pub use target::MAX_VALUES;
