//! Units of measurement, in a row under the header or after a number.

use super::fold_name;

/// The units in which the checks and the models' usual columns are.
const USUAL: &str = "m m2 mpa ms ° deg degree degrees 米 平方米 度 兆帕 毫秒";
const OTHERS: &str = "% ‰ °c mm cm km ft in pa kpa gpa bar psi atm kgf n kn mn g mg μg kg t l ml \
    s μs sec min h d a hz j kj mol mmol meq ppm md ω 厘米 毫米 千米 公里 立方米 帕 千帕 吨 秒 小时 天 个 条";

/// Whether `text` is made of known units, as `MPa`, `(m³/h)` and `L/(s·m)` are.
pub(super) fn is_unit(text: &str) -> bool {
    let folded = fold_name(text);
    let factors = folded
        .trim_start_matches("1/")
        .split(['/', '·', '•', '⋅', '*', '.', '_', '(', ')', '[', ']']);
    let mut bases = factors
        .filter(|factor| !factor.is_empty())
        .map(|factor| factor.trim_end_matches(|c: char| c.is_ascii_digit() || "^-".contains(c)));
    let is_known = |base| USUAL.split(' ').chain(OTHERS.split(' ')).any(|known| known == base);
    bases.next().is_some_and(is_known) && bases.all(is_known)
}

pub(super) fn is_usual(unit: &str) -> bool {
    let folded = fold_name(unit);
    USUAL.split(' ').any(|usual| usual == folded)
}

/// A unit without the brackets around it or the stroke before it.
pub(super) fn bare(unit: &str) -> &str {
    let unit = unit.strip_prefix('/').unwrap_or(unit);
    let within =
        unit.strip_prefix(['(', '（', '[']).and_then(|rest| rest.strip_suffix([')', '）', ']']));
    within.unwrap_or(unit).trim()
}

/// Whether `name` already ends in `unit`.
pub(super) fn ends(name: &str, unit: &str) -> bool {
    let (name, unit) = (fold_name(name), fold_name(unit));
    let before = name.trim_end_matches([')', ']']).strip_suffix(unit.trim_end_matches(')'));
    // A letter may be the end of a word, but a sign such as `%` cannot.
    let is_sign = !unit.starts_with(char::is_alphanumeric);
    before.is_some_and(|before| is_sign || before.ends_with(['_', '(', '[', '/']))
}
