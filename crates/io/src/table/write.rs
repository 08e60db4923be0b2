use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use super::{DecimalMark, parse_number};
use crate::Error;

/// One cell of a table that is being written.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Text, which a spreadsheet will not run as a formula.
    Text(Cow<'a, str>),
    /// A number, in the fewest digits that read back exactly. NaN leaves the cell empty.
    Number(f64),
}

impl Cell<'_> {
    /// An unknown value.
    pub const EMPTY: Self = Self::Number(f64::NAN);

    /// A number rounded to `decimals` places.
    pub fn rounded(value: f64, decimals: i32) -> Self {
        let scale = 10f64.powi(decimals);
        // Adding zero turns -0 into 0.
        Self::Number((value * scale).round() / scale + 0.0)
    }

    pub(super) fn spelled<'s>(&'s self, digits: &'s mut zmij::Buffer) -> &'s str {
        match self {
            Self::Text(text) => text,
            Self::Number(value) if value.is_nan() => "",
            Self::Number(value) => {
                let text = digits.format(*value);
                text.strip_suffix(".0").unwrap_or(text)
            }
        }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell<'_> {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::EMPTY, Into::into)
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.spelled(&mut zmij::Buffer::new()))
    }
}

/// The bytes of the table file `path`: a workbook if the name ends in `.xlsx`, tab-separated if in
/// `.tsv`, and otherwise CSV. Text beyond ASCII gets the byte-order mark that Excel needs.
///
/// Rows of text are spelled by all threads, so give each as a lazy iterator.
pub fn table_bytes<'a>(
    path: &Path,
    names: impl IntoIterator<Item = impl AsRef<str>>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>> + Send>,
) -> Result<Vec<u8>, Error> {
    let names: Vec<Cell<'_>> =
        names.into_iter().map(|name| name.as_ref().to_string().into()).collect();
    let written = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "xlsx" => workbook(names, rows),
        Some(ending) if ending == "tsv" => delimited(b'\t', names, rows),
        _ => delimited(b',', names, rows),
    };
    written.map_err(|cause| Error::Write { path: path.into(), cause })
}

fn delimited<'a>(
    delimiter: u8,
    names: Vec<Cell<'_>>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>> + Send>,
) -> std::io::Result<Vec<u8>> {
    const BLOCK_CELLS: usize = 1 << 14;
    const BLOCKS_AT_ONCE: usize = 64;
    let (block, mut rows) = (BLOCK_CELLS.div_ceil(names.len().max(1)), rows.into_iter());
    let width = names.len();
    let mut bytes = lines(delimiter, width, [names])?;
    loop {
        let batch = Vec::from_iter(rows.by_ref().take(block * BLOCKS_AT_ONCE));
        if batch.is_empty() {
            break;
        }
        let blocks = batch.into_par_iter().chunks(block).map(|rows| lines(delimiter, width, rows));
        blocks.collect::<std::io::Result<Vec<_>>>()?.iter().for_each(|block| bytes.extend(block));
    }
    if !bytes.is_ascii() {
        bytes.splice(..0, "\u{feff}".bytes());
    }
    Ok(bytes)
}

fn lines<'a>(
    delimiter: u8,
    width: usize,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>>>,
) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    let mut digits = zmij::Buffer::new();
    for row in rows {
        let mut cells = 0;
        for cell in row {
            cells += 1;
            let text = cell.spelled(&mut digits);
            match is_formula(&cell) {
                true => writer.write_field(format!("'{text}"))?,
                false => writer.write_field(text)?,
            }
        }
        if cells != width {
            return Err(std::io::Error::other(format!(
                "a row has {cells} cells under {width} names"
            )));
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn is_formula(cell: &Cell<'_>) -> bool {
    let Cell::Text(text) = cell else { return false };
    text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.chars().all(|c| c == '-' || c == '+')
        && parse_number(text, DecimalMark::Point).is_none()
}

#[cfg(feature = "workbooks")]
fn workbook<'a>(
    names: Vec<Cell<'_>>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>>>,
) -> std::io::Result<Vec<u8>> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    let mut write_row = |row: u32, cells: &mut dyn Iterator<Item = Cell<'_>>| {
        cells.zip(0..=u16::MAX).try_for_each(|(cell, place)| {
            let text = cell.to_string();
            let is_id = matches!(cell, Cell::Text(_)) && is_id(&text);
            match text.parse::<f64>() {
                Ok(number) if number.is_finite() && !is_id => {
                    sheet.write_number(row, place, number).map(drop)
                }
                _ => sheet.write_string(row, place, text).map(drop),
            }
        })
    };
    write_row(0, &mut names.into_iter())
        .and_then(|()| {
            rows.into_iter()
                .zip(1..)
                .try_for_each(|(cells, row)| write_row(row, &mut cells.into_iter()))
        })
        .and_then(|()| workbook.save_to_buffer())
        .map_err(std::io::Error::other)
}

/// Whether text that parses as a number would be spoilt as one, as `007`, `01.2`, `12E3` and a run of
/// over fifteen digits would.
#[cfg(feature = "workbooks")]
fn is_id(text: &str) -> bool {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
        || is_plain && (text.len() > 15 || text.contains(['e', 'E']))
}

#[cfg(not(feature = "workbooks"))]
fn workbook<R>(_: Vec<Cell<'_>>, _: R) -> std::io::Result<Vec<u8>> {
    Err(std::io::Error::other("workbooks need the `workbooks` feature; write a .csv file instead"))
}
