//! The files in which interpretation packages export horizons and faults.

mod columns;
mod dialect;
mod frame;
mod list;
mod pairs;
mod roles;
mod sheet;
mod summary;
mod text;
mod vendor;
mod zmap;

use std::path::{Path, PathBuf};

use inrush_fault_io::{LineBlock, TableReader, decode, is_workbook, read_bytes};
use serde::Serialize;

pub(crate) use frame::Frame;
pub(crate) use list::{Pick, Picks};
pub use roles::Role;
pub use summary::PickSummary;
pub(crate) use zmap::Surface;

use crate::Error;

const MAX_ROWS: usize = 50_000_000;

/// How to read a horizon or fault labels. What is left unset is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PickReader {
    /// What each column holds, from the left, whatever the header says.
    pub columns: Option<Vec<Role>>,
    /// The horizon to take from a file that holds several.
    pub name: Option<String>,
    /// The encoding, and the dialect of a CSV file or the sheet of a workbook.
    pub table: TableReader,
}

/// The layout of a file of picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum PickFormat {
    /// Columns, with or without names, as from OpendTect or a spreadsheet.
    Columns,
    /// Columns under an OpenWorks header.
    OpenWorks,
    /// Lines or polygons, each ended by `999 999 999`.
    Polygons,
    /// Charisma horizon points.
    Charisma,
    /// Charisma fault sticks, or columns with a stick number.
    FaultSticks,
    /// IESX card images.
    Iesx,
    /// A ZMAP grid.
    Zmap,
}

impl std::fmt::Display for PickFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Columns => "columns",
            Self::OpenWorks => "OpenWorks points",
            Self::Polygons => "polygons",
            Self::Charisma => "Charisma points",
            Self::FaultSticks => "fault sticks",
            Self::Iesx => "IESX card images",
            Self::Zmap => "ZMAP grid",
        })
    }
}

/// A horizon or faults as exported, not yet placed on a survey.
#[derive(Clone, Debug)]
pub struct PickFile {
    pub(crate) path: PathBuf,
    pub(crate) format: PickFormat,
    pub(crate) picks: Picks,
    pub(crate) names: Vec<String>,
    pub(crate) surface: Option<Surface>,
    /// Whether the file says that it holds depths.
    pub(crate) in_depth: bool,
    pub(crate) notes: Vec<String>,
}

impl PickFile {
    fn new(path: &Path, format: PickFormat) -> Self {
        let (picks, names, notes) = Default::default();
        Self { path: path.into(), format, picks, names, notes, surface: None, in_depth: false }
    }

    pub(crate) fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::content(&self.path, problem)
    }
}

/// Numbers each different name as it first appears.
#[derive(Default)]
struct Names<'a>(std::collections::HashMap<&'a str, usize>);

impl<'a> Names<'a> {
    fn index(&mut self, name: &'a str) -> usize {
        let next = self.0.len();
        *self.0.entry(name).or_insert(next)
    }

    fn into_list(self) -> Vec<String> {
        let mut list = vec![String::new(); self.0.len()];
        self.0.into_iter().for_each(|(name, index)| list[index] = name.into());
        list
    }
}

/// No value between these two is a null.
const NEAREST_NULLS: [f64; 2] = [-999.0, i32::MAX as f64];

/// NaN in place of the values that packages write for "no value".
fn unless_null(value: f64) -> f64 {
    const LOWER: [f64; 7] =
        [-999.25, -999.99, -9999.0, -9999.99, -99999.0, -999_999.0, -9_999_999.0];
    let is_null = value.abs() >= 1e15 || NEAREST_NULLS.contains(&value) || LOWER.contains(&value);
    if is_null { f64::NAN } else { value }
}

/// Applies [`unless_null`] to each of `values`.
fn blank_nulls(values: &mut [f64]) {
    let [low, high] = NEAREST_NULLS;
    // Without a branch, many values are looked at in one step.
    if values.iter().fold(false, |any, &value| any | (value <= low) | (value >= high)) {
        values.iter_mut().for_each(|value| *value = unless_null(*value));
    }
}

impl PickReader {
    /// Reads a file of any [`PickFormat`].
    pub fn read(&self, path: impl AsRef<Path>) -> Result<PickFile, Error> {
        self.parse(&path, &read_bytes(&path)?)
    }

    /// Whether `bytes` look like a horizon or fault labels, and not like some other table.
    pub fn recognises(&self, bytes: &[u8]) -> bool {
        let start = bytes[..bytes.len().min(1 << 16)].iter().rposition(|&byte| byte == b'\n');
        let readable = |bytes| decode("".as_ref(), bytes, self.table.encoding).ok();
        // The first lines will do, unless they are all comments or were cut inside a character.
        let start = start
            .and_then(|end| readable(&bytes[..end]))
            .filter(|text| content_lines(text).nth(10).is_some());
        let Some(text) = start.or_else(|| readable(bytes)) else { return false };
        let words = |line: &str| -> Vec<String> {
            line.split([' ', '\t', ',', ';', '|', '"', '#'])
                .filter(|word| !word.is_empty())
                .take(sheet::MAX_COLUMNS)
                .map(String::from)
                .collect()
        };
        let first = content_lines(&text).next().map_or("", |(_, line)| line.trim());
        let numbers = words(first).iter().filter(|word| word.parse::<f64>().is_ok()).count();
        self.columns.is_some()
            || first.starts_with("PROFILE")
            || first.starts_with('@')
            || vendor::is_charisma(first)
            || numbers >= 2 && 2 * numbers > words(first).len()
            || text.lines().take(10).any(|line| roles::are_picks(&words(line)))
    }

    /// Reads the bytes of the file `path`. Their content, not the name, tells the format.
    pub fn parse(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<PickFile, Error> {
        let path = path.as_ref();
        if is_workbook(bytes) {
            return columns::picks(
                path,
                sheet::Sheet::of_table(&self.table.parse(path, bytes)?),
                self,
            );
        }
        let text = decode(path, bytes, self.table.encoding)?;
        let text = text.trim_end_matches('\n');
        // A short text cannot have that many lines, so they need no counting.
        if text.len() > MAX_ROWS
            && let rows = LineBlock::split(text).iter().map(|block| block.lines).sum::<usize>()
            && rows > MAX_ROWS
        {
            let problem =
                format!("{rows} rows are over the limit of {MAX_ROWS}; export a part of it");
            return Err(Error::content(path, problem));
        }
        let first = content_lines(text).next().map_or("", |(_, line)| line.trim());
        if first.starts_with("PROFILE") {
            vendor::iesx(path, text)
        } else if vendor::is_charisma(first) {
            vendor::charisma(path, text)
        } else if zmap::is_header(first) {
            zmap::parse(path, text)
        } else {
            // A table has a header; trying a long list of bare numbers as one would only waste time.
            let is_bare = first.split_whitespace().all(|cell| cell.parse::<f64>().is_ok());
            let table = (!is_bare).then(|| self.table.parse(path, bytes).ok()).flatten();
            let sheet = match table
                .as_ref()
                .map(sheet::Sheet::of_table)
                .filter(|sheet| roles::locates(&sheet.names))
            {
                Some(sheet) => sheet,
                None => sheet::Sheet::of_text(path, text, &self.table)?,
            };
            columns::picks(path, sheet, self)
        }
    }
}

/// The lines that are neither blank nor comments, numbered from 1.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines()).filter(|(_, line)| {
        let line = line.trim_start();
        !line.is_empty() && !line.starts_with(['#', '!'])
    })
}
