//! The risk map against planted answers, a peer's kriging and bad input.

mod bad_input;
mod coordinates;
mod exports;
mod intact;
mod kriging;
mod model;
mod plan;
mod site;
mod zones;
