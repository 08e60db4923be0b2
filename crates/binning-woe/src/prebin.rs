//! The narrow intervals that the searches start from.

use crate::classes::Classes;
use crate::evidence::Counts;

/// With no more rows than this, sorting is as quick as a histogram.
const SORTED: usize = 64;
const MAX_CELLS: usize = 4096;
/// Values that so many nested histograms could not part are sorted.
const MAX_DEPTH: usize = 4;

/// The rows whose values lie from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    pub low: f64,
    pub high: f64,
    pub counts: Counts,
}

impl Group {
    const EMPTY: Self = Self {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
        counts: Counts { negatives: 0, positives: 0 },
    };

    fn of(value: f64, counts: Counts) -> Self {
        Self { low: value, high: value, counts }
    }

    fn spanning(rows: &Classes<'_>) -> Self {
        // Eight at a time, so that no comparison waits for the one before.
        let mut parts = [Self::EMPTY; 8];
        let mut widen = |values: &[f64]| {
            for (part, &value) in parts.iter_mut().zip(values) {
                part.absorb(Self::of(value, Counts::default()));
            }
        };
        for (eights, rest) in rows.iter().map(|values| values.as_chunks::<8>()) {
            eights.iter().for_each(|eight| widen(eight));
            widen(rest);
        }
        let counts = Counts { negatives: rows[0].len(), positives: rows[1].len() };
        let mut all = Self { counts, ..Self::EMPTY };
        parts.into_iter().for_each(|part| all.absorb(part));
        all
    }

    fn absorb(&mut self, other: Self) {
        // Without NaN to allow for, these are single instructions.
        self.low = if other.low < self.low { other.low } else { self.low };
        self.high = if other.high > self.high { other.high } else { self.high };
        self.counts += other.counts;
    }

    /// A cut that parts this group from a higher one.
    pub fn cut_before(self, above: Self) -> f64 {
        let middle = self.high.midpoint(above.low);
        if middle > self.high { middle } else { above.low }
    }
}

/// A group for each distinct value, in order.
pub fn distinct(rows: Classes<'_>) -> Vec<Group> {
    let mut groups = Vec::new();
    append_distinct(rows, &mut groups);
    groups
}

fn append_distinct(rows: Classes<'_>, groups: &mut Vec<Group>) {
    let mut left = rows.map(|values| {
        values.sort_unstable_by(f64::total_cmp);
        &*values
    });
    while let Some(value) = left.iter().filter_map(|left| left.first().copied()).reduce(f64::min) {
        let [negatives, positives] =
            left.map(|left| left.iter().take_while(|&&v| v == value).count());
        groups.push(Group::of(value, Counts { negatives, positives }));
        left = [&left[0][negatives..], &left[1][positives..]];
    }
}

/// At most `count` groups of about equal size. If there are no more distinct values than that,
/// each has its own.
pub fn prebins(rows: Classes<'_>, count: usize) -> Vec<Group> {
    let (all, mut groups) = (Group::spanning(&rows), Vec::new());
    let [negatives, positives] = rows;
    append_small([negatives, positives], all, all.counts.rows() / count / 2, 0, &mut groups);
    if groups.len() < count && groups.iter().any(|group| group.low < group.high) {
        // A few values hold nearly every row, so there is room to tell the rare ones apart.
        groups.clear();
        append_small([negatives, positives], all, 0, 0, &mut groups);
    }
    equal_frequency(groups, count)
}

/// Appends, in order, groups that have one value or at most `limit` of the `rows`, which make up
/// `all`. Histograms find them in a few passes, where a sort would need many.
fn append_small(
    rows: Classes<'_>,
    all: Group,
    limit: usize,
    depth: usize,
    groups: &mut Vec<Group>,
) {
    if all.counts.rows() <= SORTED || depth == MAX_DEPTH {
        return append_distinct(rows, groups);
    }
    let size = (8 * all.counts.rows() / limit.max(8)).min(MAX_CELLS);
    let scale = size as f64 / (all.high - all.low);
    let cell_of = |value: f64| (((value - all.low) * scale) as u32 as usize).min(size - 1);
    let mut cells = vec![Group::EMPTY; size];
    let mut tally = |values: &[f64], counts| {
        values.iter().for_each(|&value| cells[cell_of(value)].absorb(Group::of(value, counts)));
    };
    tally(rows[0], Counts::of(false));
    tally(rows[1], Counts::of(true));

    let crowded = |cell: &Group| cell.counts.rows() > limit && cell.low < cell.high;
    let mut aside = set_aside(&rows, &cells, crowded, cell_of);
    let mut aside = &mut aside[..];
    for cell in cells.into_iter().filter(|cell| cell.counts.rows() > 0) {
        if crowded(&cell) {
            let rows = [cell.counts.negatives, cell.counts.positives]
                .map(|count| aside.split_off_mut(..count).unwrap_or_default());
            append_small(rows, cell, limit, depth + 1, groups);
        } else {
            groups.push(cell);
        }
    }
}

/// The values in crowded cells, cell after cell, and the negatives of each before its positives.
fn set_aside(
    rows: &Classes<'_>,
    cells: &[Group],
    crowded: impl Fn(&Group) -> bool,
    cell_of: impl Fn(f64) -> usize,
) -> Vec<f64> {
    let total: usize =
        cells.iter().filter(|cell| crowded(cell)).map(|cell| cell.counts.rows()).sum();
    if total == 0 {
        return Vec::new();
    }
    // The other cells' values overwrite one spare place, which costs less than a branch.
    let mut end = 0;
    let place = |cell: &Group| {
        let rows = if crowded(cell) { cell.counts.rows() } else { return total };
        end += rows;
        end - rows
    };
    let mut places: Vec<_> = cells.iter().map(place).collect();
    let mut aside = vec![0.0; total + 1];
    for values in rows {
        for &value in values.iter() {
            let place = &mut places[cell_of(value)];
            aside[*place] = value;
            *place += usize::from(*place < total);
        }
    }
    aside
}

/// Joins neighbours into `count` groups, or fewer if there are fewer to begin with.
pub fn equal_frequency(groups: Vec<Group>, count: usize) -> Vec<Group> {
    if groups.len() <= count {
        return groups;
    }
    let mut rows_left: usize = groups.iter().map(|group| group.counts.rows()).sum();
    let (mut joined, mut open) = (Vec::with_capacity(count), groups[0]);
    for (index, &group) in groups.iter().enumerate().skip(1) {
        let (wanted, rows) = (count - joined.len(), open.counts.rows());
        // Close when the next group would overshoot an even share by more than this falls short.
        let full = (2 * rows + group.counts.rows()).saturating_mul(wanted) > 2 * rows_left;
        if full || groups.len() - index < wanted {
            rows_left -= rows;
            joined.push(std::mem::replace(&mut open, group));
        } else {
            open.absorb(group);
        }
    }
    joined.push(open);
    joined
}

/// The cuts between `count` intervals of one width, less those that rounding makes the same.
pub fn equal_width_cuts(rows: &Classes<'_>, count: usize) -> Vec<f64> {
    let Group { low, high, .. } = Group::spanning(rows);
    if low > high {
        return Vec::new();
    }
    // Halves, as the whole range may overflow.
    let half_step = (0.5 * high - 0.5 * low) / count as f64;
    let cuts = (1..count).map(|cut| 2.0 * (0.5 * low + cut as f64 * half_step));
    let mut cuts: Vec<f64> = cuts.filter(|&cut| cut > low).collect();
    cuts.dedup();
    cuts
}

#[cfg(test)]
mod tests {
    use inrush_fault_core::seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn prebins_are_even_ordered_and_counted_right_whatever_the_distribution() {
        let shapes: [fn(f64) -> f64; 5] = [
            |u| u,
            |u| 1e9 + u * 1e-2,
            |u| (1400.0 * u - 700.0).exp(),
            |u| (2.0 * u - 1.0) * f64::MAX,
            |u| u * 1e-310,
        ];
        for (shape, len) in shapes.into_iter().flat_map(|shape| [(shape, 200), (shape, 20_000)]) {
            let mut rng = seed::stream(1, 0);
            let rows: Vec<(f64, bool)> =
                (0..len).map(|_| (shape(rng.random()), rng.random())).collect();
            let mut classes: [Vec<_>; 2] = [false, true]
                .map(|label| rows.iter().filter(|row| row.1 == label).map(|row| row.0).collect());
            let groups = prebins(classes.each_mut().map(Vec::as_mut_slice), 20);
            assert_eq!(groups.len(), 20);
            assert!(groups.windows(2).all(|pair| pair[0].high < pair[1].low));
            assert_eq!(groups.iter().map(|group| group.counts.rows()).sum::<usize>(), len);
            for Group { low, high, counts } in groups {
                let inside = rows.iter().filter(|row| (low..=high).contains(&row.0));
                assert_eq!(inside.map(|row| Counts::of(row.1)).sum::<Counts>(), counts);
                assert!(counts.rows().abs_diff(len / 20) <= len / 40, "{counts:?}");
            }
        }
    }

    #[test]
    fn rare_values_beside_a_common_one_have_their_own_prebins() {
        let mut negatives = vec![1e9; 5000];
        negatives.push(1.0);
        assert_eq!(prebins([&mut negatives, &mut [0.0]], 20).len(), 3);
    }
}
