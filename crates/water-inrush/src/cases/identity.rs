//! Tells the columns that name a case from those that describe it.

use inrush_fault_io::{Column, fold_name};

use super::factor::distinct;

const NAMES: &[&str] = &[
    "id",
    "no",
    "no.",
    "nr",
    "nr.",
    "#",
    "number",
    "index",
    "name",
    "case",
    "sample",
    "face",
    "unnamed:_0",
    "工作面",
];
const ENDINGS: &[&str] = &["_id", "_no", "_no.", "_name", "号", "名称"];

/// The most categories that a factor may have.
pub(super) const MAX_CATEGORIES: usize = 200;

/// Why `column` holds names and not a factor, if it does.
pub(super) fn reason(column: Column<'_>, is_numeric: bool) -> Option<&'static str> {
    if is_named_as_id(column.name()) {
        return Some("its name is that of an id");
    }
    let mut filled = column.texts().flatten();
    if !is_numeric {
        let different = distinct(column).len();
        let mostly_different = different > 4 && 2 * different > filled.count();
        return (mostly_different || different > MAX_CATEGORIES)
            .then_some("it has too many different texts to be categories");
    }
    let numbers: Vec<u64> = filled.clone().map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
    if filled.any(|cell| cell.len() > 1 && cell.starts_with('0')) {
        return Some("its numbers have leading zeros");
    }
    counts_rows(numbers).then_some("it numbers the rows")
}

fn is_named_as_id(name: &str) -> bool {
    let folded = fold_name(name);
    let before_id = name.strip_suffix("ID").or(name.strip_suffix("Id"));
    NAMES.contains(&&*folded)
        || ENDINGS.iter().any(|ending| folded.ends_with(ending))
        || before_id.is_some_and(|start| start.ends_with(|last: char| !last.is_uppercase()))
}

/// Whether the numbers all differ and nearly fill their range, as they do after some rows were deleted.
fn counts_rows(mut numbers: Vec<u64>) -> bool {
    numbers.sort_unstable();
    let count = numbers.len();
    count >= 10
        && numbers.is_sorted_by(|a, b| a < b)
        && numbers[count - 1] - numbers[0] < (count + count / 4) as u64
}
