//! Tells the data among a file's rows from what stands above and below it.

use std::collections::HashSet;
use std::path::Path;

use super::header::{self, Header};
use super::naming::name_columns;
use super::number::looks_numeric;
use super::{DecimalMark, MAX_COLUMNS, Row, Table, fold_name, unit};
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
    rows.retain(|row| row.width() > 0);
    if let Some(width) = rows.iter().map(Row::width).find(|&width| width > MAX_COLUMNS) {
        let problem =
            format!("{width} columns are over the limit of {MAX_COLUMNS}; keep those that matter");
        return Err(Error::content(path, problem));
    }
    let at = match header_row {
        None => header::find(path, &rows)?,
        Some(line) => rows.iter().position(|row| row.line() == line).ok_or_else(|| {
            Error::content(path, format!("row {line} is empty; --header-row takes the row of column names, counted from 1"))
        })?,
    };
    let header = Header::starting(&rows[at..]);
    let mut data = rows;
    let rows = Vec::from_iter(data.drain(..at + header.rows));
    if at > 0 {
        notes.push(format!(
            "took row {} as the column names and skipped what is above it",
            rows[at].line()
        ));
    }
    notes.extend(rows[at + 1..].iter().map(|row| {
        format!("took row {} as units or more of the column names, and not as data", row.line())
    }));
    if let Some(first) = footnotes(&data) {
        notes.push(format!("skipped the remarks from row {} on", data[first].line()));
        data.truncate(first);
    }
    if let [first, below @ ..] = &data[..]
        && numbers_the_columns(first, below)
    {
        notes.push(format!("skipped row {}, which numbers the columns", data.remove(0).line()));
    }
    let summaries = summaries(&mut data);
    notes.extend(
        summaries
            .iter()
            .take(MAX_FOOTNOTES)
            .map(|row| format!("skipped row {}, which sums up other rows", row.line())),
    );
    let more = summaries.len().saturating_sub(MAX_FOOTNOTES);
    notes.extend((more > 0).then(|| format!("skipped {more} more such rows")));
    let dittos = repeat_dittos(&mut data);
    notes.extend(
        (dittos > 0)
            .then(|| format!("took {dittos} cells such as `同上` to repeat the cell above")),
    );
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

/// Whether a row is the `1, 2, 3` or `(1), (2), (3)` that official forms have under their names.
fn numbers_the_columns(row: &Row, below: &[Row]) -> bool {
    let counts = row
        .filled()
        .zip(1..)
        .all(|(place, number)| unit::bare(row.cell(place)).parse() == Ok(number));
    let is_odd = |place| {
        unit::bare(row.cell(place)) != row.cell(place) || !header::holds_numbers(below, place)
    };
    let cells = row.filled().count();
    counts && !below.is_empty() && (cells >= 6 || cells >= 4 && row.filled().any(is_odd))
}

/// Takes out the rows of totals and means.
fn summaries(rows: &mut Vec<Row>) -> Vec<Row> {
    const ANYWHERE: &[&str] = &[
        "total",
        "totals",
        "subtotal",
        "sum",
        "合计",
        "总计",
        "小计",
        "平均",
        "平均值",
        "均值",
        "最小值",
        "最大值",
    ];
    /// These can be the values of a factor too, as in good, average and poor.
    const AT_THE_END: &[&str] = &["average", "mean", "minimum", "maximum"];
    let word = |row: &Row| {
        let first = row.cell(row.filled().next()?);
        // Most first cells are ids, which their digits spare the folding.
        let is_word = first.starts_with(char::is_alphabetic)
            && !first.bytes().rev().any(|byte| byte.is_ascii_digit());
        is_word.then(|| fold_name(first).replace(['_', ':'], ""))
    };
    let is_among =
        |words: &[&str], row: &Row| word(row).is_some_and(|word| words.contains(&&*word));
    let mut found: Vec<_> = rows.extract_if(.., |row| is_among(ANYWHERE, row)).collect();
    let end = rows.iter().rposition(|row| !is_among(AT_THE_END, row)).map_or(0, |last| last + 1);
    let last = rows.split_off(end);
    let values: HashSet<_> = rows.iter().filter(|_| !last.is_empty()).filter_map(word).collect();
    for row in last {
        (if word(&row).is_some_and(|word| values.contains(&word)) {
            &mut *rows
        } else {
            &mut found
        })
        .push(row);
    }
    found
}

/// Puts the cell above in place of each ditto mark, and counts them.
fn repeat_dittos(rows: &mut [Row]) -> usize {
    let is_ditto = |cell: &str| matches!(cell, "同上" | "〃");
    let mut count = 0;
    for at in 1..rows.len() {
        let (above, row) = (&rows[at - 1], &rows[at]);
        // A long remark is not worth the memory that repeating it would take.
        let repeats = |place: usize| is_ditto(row.cell(place)) && above.cell(place).len() <= 100;
        let places = 0..row.len();
        if !row.may_have_unicode() || !places.clone().any(repeats) {
            continue;
        }
        count += places.clone().filter(|&place| repeats(place)).count();
        let cells = places.map(|place| if repeats(place) { above } else { row }.cell(place));
        rows[at] = Row::new(row.line(), cells);
    }
    count
}
