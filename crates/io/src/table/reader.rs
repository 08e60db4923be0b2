use std::path::Path;

use super::{DecimalMark, Table, delimited, layout};
use crate::{Encoding, Error, decode, read_bytes};

/// How to read a [`Table`]. What is left unset is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableReader {
    /// The encoding of a text file that has no byte-order mark.
    pub encoding: Option<Encoding>,
    /// The byte between the cells of a text file.
    pub delimiter: Option<u8>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
    /// The row, from 1, that holds the column names.
    pub header_row: Option<usize>,
    /// The sheet of a workbook; otherwise the first that holds a table.
    pub sheet: Option<String>,
}

/// Whether `bytes` start as an Excel workbook does, new or old.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

impl TableReader {
    /// Reads a CSV, TSV or, with the `workbooks` feature, Excel file.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        self.parse(&path, &read_bytes(&path)?)
    }

    /// Reads the bytes of the file `path`. Their content, not the name, tells the format.
    pub fn parse(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<Table, Error> {
        let path = path.as_ref();
        if is_workbook(bytes) {
            return self.parse_workbook(path, bytes);
        }
        let text = decode(path, bytes, self.encoding)?;
        let start = text.trim_start().chars().take(9).collect::<String>().to_lowercase();
        if ["<html", "<!doctype", "<?xml", "<table", "<meta"]
            .iter()
            .any(|tag| start.starts_with(tag))
        {
            let problem = "this is a web page or XML, whatever its name; open it in Excel and save it as .xlsx or CSV";
            return Err(Error::content(path, problem));
        }
        let rows = delimited::rows(path, &text, self.delimiter)?;
        layout::table(path, rows, self.header_row, self.decimal, Vec::new())
    }

    #[cfg(feature = "workbooks")]
    fn parse_workbook(&self, path: &Path, bytes: &[u8]) -> Result<Table, Error> {
        let mark = self.decimal.unwrap_or(DecimalMark::Point);
        let (rows, note) = super::workbook::rows(path, bytes, self.sheet.as_deref(), mark)?;
        let table = layout::table(path, rows, self.header_row, self.decimal, Vec::from_iter(note))?;
        Ok(Table { is_workbook: true, ..table })
    }

    #[cfg(not(feature = "workbooks"))]
    fn parse_workbook(&self, path: &Path, _: &[u8]) -> Result<Table, Error> {
        Err(Error::content(
            path,
            "this is a workbook; save it as CSV, or build with the `workbooks` feature",
        ))
    }
}
