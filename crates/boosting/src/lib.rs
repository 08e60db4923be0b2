//! Histogram gradient boosting with second-order gain: two classes, several classes, regression
//! and losses of your own.
//!
//! ```
//! use boosting::{Booster, Monotone, ndarray::{Array, array}};
//!
//! // Simulated cases: water breaks in when pressure over thickness passes 0.06 MPa/m.
//! let x = Array::from_shape_fn((400, 2), |(row, column)| match column {
//!     0 => 0.2 * (row % 20) as f64,
//!     _ => 20.0 + 2.0 * (row / 20) as f64,
//! });
//! let y: Vec<bool> = x.outer_iter().map(|case| case[0] / case[1] > 0.06).collect();
//!
//! let booster = Booster::builder().rounds(200).monotone(0, Monotone::Increasing).fit(&x, &y)?;
//! let risk = booster.predict(&array![[0.5, 50.0], [3.5, 25.0]])?;
//! assert!(risk[0] < 0.05 && risk[1] > 0.95);
//!
//! let loaded: Booster = serde_json::from_str(&serde_json::to_string(&booster)?)?;
//! assert_eq!(loaded.predict(&x)?, booster.predict(&x)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Choose the objective, penalties, sampling and constraints | [`BoosterBuilder`] |
//! | Weight rows, start from margins, or bin once for many fits | [`Dataset`] |
//! | Stop early, continue a model, or minimise your own [`Loss`] | [`Training`] |
//! | Explain a model or a prediction | [`Booster::importance`], [`Booster::shap`], [`Tree`] |
//! | Exchange models with XGBoost | [`Booster::from_xgboost_json`], [`Booster::to_xgboost_json`] |
//!
//! # Conventions
//!
//! - Rows are samples, in `f32` or `f64` and in any layout. NaN is a missing value; infinity is
//!   refused. Each split learns a side for missing values, and if it saw none it sends them to the
//!   child with more cover. Encode categories as numbers or as one column each.
//! - With G and H the sums of gradients and Hessians in a leaf, its value is −G / (H + λ) and its
//!   score G² / (H + λ), after α is taken off the size of G. A split's gain is its children's
//!   scores less its own, with no factor of ½, as in XGBoost's code.
//! - The intercept is the weighted mean of the targets, or its log-odds, or the logarithms of the
//!   classes' shares.
//! - A column with up to 255 distinct values has a bin for each, with thresholds halfway between
//!   them. Any other has up to 255 bins of about equally many rows, and about three or more. Bins
//!   are placed on a sample of 200,000 rows.
//! - Gradients are rounded at random to about a billionth of their total, and summed as integers.
//!   So the same seed gives the same model on any number of threads. The price is that a row with
//!   less than that share of the total weight counts only on average.
//! - The work runs on the current [rayon] thread pool.
//!
//! # Limits
//!
//! A fit takes up to 100 million rows, 2²⁰ columns, 2³⁴ cells, 10,000 classes and a million rounds, with
//! targets and weights up to 10¹⁵. One call returns at most 2³¹ margins or SHAP values.

mod bins;
mod booster;
mod builder;
mod dataset;
mod error;
mod matrix;
mod objective;
mod predict;
mod router;
mod saved;
mod shap;
mod train;
mod tree;
mod xgboost;

pub use booster::{Booster, Importance};
pub use builder::{BoosterBuilder, Monotone};
pub use dataset::{Dataset, Target};
pub use error::Error;
pub use inrush_fault_core::{Cancelled, Classifier, InputError, Progress, Step};
pub use matrix::Value;
pub use ndarray;
pub use objective::{Loss, Objective};
pub use shap::Shap;
pub use train::Training;
pub use tree::{Node, Split, Tree};

/// The rows that vector code handles at a time.
const TILE: usize = 512;

/// The margins of one output for one tile of rows. A tile's outputs lie one after another.
type Margins = [f64; TILE];

/// The most columns that a table may have.
const MAX_COLUMNS: usize = 1 << 20;

/// The most splits between a root and a leaf.
const MAX_DEPTH: usize = 1000;

/// The most cells in a table of margins or SHAP values.
const MAX_CELLS: usize = 1 << 31;
