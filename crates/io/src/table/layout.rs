//! Tells the data among a file's rows from what stands above and below it.

use std::collections::HashMap;
use std::path::Path;

use super::header::{self, Header};
use super::number::looks_numeric;
use super::{DecimalMark, MAX_COLUMNS, Row, Table, fold_name};
use crate::Error;

/// The most rows of remarks under a table.
const MAX_FOOTNOTES: usize = 30;

pub(super) fn table(
    path: &Path,
    mut rows: Vec<Row>,
    header_row: Option<usize>,
    mark: Option<DecimalMark>,
    mut notes: Vec<String>,
) -> Result<Table, Error> {
    rows.retain(|row| row.filled().next().is_some());
    if let Some(width) = rows.iter().map(Row::width).find(|&width| width > MAX_COLUMNS) {
        let problem =
            format!("{width} columns are over the limit of {MAX_COLUMNS}; keep those that matter");
        return Err(Error::content(path, problem));
    }
    let at = match header_row {
        None => header::find(path, &rows)?,
        Some(line) => rows.iter().position(|row| row.line == line).ok_or_else(|| {
            Error::content(path, format!("row {line} is empty; --header-row takes the row of column names, counted from 1"))
        })?,
    };
    let header = Header::starting(&rows[at..]);
    let mut data = rows.split_off(at + header.rows);
    if at > 0 {
        notes.push(format!(
            "took row {} as the column names and skipped what is above it",
            rows[at].line
        ));
    }
    notes.extend(rows[at + 1..].iter().map(|row| {
        format!("took row {} as units or more of the column names, and not as data", row.line)
    }));
    if let Some(first) = footnotes(&data) {
        notes.push(format!("skipped the remarks from row {} on", data[first].line));
        data.truncate(first);
    }
    while let Some(summary) = data.pop_if(|row| is_summary(row)) {
        notes.push(format!("skipped row {}, which sums up the rows above it", summary.line));
    }
    let repeats = |row: &Row, names: &Row| {
        row.cell(0) == names.cell(0)
            && names.width() > 1
            && (1..row.width().max(names.width())).all(|place| row.cell(place) == names.cell(place))
    };
    // Columns that are called 0, 1 and so on could be repeated by a row of values.
    if !rows[at].filled().any(|place| looks_numeric(rows[at].cell(place))) {
        let before = data.len();
        data.retain(|row| !rows[at..].iter().any(|names| repeats(row, names)));
        let repeated = before - data.len();
        notes.extend(
            (repeated > 0).then(|| format!("skipped {repeated} rows that repeat the column names")),
        );
    }
    name_columns(path, header, data, mark, notes)
}

/// Where the remarks under the table start: at a word such as `Note:`, with no number from there on.
fn footnotes(rows: &[Row]) -> Option<usize> {
    const WORDS: &str = "note notes remark remarks source sources unit units \
        注 备注 注释 说明 来源 资料来源 数据来源 单位 制表 制表人 填表人 审核 审核人";
    let is_prose = |row: &Row| {
        row.filled().count() <= 4 && !row.filled().any(|place| looks_numeric(row.cell(place)))
    };
    let opens = |row: &Row| {
        let start = row.filled().next().map_or(String::new(), |place| fold_name(row.cell(place)));
        let word = start.split_once(':').map(|(word, _)| word.trim_end_matches('_'));
        word.is_some_and(|word| WORDS.split(' ').any(|known| known == word))
    };
    let last = (1..rows.len()).rev().take(MAX_FOOTNOTES).take_while(|&at| is_prose(&rows[at]));
    last.filter(|&at| opens(&rows[at])).last()
}

fn is_summary(row: &Row) -> bool {
    const WORDS: &str = "total totals subtotal sum average mean minimum maximum \
        合计 总计 小计 平均 平均值 均值 最小值 最大值";
    row.filled().next().is_some_and(|place| {
        let word = fold_name(row.cell(place)).replace(['_', ':'], "");
        WORDS.split(' ').any(|known| known == word)
    })
}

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
        rows,
        chosen_mark,
        is_workbook: false,
        shown_mark: Default::default(),
        notes,
    })
}

fn check_width(path: &Path, row: &Row, header: &Header) -> Result<(), Error> {
    let width = header.headings.len();
    let (line, names_line, cells) = (row.line, header.line, row.cells.len());
    let problem = match row.filled().next_back().filter(|&last| last >= width) {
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
