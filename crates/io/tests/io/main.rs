//! Files as people save them, and writes that lose nothing.

mod headers;
mod layers;
mod models;
mod outputs;
mod tables;
#[cfg(feature = "workbooks")]
mod workbooks;
