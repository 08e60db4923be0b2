//! Cuts columns into bins, and measures what each says about a two-class label: the weight of
//! evidence (WOE) of a bin and the information value (IV) of a column.
//!
//! ```
//! use binning_woe::Binning;
//! use binning_woe::ndarray::{Array2, array};
//!
//! // The label turns on at 70 in column 0. Column 1 says nothing.
//! let x = Array2::from_shape_fn((200, 2), |(row, column)| [row / 2, row % 2][column] as f64);
//! let y = x.column(0).mapv(|value| value >= 70.0);
//!
//! let binning = Binning::builder().prebins(100).fit(&x, &y)?;
//! assert_eq!(binning.columns()[0].cuts(), [69.5]);
//! assert_eq!(binning.select(0.1), [0]);
//! assert!(binning.transform(&array![[85.0, 1.0]])?[[0, 0]] > 0.0);
//! println!("{}", binning.columns()[0]);
//! # Ok::<(), binning_woe::Error>(())
//! ```
//!
//! # Formulas
//!
//! A bin holds p of the P positive rows and n of the N negative ones. With a
//! [smoothing](BinningBuilder::smoothing) of s, its shares are a = (p + s)/P and b = (n + s)/N.
//!
//! - Its WOE is ln(a/b). It is above zero where positives are more common than overall; many
//!   scorecard tools use the opposite sign.
//! - Its IV is (a − b)·WOE, and a column's IV is the sum over its bins.
//! - Smoothing keeps the WOE of a bin with one class finite. It never reverses the evidence: where
//!   a − b lacks the sign of p/P − n/N, as in an empty bin, the WOE is 0.
//!
//! Supervised bins find some IV even in noise, often over 0.1 in a few hundred rows. Use
//! [`permutation_null`](BinningBuilder::permutation_null) to see how much, and fit the bins on
//! training rows only.
//!
//! # Conventions and limits
//!
//! Rows are samples. NaN is a missing value, and infinity is refused. An interval includes its
//! lower cut. A column's bins are its intervals or groups of categories, then one for each special
//! value, then one for missing values; only the first kind count towards `max_bins`. Neither the
//! order of the rows nor the thread count changes the bins. Fitting holds one copy of the table.

mod builder;
mod classes;
mod column;
mod error;
mod evidence;
mod fit;
mod layout;
mod merge;
mod model;
mod null;
mod optimal;
mod prebin;
mod rules;
mod table;

pub use builder::BinningBuilder;
pub use column::{Bin, ColumnBins, Content};
pub use error::Error;
pub use inrush_fault_core::{Cancelled, InputError, Progress, Step};
pub use model::Binning;
pub use ndarray;
pub use null::PermutationNull;
pub use rules::{Method, Trend};
