//! Tells whether columns without names hold both line numbers and coordinates.

use std::borrow::Cow;

use inrush_fault_core::geometry::Point;
use inrush_fault_core::stats;

use super::Role;
use crate::placement::{Fix, Lattice, sample};

type Pair<'a> = [&'a [f64]; 2];

/// The roles of four columns, if one pair is line numbers and the other their coordinates.
pub fn two_places(
    columns: [Cow<'_, [f64]>; 4],
    fifth: Option<Cow<'_, [f64]>>,
) -> Option<[Role; 4]> {
    let [a, b, c, d] = columns.each_ref().map(|column| &**column);
    let step = |[x, y]: Pair<'_>, row: usize| (x[row] - x[row - 1]).hypot(y[row] - y[row - 1]);
    let ratios = sample(a.len().saturating_sub(1))
        .map(|row| row + 1)
        .map(|row| step([c, d], row) / step([a, b], row));
    let ratio = stats::median(ratios.clone())?;
    let lines_first =
        if is_whole([a, b]) == is_whole([c, d]) { ratio > 1.0 } else { is_whole([a, b]) };
    let (lines, places) = if lines_first { ([a, b], [c, d]) } else { ([c, d], [a, b]) };
    let fit = || fit_bins(lines, places);
    // In `x y time inline crossline`, the time and the inline can pass for line numbers.
    if fifth.is_some_and(|e| {
        is_whole([d, &e]) && fit_bins([d, &e], [a, b]) && !(is_whole([c, d]) && fit())
    }) {
        return None;
    }
    // Picks along one line fit no lattice, but their two pairs still move in step.
    let in_step = ratio > 0.0
        && 5 * ratios.clone().filter(|found| (found / ratio - 1.0).abs() < 0.15).count()
            >= 4 * ratios.len();
    (in_step || fit()).then_some(match lines_first {
        true => [Role::Inline, Role::Crossline, Role::X, Role::Y],
        false => [Role::X, Role::Y, Role::Inline, Role::Crossline],
    })
}

fn is_whole(pair: Pair<'_>) -> bool {
    pair.into_iter().flatten().all(|value| value.fract() == 0.0)
}

/// Whether `lines` number regular bins at `places`. The times and numbers of even fault sticks are
/// regular too, but not with the shape of a bin.
fn fit_bins(lines: Pair<'_>, [x, y]: Pair<'_>) -> bool {
    let fix =
        |row: usize| -> Fix { (lines.map(|numbers| numbers[row]), Point::new(x[row], y[row])) };
    Lattice::through(&Vec::from_iter(sample(x.len()).map(fix))).is_some_and(|lattice| {
        let [a, b] = [lattice.row_step, lattice.column_step].map(|step| step.x.hypot(step.y));
        a.max(b) < 9.0 * a.min(b)
    })
}
