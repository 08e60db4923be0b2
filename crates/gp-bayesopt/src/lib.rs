//! Gaussian processes and Bayesian optimisation.
//!
//! # Optimisation
//!
//! Describe a [`Space`] and hand [`SearchBuilder::maximize`] the objective, or own the loop with
//! [`Search::ask`] and [`Search::tell`]. No point is proposed twice, a failed trial does not end
//! the search, several trials may be out at once, and a [`Search`] saved with serde resumes exactly.
//!
//! ```
//! use gp_bayesopt::{Search, Space};
//!
//! let space = Space::new().log("rate", 1e-4, 1.0).integer("depth", 1, 12);
//! let search = Search::builder().trials(30).maximize(&space, |trial| {
//!     let (rate, depth) = (trial.real("rate")?, trial.integer("depth")?);
//!     Some(-(rate.log10() + 2.0).powi(2) - 0.1 * (depth - 6).pow(2) as f64)
//! })?;
//! assert_eq!(search.best()?.integer("depth"), Some(6));
//! # Ok::<(), gp_bayesopt::Error>(())
//! ```
//!
//! Parameters may be real, logarithmic, whole or [categorical](Space::categorical). The noise in
//! the objective is estimated from the trials, so it needs no setting.
//!
//! Expected improvement is the default [`Acquisition`]. Over ten standard functions, with 20 seeds
//! of 100 trials, its mean rank is 1.8, against 2.0 for adaptive PI (which is told the optimum),
//! 2.4 for UCB and 3.8 for PI: the example `compare_acquisitions 20` repeats that.
//!
//! # Regression and kriging
//!
//! A [`GaussianProcess`] has a Matérn 5/2 kernel with a length scale for each column, and an
//! unknown constant mean (ordinary kriging). Rows are samples. Neither inputs nor targets need scaling.
//!
//! ```
//! use gp_bayesopt::GaussianProcess;
//! use gp_bayesopt::ndarray::{Array2, array};
//!
//! let x = Array2::from_shape_fn((12, 1), |(row, _)| row as f64 / 2.0);
//! let process = GaussianProcess::builder().fit(&x, &x.column(0).mapv(f64::sin))?;
//! let prediction = process.predict(&array![[1.25], [30.0]])?;
//! assert!((prediction.mean[0] - 1.25f64.sin()).abs() < 0.01);
//! assert!(prediction.deviation[1] > 10.0 * prediction.deviation[0]);
//! # Ok::<(), gp_bayesopt::Error>(())
//! ```
//!
//! # Limits
//!
//! A process takes up to [`MAX_ROWS`] rows and [`MAX_COLUMNS`] columns; fitting is cubic in the
//! rows. A search takes up to [`MAX_PARAMETERS`] parameters and [`MAX_TRIALS`] trials.

mod error;
mod minimize;
mod process;
mod search;

pub use error::Error;
pub use inrush_fault_core::{Cancelled, InputError, Progress, Step};
pub use ndarray;
pub use process::{
    GaussianProcess, GaussianProcessBuilder, Kernel, MAX_COLUMNS, MAX_ROWS, Prediction,
};
pub use search::{
    Acquisition, Direction, MAX_PARAMETERS, MAX_TRIALS, Outcome, Search, SearchBuilder, Space,
    Trial,
};
