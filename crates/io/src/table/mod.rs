//! Tables of text cells, from delimited files and workbooks.

mod column;
mod decimal;
mod delimited;
mod header;
mod layout;
mod naming;
mod number;
mod reader;
mod row;
mod unit;
#[cfg(feature = "workbooks")]
mod workbook;
mod write;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use column::Column;
pub use decimal::leading_number;
pub use number::{DecimalMark, is_missing, parse_number};
use rayon::prelude::*;
pub use reader::{TableReader, is_workbook};
use unicode_normalization::UnicodeNormalization;
pub use write::{Cell, table_bytes};

use crate::Error;
use header::{Header, Heading};
use row::{Row, Rows};

/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;
const MAX_ROWS: usize = 10_000_000;
/// The most cells, empty ones included.
const MAX_CELLS: usize = 100_000_000;

/// Named columns of text cells. Each cell stays as it was written until a [`Column`] reads it.
#[derive(Clone, Debug)]
pub struct Table {
    path: PathBuf,
    /// Each column's heading, and its place in a row.
    columns: Vec<(Heading, usize)>,
    rows: Vec<Row>,
    chosen_mark: Option<DecimalMark>,
    /// Whether the points in numbers are our own spelling of a workbook's values, and so show nothing.
    is_workbook: bool,
    /// The mark that the table's cells show, found when first needed.
    shown_mark: OnceLock<Option<DecimalMark>>,
    /// Whether any cell may have a comma. Most tables have none, which spares a search of each column.
    has_comma: bool,
    notes: Vec<String>,
}

fn check_size(path: &Path, rows: usize, cells: usize) -> Result<(), Error> {
    let problem = match (rows > MAX_ROWS, cells > MAX_CELLS) {
        (true, _) => format!("{rows} rows are over the limit of {MAX_ROWS}; split the table"),
        (_, true) => format!(
            "{cells} cells, empty ones included, are over the limit of {MAX_CELLS}; \
             clear any stray cells to the right of the table, or split it"
        ),
        _ => return Ok(()),
    };
    Err(Error::content(path, problem))
}

impl Table {
    /// Reads a CSV, TSV or Excel file with the default [`TableReader`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        TableReader::default().read(path)
    }

    /// A table made in memory. Messages call it `name`, and count its header as row 1.
    pub fn from_rows<'a>(
        name: impl AsRef<Path>,
        names: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>> + Send>,
    ) -> Result<Self, Error> {
        const BLOCK_ROWS: usize = 1024;
        let blocks = Vec::from_iter(rows).into_par_iter().chunks(BLOCK_ROWS).enumerate();
        let rows = blocks.flat_map_iter(|(block, rows)| {
            let (mut gathered, mut digits) = (Rows::with_room(0, 0), zmij::Buffer::new());
            for (row, line) in rows.into_iter().zip(block * BLOCK_ROWS + 2..) {
                row.into_iter().for_each(|cell| gathered.push_cell(cell.spelled(&mut digits)));
                gathered.end_row(line);
            }
            gathered.finish()
        });
        naming::name_columns(
            name.as_ref(),
            Header::of(&Row::new(1, names)),
            rows.collect(),
            Some(DecimalMark::Point),
            Vec::new(),
        )
    }

    /// The bytes of the file `path` with every cell as it stands; see [`table_bytes`].
    pub fn to_bytes(&self, path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        let cells = |row| self.columns().map(move |column| Cell::from(column.cell(row)));
        table_bytes(
            path.as_ref(),
            self.columns().map(Column::name),
            (0..self.row_count()).map(cells),
        )
    }

    /// The file that the table came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of rows below the header: at least one.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The number, from 1, that an editor or spreadsheet shows beside `row`; 0 past the last row.
    pub fn line(&self, row: usize) -> usize {
        self.rows.get(row).map_or(0, |row| row.line())
    }

    /// What the reader left out, such as title rows or other sheets. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The columns, from left to right.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = Column<'_>> + Clone {
        (0..self.columns.len()).map(|index| Column::new(self, index))
    }

    /// The column called exactly `name` or, failing that, the only one that matches under [`fold_name`].
    pub fn find(&self, name: &str) -> Option<Column<'_>> {
        self.columns().find(|column| column.name() == name).or_else(|| {
            let folded = fold_name(name);
            let mut alike = self.columns().filter(|column| fold_name(column.name()) == folded);
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    /// As [`find`](Self::find), with an error that lists the columns.
    pub fn column(&self, name: &str) -> Result<Column<'_>, Error> {
        self.find(name).ok_or_else(|| Error::NoColumn {
            path: self.path.clone(),
            name: name.into(),
            found: self.columns().map(|column| format!("`{}`", column.name())).collect(),
        })
    }
}

/// The form in which two spellings of a name or label are compared: Unicode's NFKC, which narrows
/// full-width characters and composes accents, in lower case and with each run of spaces or
/// underscores as one underscore, or as nothing between two Chinese characters.
pub fn fold_name(name: &str) -> String {
    let lower = match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => {
            name.nfkc().filter(|&c| !is_invisible(c)).map(narrow).collect::<String>().to_lowercase()
        }
    };
    let words =
        lower.split(|c: char| c.is_whitespace() || c == '_').filter(|word| !word.is_empty());
    let is_chinese = |character| matches!(character, '\u{3400}'..='\u{9fff}');
    words.fold(String::new(), |folded, word| {
        let is_padding = folded.ends_with(is_chinese) && word.starts_with(is_chinese);
        let gap = if folded.is_empty() || is_padding { "" } else { "_" };
        folded + gap + word
    })
}

/// Whether it is one of the marks of no width that come along with text from a web page or a PDF.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

/// The ASCII character that a Chinese keyboard's full-width one, or a typeset minus, stands for.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '−' => '-',
        '。' => '.',
        _ => character,
    }
}
