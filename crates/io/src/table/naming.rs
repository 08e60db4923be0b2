//! Puts a header over its rows.

use std::collections::HashMap;
use std::path::Path;

use super::header::Header;
use super::{DecimalMark, Row, Table};
use crate::Error;

/// Names the columns, and refuses rows whose cells may have slipped out from under their names.
pub(super) fn name_columns(
    path: &Path,
    header: Header,
    rows: Vec<Row>,
    chosen_mark: Option<DecimalMark>,
    mut notes: Vec<String>,
) -> Result<Table, Error> {
    if rows.is_empty() {
        return Err(Error::content(
            path,
            "there are column names but no rows below them; add the rows",
        ));
    }
    rows.iter().try_for_each(|row| check_width(path, row, &header))?;

    let mut columns = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for (place, mut heading) in header.headings.into_iter().enumerate() {
        if heading.name.is_empty() {
            if rows.iter().all(|row| row.cell(place).is_empty()) {
                continue;
            }
            heading.name = format!("column {}", place + 1);
        }
        let name = heading.name.clone();
        match *places.entry(name.clone()).or_insert(place) {
            first if first == place => columns.push((heading, place)),
            first if rows.iter().all(|row| row.cell(first) == row.cell(place)) => {
                notes.push(format!("skipped a second, identical column `{name}`"));
            }
            first => {
                let problem = format!(
                    "columns {} and {} are both called `{name}`; rename one",
                    first + 1,
                    place + 1
                );
                return Err(Error::content(path, problem));
            }
        }
    }
    Ok(Table {
        path: path.into(),
        columns,
        has_comma: rows.iter().any(Row::may_have_comma),
        rows,
        chosen_mark,
        is_workbook: false,
        shown_mark: Default::default(),
        notes,
    })
}

fn check_width(path: &Path, row: &Row, header: &Header) -> Result<(), Error> {
    let width = header.headings.len();
    let (line, names_line, cells) = (row.line(), header.line, row.len());
    let problem = match row.width().checked_sub(1).filter(|&last| last >= width) {
        Some(last) => format!(
            "row {line} has `{}` in column {}, but row {names_line} names only {width} columns; \
             name that column, put quotes around cells that hold the separator, or give --delimiter",
            row.cell(last).chars().take(60).collect::<String>(),
            last + 1
        ),
        None if cells < width => format!(
            "row {line} has {cells} cells, but row {names_line} names {width} columns; complete the row or remove it"
        ),
        None => return Ok(()),
    };
    Err(Error::content(path, problem))
}
