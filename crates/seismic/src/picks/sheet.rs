//! The cells of a file of columns, which need have no header and may be parted by spaces.

use std::path::Path;

use inrush_fault_core::memory;
use inrush_fault_io::{Column, DecimalMark, Table, TableReader, is_missing, parse_number};
use rayon::prelude::*;

use super::{content_lines, roles};
use crate::Error;

/// The rows that are looked at to tell the dialect.
const SURVEYED_ROWS: usize = 200;
pub const MAX_COLUMNS: usize = 1000;

pub struct Sheet<'a> {
    /// Empty if the file has no header.
    pub names: Vec<String>,
    pub width: usize,
    /// The line of the file that each row is on.
    pub lines: Vec<usize>,
    /// The comments and titles above the rows.
    pub preamble: Vec<&'a str>,
    pub notes: Vec<String>,
    source: Source<'a>,
}

enum Source<'a> {
    Table(&'a Table),
    Text { cells: Vec<&'a str>, mark: DecimalMark },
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
            lines: (0..table.row_count()).map(|row| table.line(row)).collect(),
            preamble: Vec::new(),
            notes: table.notes().to_vec(),
            source: Source::Table(table),
        }
    }

    pub fn of_text(path: &Path, text: &'a str, options: &TableReader) -> Result<Self, Error> {
        let is_row = |line: &str| {
            !line.starts_with('@')
                && line.trim() != "EOB"
                && line.contains(|character| !" \t,;|\"".contains(character))
        };
        let rows = content_lines(text).filter(|(_, line)| is_row(line));
        let surveyed: Vec<_> = rows.clone().take(SURVEYED_ROWS).collect();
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
        // Few files have a cell in under four bytes.
        let (mut cells, mut lines) = (memory::room((text.len() / 4).min(1 << 24)), Vec::new());
        for (number, line) in rows.skip_while(|row| row.0 < first) {
            let start = cells.len();
            let is_plain = |byte: u8| matches!(byte, b' ' | b'\t' | b'+'..=b'9');
            match dialect.delimiter {
                None if line.bytes().all(is_plain) => cells.extend(line.split_ascii_whitespace()),
                _ => cells.extend(dialect.cells(line)),
            }
            let row = &cells[start..];
            // Between delimiters a cell can be empty, and a row can trail more of them.
            if row.len() < width || row[width..].iter().any(|cell| !cell.is_empty()) {
                let problem = format!(
                    "row {number} has {} values where the others have {width}; complete the row or remove it",
                    row.len()
                );
                return Err(Error::content(path, problem));
            }
            cells.truncate(start + width);
            lines.push(number);
        }
        Ok(Self {
            names,
            width,
            lines,
            preamble,
            notes: Vec::new(),
            source: Source::Text { cells, mark: dialect.mark },
        })
    }

    pub fn texts(&self, column: usize) -> Box<dyn Iterator<Item = &'a str> + '_> {
        match &self.source {
            Source::Table(table) => {
                Box::new(table.columns().skip(column).take(1).flat_map(|column| column.cells()))
            }
            Source::Text { cells, .. } => {
                Box::new(cells.iter().skip(column).step_by(self.width).copied())
            }
        }
    }

    /// A column's numbers, with NaN where a value is missing.
    pub fn numbers(&self, path: &Path, column: usize) -> Result<Vec<f64>, Error> {
        let (cells, mark) = match &self.source {
            Source::Text { cells, mark } => (cells.get(column..).unwrap_or_default(), *mark),
            Source::Table(table) => {
                let numbers = table.columns().nth(column).map(|column| column.numbers());
                return Ok(numbers.transpose()?.unwrap_or_default());
            }
        };
        // No cell parses as infinity, so that can mark the bad ones.
        let number = |row: &[&str]| {
            parse_number(row[0], mark)
                .unwrap_or_else(|| if is_missing(row[0]) { f64::NAN } else { f64::INFINITY })
        };
        let numbers: Vec<_> = cells.par_chunks(self.width).with_min_len(4096).map(number).collect();
        let Some(row) = numbers.iter().position(|number| number.is_infinite()) else {
            return Ok(numbers);
        };
        Err(Error::from(inrush_fault_io::Error::Cell {
            path: path.into(),
            line: self.lines[row],
            column: self.names.get(column).cloned().unwrap_or_else(|| (column + 1).to_string()),
            value: cells[row * self.width].chars().take(60).collect(),
            problem: "is not a number; correct it or remove the row".into(),
        }))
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

#[derive(Clone, Copy)]
struct Dialect {
    /// `None` for runs of white space.
    delimiter: Option<char>,
    mark: DecimalMark,
}

impl Dialect {
    /// The dialect under which `rows` hold the most numbers.
    fn of(text: &str, rows: &[(usize, &str)], options: &TableReader) -> Self {
        // Spaces may group thousands, so a header that fits the rows settles the delimiter.
        let is_named = |&byte: &u8| {
            let dialect = Self { delimiter: Some(byte.into()), mark: DecimalMark::Point };
            let width = rows.last().map_or(0, |(_, row)| dialect.cells(row).count());
            let mut lines = text.lines().take(SURVEYED_ROWS);
            (3..=MAX_COLUMNS).contains(&width)
                && lines.any(|line| {
                    let names: Vec<_> =
                        dialect.cells(line).take(width + 1).map(String::from).collect();
                    names.len() == width && roles::locates(&names)
                })
        };
        let known = options.delimiter.or_else(|| [b'\t', b';'].into_iter().find(is_named));
        let delimiters = known.filter(|&byte| byte != b' ').map_or_else(
            || vec![None, Some(','), Some('，'), Some('|'), Some(';'), Some('\t')],
            |byte| vec![Some(byte.into())],
        );
        let marks =
            options.decimal.map_or(vec![DecimalMark::Comma, DecimalMark::Point], |mark| vec![mark]);
        let dialects = delimiters
            .into_iter()
            .flat_map(|delimiter| marks.iter().map(move |&mark| Self { delimiter, mark }));
        // Cells that need their thousands regrouped count for less, so `412,500` is a decimal.
        let merit = |dialect: &Self| {
            let grouping = if dialect.mark == DecimalMark::Point { ',' } else { '.' };
            let cells = rows.iter().flat_map(|(_, line)| dialect.cells(line));
            let numbers = cells.filter(|cell| parse_number(cell, dialect.mark).is_some());
            let weight: usize =
                numbers.map(|cell| if cell.contains([grouping, ' ']) { 2 } else { 3 }).sum();
            // A header with no rows under it shows its dialect only by its cells.
            (
                weight,
                rows.first().filter(|_| weight == 0).map(|(_, line)| dialect.cells(line).count()),
            )
        };
        dialects.max_by_key(merit).unwrap_or(Self { delimiter: None, mark: DecimalMark::Point })
    }

    /// The cells of a line, trimmed and without their quotes.
    fn cells(self, line: &str) -> impl Iterator<Item = &str> {
        let mut quoted = false;
        let parts = line.split(move |character: char| {
            quoted ^= character == '"';
            !quoted
                && self
                    .delimiter
                    .map_or(character.is_whitespace(), |delimiter| character == delimiter)
        });
        parts
            .filter(move |part| self.delimiter.is_some() || !part.is_empty())
            .map(|part| part.trim().trim_matches('"').trim())
    }

    /// The cells up to the last filled one, if the line is mostly numbers.
    fn data_width(self, line: &str) -> Option<usize> {
        let cells: Vec<_> = self.cells(line).collect();
        let numbers = cells.iter().filter(|cell| parse_number(cell, self.mark).is_some()).count();
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        // An empty cell at the end is a missing value, but more of them are trailing separators.
        let width = cells.len().min(cells.iter().rposition(|cell| !cell.is_empty())?.max(2) + 1);
        (numbers >= 2 && 2 * numbers >= filled).then_some(width)
    }
}
