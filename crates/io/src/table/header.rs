//! Finds the column names, which may be under a title and may take several rows.

use std::collections::HashSet;
use std::path::Path;

use super::number::{looks_numeric, parse_either};
use super::unit::{self, is_unit};
use super::{MAX_COLUMNS, Row, fold_name, is_missing};
use crate::Error;

/// The rows that are looked at to tell titles, names and data apart.
const SURVEYED_ROWS: usize = 200;
/// Groups, names and units.
const MAX_ROWS: usize = 3;

/// What stands over one column.
#[derive(Clone, Debug, Default)]
pub(super) struct Heading {
    pub name: String,
    /// The unit from a row of units, unless the name holds it.
    pub unit: Option<String>,
}

pub(super) struct Header {
    pub line: usize,
    /// The rows that it takes.
    pub rows: usize,
    /// One for each place up to the last that is named.
    pub headings: Vec<Heading>,
}

/// The first row that, alone or with the next, has something over every column that is mostly filled.
pub(super) fn find(path: &Path, rows: &[Row]) -> Result<usize, Error> {
    let Some(first) = rows.first() else {
        let problem = "the file is empty; supply a row of column names and the rows below it";
        return Err(Error::content(path, problem));
    };
    let surveyed = &rows[..rows.len().min(SURVEYED_ROWS)];
    let width = surveyed.iter().map(|row| row.len()).max().unwrap_or(0).min(MAX_COLUMNS);
    let is_busy = |&place: &usize| {
        2 * surveyed.iter().filter(|row| !row.cell(place).is_empty()).count() >= surveyed.len()
    };
    // Programs often leave their first column, the row number, without a name.
    let busy: Vec<usize> = (1..width).filter(is_busy).collect();
    let cover =
        |rows: &[Row]| busy.iter().all(|&place| rows.iter().any(|row| !row.cell(place).is_empty()));
    let heads_the_next = |at: usize| {
        let (upper, below) = (&surveyed[at], &surveyed[at + 1..]);
        let Some(lower) = below.first() else { return false };
        let names: HashSet<_> = lower.filled().map(|place| lower.cell(place)).collect();
        let stands_alone = cover(&below[..1]) && names.len() == lower.filled().count();
        upper.filled().count() > 1
            && cover(&surveyed[at..at + 2])
            && !stands_alone
            && !is_data(upper)
            && Header::of(upper).is_continued_by(below)
    };
    match (0..surveyed.len()).find(|&at| cover(&surveyed[at..=at]) || heads_the_next(at)) {
        Some(at) if !is_data(&rows[at]) => Ok(at),
        Some(_) if is_data(first) => Err(Error::content(
            path,
            format!(
                "row {} holds numbers where column names belong; add a row of names, or give --header-row",
                first.line()
            ),
        )),
        _ => Ok(0),
    }
}

/// Whether a row is mostly numbers, other than columns that are simply numbered in order.
fn is_data(row: &Row) -> bool {
    let numbers: Vec<f64> =
        row.filled().filter_map(|place| parse_either(row.cell(place))).collect();
    let numbered = numbers.len() > 2 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    2 * numbers.len() >= row.filled().count() && !numbered
}

/// What a cell adds to the name above it.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Nothing,
    Unit,
    Name,
}

impl Header {
    pub fn of(row: &Row) -> Self {
        let heading = |place| Heading { name: row.cell(place).into(), unit: None };
        Self { line: row.line(), rows: 1, headings: (0..row.width()).map(heading).collect() }
    }

    /// The header that starts with the first of `rows`.
    pub fn starting(rows: &[Row]) -> Self {
        let mut header = Self::of(&rows[0]);
        while header.rows < MAX_ROWS && header.is_continued_by(&rows[header.rows..]) {
            header.join(&rows[header.rows], &rows[header.rows + 1..]);
        }
        header
    }

    fn name(&self, place: usize) -> &str {
        self.headings.get(place).map_or("", |heading| &heading.name)
    }

    fn part(&self, row: &Row, place: usize) -> Part {
        let (above, cell) = (self.name(place), row.cell(place));
        let says_units =
            || ["unit", "units", "单位"].contains(&fold_name(cell).trim_end_matches(':'));
        // A lone capital is a symbol, as M is for the aquiclude's thickness.
        let is_symbol = matches!(cell.as_bytes(), [b'A'..=b'Z']);
        if is_missing(cell) || cell == above || says_units() {
            Part::Nothing
        } else if !above.is_empty() && (is_unit(cell) && !is_symbol || unit::bare(cell) != cell) {
            Part::Unit
        } else {
            Part::Name
        }
    }

    /// Whether the first of `rows` holds units or more names. A case with a stray word must not pass
    /// for that, so it takes no number, and either units alone or the gaps that merged cells leave.
    fn is_continued_by(&self, rows: &[Row]) -> bool {
        let [row, below @ ..] = rows else { return false };
        let is_number = |place| looks_numeric(row.cell(place)) && !is_unit(row.cell(place));
        if row.width() > MAX_COLUMNS || row.filled().any(is_number) {
            return false;
        }
        let places = |part| row.filled().filter(move |&place| self.part(row, place) == part);
        let over_numbers = |part| places(part).filter(|&place| holds_numbers(below, place)).count();
        let first = (0..self.headings.len()).find(|&place| !self.name(place).is_empty());
        let has_gap = first.is_some_and(|first| self.part(row, first) == Part::Nothing)
            || places(Part::Name).any(|place| self.name(place).is_empty());
        over_numbers(Part::Unit) > 0 && (has_gap || places(Part::Name).next().is_none())
            || over_numbers(Part::Name) > 1 && has_gap
    }

    fn join(&mut self, row: &Row, below: &[Row]) {
        let width = self.headings.len().max(row.width());
        let parts: Vec<Part> = (0..width).map(|place| self.part(row, place)).collect();
        self.headings.resize(width, Heading::default());
        let mut names = HashSet::new();
        let named = (0..width).filter(|&place| parts[place] == Part::Name);
        let repeated: HashSet<_> =
            named.map(|place| row.cell(place)).filter(|&name| !names.insert(name)).collect();
        let mut group = String::new();
        for (place, &part) in parts.iter().enumerate() {
            let (cell, is_own) = (row.cell(place), !self.name(place).is_empty());
            let spans =
                parts.get(place + 1) == Some(&Part::Name) && self.name(place + 1).is_empty();
            let heading = &mut self.headings[place];
            if is_own {
                group.clone_from(&heading.name);
            }
            match part {
                Part::Unit if holds_numbers(below, place) => heading.take_unit(unit::bare(cell)),
                // The name of a group is needed only to tell its columns from another's.
                Part::Name if (spans || !is_own) && !repeated.contains(cell) => {
                    heading.name = cell.into();
                }
                Part::Name => {
                    let is_ascii = group.is_ascii() && cell.is_ascii() && !group.is_empty();
                    heading.name = [&group, cell].join(if is_ascii { " " } else { "" });
                }
                _ => {}
            }
        }
        self.rows += 1;
    }
}

impl Heading {
    /// Any unit but the usual ones joins the name, so that kPa are never taken for MPa.
    fn take_unit(&mut self, unit: &str) {
        if unit::is_usual(unit) {
            self.unit = Some(unit.into());
        } else if !unit::ends(&self.name, unit) {
            self.name = format!("{}({unit})", self.name);
        }
    }
}

pub(super) fn holds_numbers(rows: &[Row], place: usize) -> bool {
    let cells = rows.iter().take(SURVEYED_ROWS).map(|row| row.cell(place));
    let filled = cells.filter(|cell| !is_missing(cell));
    let numbers = filled.clone().filter(|cell| looks_numeric(cell)).count();
    numbers > 0 && 2 * numbers >= filled.count()
}
