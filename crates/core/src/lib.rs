//! What the `inrush-fault` crates share: input checks, seeds, progress, scaling, metrics, folds,
//! plane geometry and SIMD kernels.
//!
//! Rows are samples. Classes are numbered from zero, and a two-class truth is a `bool` that is
//! `true` for the class of interest.
//!
//! ```
//! use inrush_fault_core::{Folds, metrics};
//!
//! let classes = [0, 0, 0, 0, 1, 1];
//! for split in Folds::stratified(2).split(&classes)? {
//!     assert_eq!(split.test.iter().filter(|&&row| classes[row] == 1).count(), 1);
//! }
//!
//! let area = metrics::roc_auc(&[false, true, false, true], &[0.1, 0.4, 0.5, 0.9])?;
//! assert_eq!(area, 0.75);
//! # Ok::<(), inrush_fault_core::InputError>(())
//! ```

pub mod check;
mod classifier;
mod error;
mod folds;
pub mod geometry;
mod macros;
pub mod math;
pub mod memory;
pub mod metrics;
pub mod product;
mod progress;
mod scaling;
pub mod seed;
pub mod stats;

pub use classifier::Classifier;
pub use error::InputError;
pub use folds::{Folds, Split};
pub use progress::{Cancelled, Progress, Step};
pub use scaling::{Scaler, Scaling};
