//! Stacked sparse autoencoders with mutual-information dropout and a softmax head.
//!
//! ```
//! use autoencoder_mi::ndarray::{Array1, Array2};
//! use autoencoder_mi::{Autoencoder, Classifier};
//!
//! // Class 1 lies high in column 0; the other columns say nothing of the class.
//! let classes = Array1::from_shape_fn(60, |row| row % 2);
//! let x = Array2::from_shape_fn((60, 4), |(row, column)| {
//!     let ripple = ((row * (column + 2)) as f64).sin();
//!     if column == 0 { ripple + 5.0 * classes[row] as f64 } else { ripple }
//! });
//!
//! let model = Autoencoder::builder().layers([8, 5]).seed(7).fit(&x, &classes)?;
//! assert_eq!(model.classify(x.view())?, classes);
//!
//! let codes = model.encode(&x)?;
//! assert_eq!(codes.dim(), (60, 5));
//! assert_eq!(model.decode(&codes)?.dim(), x.dim());
//! # Ok::<(), autoencoder_mi::Error>(())
//! ```
//!
//! # Training
//!
//! 1. The columns are scaled. The model keeps the scales, so rows go in and come out in their own
//!    units.
//! 2. Each hidden layer in turn is pre-trained to reconstruct the layer below it. The loss is half
//!    the squared error of a row, plus a Kullback-Leibler penalty on each unit's mean activity.
//! 3. A softmax head goes on the last layer, the *code*, and the whole stack is trained on
//!    cross-entropy. The reconstruction loss stays in the sum, so that the decoder keeps up.
//!
//! After a layer's pre-training, and before each full round of step 3, its units are ranked by their
//! mutual information with the class. The best ⌈`keep` × width⌉ stay on, and the rest give zero,
//! in prediction too. The information is estimated from five equal-width bins of a unit's output,
//! on at most 512 rows of each class, with all classes weighted alike.
//!
//! | For | Use |
//! |---|---|
//! | Mutual-information dropout (MISAE) | [`Autoencoder::builder`] |
//! | A plain stacked autoencoder (SAE) | [`keep(1.0)`](AutoencoderBuilder::keep) |
//! | A multilayer perceptron | [`Autoencoder::back_propagation`] |
//! | Rows without classes | [`fit_unlabelled`](AutoencoderBuilder::fit_unlabelled) |
//!
//! # Conventions and limits
//!
//! Rows are samples, classes count from zero, and NaN is refused. The arithmetic is in single
//! precision. A seed gives the same bits at any thread count; processors without fused
//! multiply-add round differently. A network has at most 64 hidden layers and 2²⁶ weights, and a
//! batch at most 2²⁸ unit outputs.

mod activation;
mod builder;
mod error;
mod fit;
mod history;
mod information;
mod layer;
mod matrix;
mod model;
mod objective;
mod optimizer;
mod product;
mod softmax;
mod stack;
mod trainer;

pub use activation::Activation;
pub use builder::AutoencoderBuilder;
pub use error::Error;
pub use history::{History, Loss};
pub use inrush_fault_core::{Cancelled, Classifier, InputError, Progress, Scaling, Step};
pub use model::Autoencoder;
pub use ndarray;
pub use optimizer::Optimizer;
