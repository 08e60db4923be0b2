//! The cells of a file of columns, which need have no header and may be parted by spaces.

use std::borrow::Cow;
use std::path::Path;

use inrush_fault_io::{Column, Table, TableReader, parse_number};

use super::dialect::Dialect;
use super::roles;
use super::text::{self, Text};
use crate::Error;

/// The rows that are looked at to tell the dialect.
pub const SURVEYED_ROWS: usize = 200;
pub const MAX_COLUMNS: usize = 1000;

pub struct Sheet<'a> {
    /// Empty if the file has no header.
    pub names: Vec<String>,
    pub width: usize,
    pub rows: usize,
    /// The comments and titles above the rows.
    pub preamble: Vec<&'a str>,
    pub notes: Vec<String>,
    source: Source<'a>,
}

enum Source<'a> {
    Table(&'a Table),
    Text(Text<'a>),
}

impl<'a> Sheet<'a> {
    pub fn of_table(table: &'a Table) -> Self {
        // The unit tells a depth from a time.
        let titled = |column: Column<'_>| match column.unit() {
            Some(unit) if !column.name().contains(['(', '（', '[', '/']) => {
                format!("{}({unit})", column.name())
            }
            _ => column.name().into(),
        };
        Self {
            names: table.columns().map(titled).collect(),
            width: table.columns().len(),
            rows: table.row_count(),
            preamble: Vec::new(),
            notes: table.notes().to_vec(),
            source: Source::Table(table),
        }
    }

    pub fn of_text(path: &Path, text: &'a str, options: &TableReader) -> Result<Self, Error> {
        let surveyed: Vec<_> = text::rows(text).take(SURVEYED_ROWS).collect();
        let dialect = Dialect::of(text, &surveyed, options);
        let mut widths: Vec<_> =
            surveyed.iter().filter_map(|(_, line)| dialect.data_width(line)).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied().unwrap_or(0);
        if width > MAX_COLUMNS {
            return Err(Error::content(
                path,
                format!(
                    "{width} columns are over the limit of {MAX_COLUMNS}; give one pick to a row"
                ),
            ));
        }
        let starts_data = |line: &str| {
            let starts_with_number = dialect
                .cells(line)
                .next()
                .is_some_and(|cell| parse_number(cell, dialect.mark).is_some());
            dialect.data_width(line).is_some_and(|found| found == width || starts_with_number)
        };
        let first =
            surveyed.iter().find(|(_, line)| starts_data(line)).map_or(usize::MAX, |row| row.0);
        let preamble: Vec<_> = text.lines().take(first - 1).take(10 * SURVEYED_ROWS).collect();
        let names = header(&preamble, dialect, width);
        if width == 0 && (names.is_empty() || surveyed.len() > 1) {
            return Err(Error::content(
                path,
                "it has no rows of numbers; give a horizon or faults as exported",
            ));
        }
        let width = width.max(names.len());
        let body = Text::parse(path, text, first - 1, dialect, width)?;
        let (rows, notes) = (body.columns.first().map_or(0, Vec::len), Vec::new());
        Ok(Self { names, width, rows, preamble, notes, source: Source::Text(body) })
    }

    pub fn texts(&self, column: usize) -> Box<dyn Iterator<Item = &'a str> + '_> {
        match &self.source {
            Source::Table(table) => {
                Box::new(table.columns().skip(column).take(1).flat_map(|column| column.cells()))
            }
            Source::Text(text) => Box::new(text.cells(column).map(|(_, cell)| cell)),
        }
    }

    /// A column's numbers, with NaN where a value is missing.
    pub fn numbers(&self, path: &Path, column: usize) -> Result<Cow<'_, [f64]>, Error> {
        let text = match &self.source {
            Source::Text(text) => text,
            Source::Table(table) => {
                let numbers = table.columns().nth(column).map(|column| column.numbers());
                return Ok(numbers.transpose()?.unwrap_or_default().into());
            }
        };
        let Some((line, cell)) = text.first_word(column) else {
            return Ok(text.columns[column].as_slice().into());
        };
        Err(Error::from(inrush_fault_io::Error::Cell {
            path: path.into(),
            line,
            column: self.names.get(column).cloned().unwrap_or_else(|| (column + 1).to_string()),
            value: cell.chars().take(60).collect(),
            problem: "is not a number; correct it or remove the row".into(),
        }))
    }

    /// As [`numbers`](Self::numbers), for the last time.
    pub fn take_numbers(&mut self, path: &Path, column: usize) -> Result<Vec<f64>, Error> {
        match &mut self.source {
            Source::Text(text) if text.first_word(column).is_none() => {
                Ok(std::mem::take(&mut text.columns[column]))
            }
            _ => self.numbers(path, column).map(Cow::into_owned),
        }
    }
}

/// The column names in the lines above the rows: on one line, or one to a line as `# 1: X`.
fn header(preamble: &[&str], dialect: Dialect, width: usize) -> Vec<String> {
    let uncommented =
        preamble.iter().map(|line| line.trim_start_matches(['#', '!', '%', '/', ' ']));
    let numbered = uncommented.clone().filter_map(|line| {
        let (number, name) = line.split_once(':')?;
        number.parse::<usize>().is_ok().then(|| name.trim().to_string())
    });
    let split = |line: &str, dialect: Dialect| {
        // A unit after a space belongs to the name before it.
        let line = line.replace(" (", "(").replace(" [", "[");
        dialect.cells(line.trim_end_matches([',', ';', '\t'])).map(String::from).collect::<Vec<_>>()
    };
    let on_one_line = uncommented.rev().flat_map(|line| {
        [dialect, Dialect { delimiter: None, ..dialect }].map(|dialect| split(line, dialect))
    });
    let fits = |names: &Vec<String>| {
        (width == 0 || names.len() == width || dialect.delimiter.is_some() && names.len() > width)
            && roles::locates(names)
    };
    on_one_line.chain([numbered.collect()]).find(fits).unwrap_or_default()
}
