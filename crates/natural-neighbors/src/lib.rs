//! Exact nearest neighbours at any dimension, and natural neighbours, which need no `k`.
//!
//! ```
//! use natural_neighbors::ndarray::array;
//! use natural_neighbors::{Index, NaturalNeighbors};
//!
//! let x = array![[0.0, 0.0], [1.0, 0.0], [0.0, 2.0], [1.0, 2.0], [40.0, 40.0]];
//!
//! let nearest = Index::new(&x)?.query(&array![[1.0, 0.5]], 2)?;
//! assert_eq!(nearest.rows, array![[1, 0]]);
//! assert_eq!(nearest.distances[[0, 0]], 0.5);
//!
//! let natural = NaturalNeighbors::fit(&x)?;
//! assert_eq!(natural.neighbors(0), Some(&[1, 2][..]));
//! assert_eq!(natural.outliers(), [4]);
//! assert!(natural.score(&array![[-30.0, 5.0]])?[0] > 10.0);
//! # Ok::<(), natural_neighbors::Error>(())
//! ```
//!
//! # Conventions
//!
//! - Rows are samples, and views of any layout will do. Distance is Euclidean, so bring the
//!   columns to a common scale first.
//! - Answers are those of a full scan with [`squared_distance`], bit for bit, on any processor and
//!   at any thread count.
//! - [`Index`] orders equally distant rows by row number. [`NaturalNeighbors`] orders them by
//!   value and counts copies of a row once, so that shuffling or repeating rows changes nothing.
//!
//! # How it searches
//!
//! Copies of a row are stored once, in a tree of boxes which 64 nearby queries descend together.
//! Its leaves are scanned with 16-bit SIMD, which only rules out rows that are too far whatever its
//! rounding; the rest are measured in double precision. A few scattered queries in up to three
//! columns go to a [`kiddo`] k-d tree, which is quicker for them, and a small index is scanned
//! whole. With many independent columns no tree can skip much, and time grows with the product of
//! rows and queries.
//!
//! # Limits
//!
//! Values are finite and at most 10¹⁴⁰ in size, and the largest is zero or at least 10⁻¹⁰⁰, so that
//! squares neither overflow nor vanish. One answer holds at most [`MAX_NEIGHBORS`] neighbours, and
//! a search takes at most that many rows.

mod answers;
mod distance;
mod distinct;
mod error;
mod index;
mod kd;
mod natural;
mod outlier;
mod partition;
mod small;
mod tiles;

pub use distance::{check_rows, squared_distance};
pub use error::Error;
pub use index::{Index, MAX_NEIGHBORS, Neighbors};
pub use inrush_fault_core::{Cancelled, InputError, Progress, Step};
pub use natural::NaturalNeighbors;
pub use ndarray;
