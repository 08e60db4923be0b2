//! The crate as its users see it.

mod attributes;
mod fixtures;
mod fuzz;
mod horizons;
mod labels;
mod public_files;
mod segy_geometry;
mod segy_samples;
mod segy_standard;
mod segy_uneven;
mod tracking;
