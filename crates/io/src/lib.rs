//! Files in and out for `inrush-fault`: text, tables, map layers, saved models and atomic writes.
//!
//! Readers take files as people save them. Where a file could mean two things, they stop with a
//! message that names the place and the remedy.
//!
//! ```
//! use inrush_fault_io::TableReader;
//!
//! let saved = "Borehole log;\n\nhole;Pressure\n007;3,2\n008;n/a\n";
//! let table = TableReader::default().parse("log.csv", saved.as_bytes())?;
//! assert_eq!(table.column("hole")?.cell(0), "007");
//!
//! let pressure = table.column("pressure")?.numbers()?;
//! assert!(pressure[0] == 3.2 && pressure[1].is_nan());
//! # Ok::<(), inrush_fault_io::Error>(())
//! ```

mod error;
mod layers;
pub mod model;
mod output;
mod table;
mod text;

pub use error::Error;
pub use layers::{Feature, Layer};
pub use output::{Outputs, write_atomic};
pub use table::{
    Cell, Column, DecimalMark, Table, TableReader, fold_name, is_missing, is_workbook,
    leading_number, parse_number, table_bytes,
};
pub use text::{Encoding, LineBlock, MAX_FILE_BYTES, decode, read_bytes, read_text};
