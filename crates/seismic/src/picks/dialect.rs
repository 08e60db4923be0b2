//! How a file of columns parts its cells and writes its numbers.

use inrush_fault_io::{DecimalMark, TableReader, leading_number, parse_number};

use super::roles;
use super::sheet::{MAX_COLUMNS, SURVEYED_ROWS};

#[derive(Clone, Copy)]
pub struct Dialect {
    /// `None` for runs of white space.
    pub delimiter: Option<char>,
    pub mark: DecimalMark,
}

impl Dialect {
    /// The dialect under which `rows` hold the most numbers.
    pub fn of(text: &str, rows: &[(usize, &str)], options: &TableReader) -> Self {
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
    pub fn cells(self, line: &str) -> impl Iterator<Item = &str> {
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

    /// Reads the line that starts `bytes` if it is just `row.len()` bare numbers, as nearly all are,
    /// and returns its length.
    #[inline]
    pub fn bare_row(self, bytes: &[u8], row: &mut [f64]) -> Option<usize> {
        let delimiter = match (self.mark, self.delimiter) {
            (DecimalMark::Point, None) => None,
            (DecimalMark::Point, Some(mark @ (',' | ';' | '|' | '\t'))) => Some(mark as u8),
            _ => return None,
        };
        let tab = if delimiter == Some(b'\t') { b' ' } else { b'\t' };
        let is_gap = |&byte: &u8| byte == b' ' || byte == tab;
        let past_gap = |at: usize| at + bytes[at..].iter().take_while(|byte| is_gap(byte)).count();
        let (mut at, width) = (past_gap(0), row.len());
        for (place, cell) in row.iter_mut().enumerate() {
            let (number, length) = leading_number(&bytes[at..])?;
            let end = at + length;
            (*cell, at) = (number, past_gap(end));
            match delimiter {
                _ if place + 1 == width => {}
                None if at > end => {}
                Some(mark) if bytes.get(at) == Some(&mark) => at = past_gap(at + 1),
                _ => return None,
            }
        }
        matches!(bytes.get(at), None | Some(b'\n')).then_some(at)
    }

    /// The cells up to the last filled one, if the line is mostly numbers.
    pub fn data_width(self, line: &str) -> Option<usize> {
        let cells: Vec<_> = self.cells(line).collect();
        let numbers = cells.iter().filter(|cell| parse_number(cell, self.mark).is_some()).count();
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        // An empty cell at the end is a missing value, but more of them are trailing separators.
        let width = cells.len().min(cells.iter().rposition(|cell| !cell.is_empty())?.max(2) + 1);
        (numbers >= 2 && 2 * numbers >= filled).then_some(width)
    }
}
