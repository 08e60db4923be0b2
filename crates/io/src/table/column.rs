use std::collections::HashSet;
use std::fmt::Display;

use super::number::{
    is_bracketed, is_missing, is_null_value, looks_numeric, move_point, parse_either,
    stands_for_number,
};
use super::{Cell, DecimalMark, Table, parse_number, unit};
use crate::Error;

const PERCENT: [char; 2] = ['%', '％'];

/// One column of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    table: &'a Table,
    index: usize,
}

impl<'a> Column<'a> {
    pub(super) fn new(table: &'a Table, index: usize) -> Self {
        Self { table, index }
    }

    /// The name in the header.
    pub fn name(self) -> &'a str {
        &self.table.columns[self.index].0.name
    }

    /// The unit in a row under the header, if it is m, m², MPa, ms or degrees. Any other is part
    /// of the [`name`](Self::name).
    pub fn unit(self) -> Option<&'a str> {
        self.table.columns[self.index].0.unit.as_deref()
    }

    /// The position among the table's columns, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// The cell in `row` as it was written, without surrounding spaces; empty past the last row.
    #[inline]
    pub fn cell(self, row: usize) -> &'a str {
        self.table.rows.get(row).map_or("", |row| row.cell(self.table.columns[self.index].1))
    }

    /// Every [`cell`](Self::cell), from the top.
    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        (0..self.table.row_count()).map(move |row| self.cell(row))
    }

    /// Every cell as text, or `None` where it says that the value is missing.
    pub fn texts(self) -> impl ExactSizeIterator<Item = Option<&'a str>> + Clone {
        self.cells().map(|cell| (!is_missing(cell)).then_some(cell))
    }

    /// Whether the column is meant to hold numbers: at least half of its values look like one, or
    /// the rest are one or two words among many different numbers.
    ///
    /// Stray words do not make it a column of text; [`numbers`](Self::numbers) reports them.
    pub fn is_numeric(self) -> bool {
        let is_number =
            |(row, bare): &(usize, Option<f64>)| bare.is_some() || looks_numeric(self.cell(*row));
        let half = self.table.row_count().div_ceil(2);
        match self.bare_numbers().enumerate().filter(is_number).take(half).count() {
            0 => return self.cells().all(is_missing),
            numbers if numbers == half => return true,
            _ => {}
        }
        let (numbers, mut words): (Vec<_>, Vec<_>) =
            self.texts().flatten().partition(|cell| looks_numeric(cell));
        words.retain(|cell| !stands_for_number(cell));
        let different = |cells: &[&str]| cells.iter().collect::<HashSet<_>>().len();
        let kinds = different(&words);
        numbers.len() >= words.len() || kinds <= 2 && different(&numbers) >= 4 * kinds
    }

    /// Every cell as a finite number, or NaN where the value is missing. A column of percentages,
    /// such as `85%`, is read as 85 if its header gives the unit and otherwise as 0.85.
    pub fn numbers(self) -> Result<Vec<f64>, Error> {
        let mark = self.decimal_mark();
        let are_shares =
            self.texts().flatten().all(|cell| self.without_own_unit(cell).ends_with(PERCENT));
        let known = |value| if is_null_value(value) { f64::NAN } else { value };
        let number = |row: usize| {
            let cell = self.without_own_unit(self.cell(row));
            let cell =
                cell.strip_suffix(PERCENT).filter(|_| are_shares).map_or(cell, str::trim_end);
            let problem = match parse_number(cell, mark.unwrap_or(DecimalMark::Point)) {
                Some(_) if self.is_ambiguous(cell, mark) => {
                    "could have a decimal mark or a thousands mark; give --decimal point or --decimal comma"
                }
                Some(value) if are_shares => return Ok(move_point(value, -2)),
                Some(value) => return Ok(known(value)),
                None if is_missing(cell) || cell.eq_ignore_ascii_case("none") => {
                    return Ok(f64::NAN);
                }
                None => self.why_no_number(row),
            };
            Err(self.error(row, problem))
        };
        let mut numbers = Vec::with_capacity(self.table.row_count());
        for (row, bare) in self.bare_numbers().enumerate() {
            numbers.push(match bare {
                Some(value) if mark != Some(DecimalMark::Comma) => known(value),
                _ => number(row)?,
            });
        }
        Ok(numbers)
    }

    /// As [`numbers`](Self::numbers), for a column in which no value may be missing.
    pub fn complete_numbers(self) -> Result<Vec<f64>, Error> {
        let numbers = self.numbers()?;
        match numbers.iter().position(|value| value.is_nan()) {
            Some(row) => Err(self.error(
                row,
                "is a missing value, but a number is needed; fill it in or remove the row",
            )),
            None => Ok(numbers),
        }
    }

    /// The cell of each row to carry into an output table: as written, but with a decimal comma
    /// as a point.
    pub fn carried(self) -> impl Fn(usize) -> Cell<'a> + Sync {
        let numbers =
            if self.has_comma() { self.numbers().unwrap_or_default() } else { Vec::new() };
        move |row| match numbers.get(row) {
            Some(&value) if !value.is_nan() => Cell::Number(value),
            _ => Cell::from(self.cell(row)),
        }
    }

    /// An error at `row` of this column. `problem` continues a sentence that starts with the cell.
    pub fn error(self, row: usize, problem: impl Display) -> Error {
        Error::Cell {
            path: self.table.path.clone(),
            line: self.table.line(row),
            column: self.name().into(),
            value: self.cell(row).chars().take(60).collect(),
            problem: problem.to_string(),
        }
    }

    fn bare_numbers(self) -> impl Iterator<Item = Option<f64>> {
        let place = self.table.columns[self.index].1;
        self.table.rows.iter().map(move |row| row.bare_number(place))
    }

    /// `51.4` for `51.4 m`, if the header gives the column in m. Any other unit stays, and is refused.
    fn without_own_unit(self, cell: &str) -> &str {
        if cell.ends_with(|last: char| last.is_ascii_digit()) {
            return cell;
        }
        let unit = cell.trim_start_matches(|c: char| c.is_ascii_digit() || " +-.,".contains(c));
        let is_own = unit.len() < cell.len()
            && unit::is_unit(unit)
            && (self.unit() == Some(unit) || unit::ends(self.name(), unit));
        if is_own { cell[..cell.len() - unit.len()].trim_end() } else { cell }
    }

    fn why_no_number(self, row: usize) -> &'static str {
        let has_number = || self.table.columns().any(|column| looks_numeric(column.cell(row)));
        if parse_either(self.cell(row)).is_some() {
            "is not a number with the decimal mark of the others; correct it, or give --decimal"
        } else if is_bracketed(self.cell(row)) {
            "is in brackets, which may or may not mean that it is negative; write it with or without a minus sign"
        } else if looks_numeric(self.cell(row)) {
            "has a sign or a unit that the header does not give; write a bare number"
        } else if row == 0 && self.table.columns.len() > 2 && !has_number() {
            "is not a number, nor is anything in its row; if that is a second row of names, remove \
             it or choose it with --header-row"
        } else {
            "is not a number; write a bare, finite number, or leave the cell empty if it is unknown"
        }
    }

    fn has_comma(self) -> bool {
        self.table.has_comma && self.cells().any(|cell| cell.contains(','))
    }

    /// The cells that have a say in the decimal mark.
    fn witnesses(self) -> impl Iterator<Item = &'a str> {
        let cells = self.cells().map(|cell| cell.trim_end_matches(PERCENT));
        cells.filter(move |cell| !self.table.is_workbook || cell.contains(','))
    }

    /// The mark that was chosen, or else shown by this column, or else by the whole table.
    fn decimal_mark(self) -> Option<DecimalMark> {
        let table = self.table;
        let of_table = || {
            *table
                .shown_mark
                .get_or_init(|| DecimalMark::shown_by(table.columns().flat_map(Column::witnesses)))
        };
        table.chosen_mark.or_else(|| {
            // One cell that needs a point settles the usual column without a count.
            let needs_point = |cell| {
                parse_number(cell, DecimalMark::Comma).is_none()
                    && cell.parse::<f64>().is_ok_and(f64::is_finite)
            };
            if self.has_comma() {
                return DecimalMark::shown_by(self.witnesses()).or_else(of_table);
            }
            let mut pointed = self.cells().filter(|cell| cell.contains('.')).peekable();
            pointed.peek()?;
            if pointed.any(needs_point) { Some(DecimalMark::Point) } else { of_table() }
        })
    }

    /// Whether `cell` is `1,234` with nothing to go by, or `1.234` among decimal commas.
    fn is_ambiguous(self, cell: &str, mark: Option<DecimalMark>) -> bool {
        match mark {
            None => cell.contains(','),
            Some(DecimalMark::Comma) => {
                self.table.chosen_mark.is_none()
                    && cell.contains('.')
                    && parse_number(cell, DecimalMark::Point).is_some()
            }
            Some(DecimalMark::Point) => false,
        }
    }
}
