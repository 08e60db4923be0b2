//! Numbers and missing values as people spell them.

use std::str::FromStr;

use super::decimal::bare_number;
use super::narrow;
use super::unit::is_unit;

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for DecimalMark {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(format!("`{name}` is not a decimal mark; give `point` or `comma`")),
        }
    }
}

impl DecimalMark {
    /// The mark that most of `cells` need. A cell such as `1,234` reads either way and has no say.
    pub(super) fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let vote = |cell| {
            i64::from(parse_number(cell, Self::Point).is_some())
                - i64::from(parse_number(cell, Self::Comma).is_some())
        };
        match cells.filter(|cell| cell.contains([',', '.'])).map(vote).sum::<i64>() {
            0 => None,
            1.. => Some(Self::Point),
            _ => Some(Self::Comma),
        }
    }
}

/// Reads a finite number, which may have full-width digits or thousands grouped in threes.
#[inline]
pub fn parse_number(text: &str, mark: DecimalMark) -> Option<f64> {
    let plain = if mark == DecimalMark::Point { bare_number(text.as_bytes()) } else { None };
    plain.or_else(|| respell(text, mark)?.parse().ok()).filter(|value: &f64| value.is_finite())
}

/// Reads a number with a decimal point or else a decimal comma.
pub(super) fn parse_either(text: &str) -> Option<f64> {
    parse_number(text, DecimalMark::Point).or_else(|| parse_number(text, DecimalMark::Comma))
}

fn respell(text: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let text: String = text.chars().map(narrow).collect();
    let (whole, fraction) =
        text.split_once(decimal).map_or((&*text, None), |(whole, rest)| (whole, Some(rest)));
    let mut groups = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'']);
    let mut respelled = groups.next()?.to_string();
    let lead = respelled.trim_start_matches(['+', '-']);
    let can_lead = (1..=3).contains(&lead.len()) && !lead.starts_with('0');
    for group in groups {
        (can_lead && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
            .then_some(())?;
        respelled.push_str(group);
    }
    Some(fraction.map_or(respelled.clone(), |fraction| format!("{respelled}.{fraction}")))
}

/// Whether a cell says that its value is unknown. `none` and `无` do not: they are often a class.
pub fn is_missing(cell: &str) -> bool {
    const SPELLINGS: &[&str] = &[
        "",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "<na>",
        "nan",
        "null",
        "missing",
        "?",
        ".",
        "-",
        "--",
        "---",
        "–",
        "—",
        "——",
        "/",
        "\\",
        "缺失",
        "缺测",
        "未测",
        "未知",
        "不详",
        "空",
        "无数据",
        "暂无",
    ];
    const LONGEST_IN_ASCII: usize = "missing".len();
    let is_number = cell.starts_with(|first: char| first.is_ascii_digit());
    let folded = || cell.chars().map(|character| narrow(character).to_ascii_lowercase());
    !is_number
        && match cell.is_ascii() {
            true => {
                cell.len() <= LONGEST_IN_ASCII
                    && SPELLINGS.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling))
            }
            false => SPELLINGS.iter().any(|spelling| folded().eq(spelling.chars())),
        }
}

/// Whether a number is one of those that survey software writes for an unknown value.
pub(super) fn is_null_value(value: f64) -> bool {
    [-9999.0, -99999.0, -999.25, 1e30].contains(&value)
}

/// Whether a cell is a number, or a measurement with something attached, such as `3.2 MPa` or `<0.1`.
pub(super) fn looks_numeric(cell: &str) -> bool {
    if cell.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return false;
    }
    if parse_either(cell).is_some() {
        return true;
    }
    let cell: String = cell.chars().map(narrow).collect();
    if is_bracketed(&cell) {
        return true;
    }
    // An apostrophe keeps a cell as text, which before a whole number is how an id is written.
    let cell = cell.strip_prefix('\'').filter(|rest| rest.contains('.')).unwrap_or(&cell);
    let bare = cell.trim_start_matches(['<', '>', '=', '≤', '≥', '~', '≈', '约', '-', ' ']);
    let unit = bare.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    // `3D` and `2L` are names.
    let is_letter = matches!(unit.as_bytes(), [letter] if letter.is_ascii_alphabetic() && !b"mM".contains(letter));
    parse_either(&bare[..bare.len() - unit.len()]).is_some()
        && (unit.is_empty() || is_unit(unit) && !is_letter)
}

/// Whether a cell is like `(450.2)`, which Excel shows for a negative number and papers for an estimate.
pub(super) fn is_bracketed(cell: &str) -> bool {
    cell.strip_prefix(['(', '（'])
        .and_then(|rest| rest.strip_suffix([')', '）']))
        .and_then(parse_either)
        .is_some()
}

/// Whether a cell is a range such as `30~35` or a failed formula such as `#DIV/0!`: no number, but
/// no sign of a column of text either.
pub(super) fn stands_for_number(cell: &str) -> bool {
    let ends = cell.split_once(['~', '～', '至']);
    cell.starts_with('#') && cell.ends_with(['!', '?'])
        || ends.is_some_and(|(low, high)| looks_numeric(low.trim()) && looks_numeric(high.trim()))
}

/// `value` times ten to the power `places`, without the error that would turn 0.07 into 7.000000000000001.
pub(super) fn move_point(value: f64, places: i32) -> f64 {
    format!("{value}e{places}").parse().unwrap_or(value)
}
