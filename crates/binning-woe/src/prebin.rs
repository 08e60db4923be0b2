//! The narrow intervals that the searches start from.

use crate::evidence::Counts;

/// With no more rows than this, sorting is as quick as a histogram.
const SORTED: usize = 64;
const MAX_CELLS: usize = 4096;
/// Values that so many nested histograms could not part are sorted.
const MAX_DEPTH: usize = 4;

/// A value and its label.
pub type Row = (f64, bool);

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

    fn of((value, label): Row) -> Self {
        Self { low: value, high: value, counts: Counts::of(label) }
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
pub fn distinct(rows: &mut [Row]) -> Vec<Group> {
    let mut groups = Vec::new();
    append_distinct(rows, &mut groups);
    groups
}

fn append_distinct(rows: &mut [Row], groups: &mut Vec<Group>) {
    rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    groups.extend(rows.chunk_by(|a, b| a.0 == b.0).map(|equal| Group {
        counts: equal.iter().map(|row| Counts::of(row.1)).sum(),
        ..Group::of(equal[0])
    }));
}

/// At most `count` groups of about equal size. If there are no more distinct values than that,
/// each has its own.
pub fn prebins(rows: &mut [Row], count: usize) -> Vec<Group> {
    let mut groups = Vec::new();
    append_small(rows, rows.len() / count / 2, 0, &mut groups);
    if groups.len() < count && groups.iter().any(|group| group.low < group.high) {
        // A few values hold nearly every row, so there is room to tell the rare ones apart.
        groups.clear();
        append_small(rows, 0, 0, &mut groups);
    }
    equal_frequency(groups, count)
}

/// Appends, in order, groups that have one value or at most `limit` rows. Histograms find them in
/// a few passes, where a sort would need many.
fn append_small(rows: &mut [Row], limit: usize, depth: usize, groups: &mut Vec<Group>) {
    if rows.len() <= SORTED || depth == MAX_DEPTH {
        return append_distinct(rows, groups);
    }
    // Four at a time, so that no comparison waits for the one before.
    let ((fours, rest), mut parts) = (rows.as_chunks::<4>(), [Group::EMPTY; 4]);
    for four in fours {
        parts.iter_mut().zip(four).for_each(|(part, &row)| part.absorb(Group::of(row)));
    }
    let mut all = Group::EMPTY;
    parts.into_iter().chain(rest.iter().copied().map(Group::of)).for_each(|part| all.absorb(part));
    let size = (8 * rows.len() / limit.max(8)).min(MAX_CELLS);
    let scale = size as f64 / (all.high - all.low);
    let cell_of = |value: f64| (((value - all.low) * scale) as u32 as usize).min(size - 1);
    let mut cells = vec![Group::EMPTY; size];
    rows.iter().for_each(|&row| cells[cell_of(row.0)].absorb(Group::of(row)));

    // The rows of crowded cells are set aside, cell after cell, for a closer look.
    let crowded = |cell: &Group| cell.counts.rows() > limit && cell.low < cell.high;
    let mut total = 0;
    let mut place = |cell: &Group| {
        total += cell.counts.rows();
        total - cell.counts.rows()
    };
    let mut places: Vec<_> = cells.iter().map(|cell| crowded(cell).then(|| place(cell))).collect();
    let mut aside = vec![(0.0, false); total];
    for &row in rows.iter().filter(|_| total > 0) {
        if let Some(place) = &mut places[cell_of(row.0)] {
            aside[*place] = row;
            *place += 1;
        }
    }
    for (cell, end) in cells.into_iter().zip(places) {
        match end {
            Some(end) => {
                append_small(&mut aside[end - cell.counts.rows()..end], limit, depth + 1, groups);
            }
            None if cell.counts.rows() > 0 => groups.push(cell),
            None => {}
        }
    }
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
pub fn equal_width_cuts(rows: &[Row], count: usize) -> Vec<f64> {
    let range = inrush_fault_core::stats::range(rows.iter().map(|row| row.0));
    let Some((low, high)) = range else { return Vec::new() };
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
            let rows: Vec<Row> = (0..len).map(|_| (shape(rng.random()), rng.random())).collect();
            let groups = prebins(&mut rows.clone(), 20);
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
        let mut rows = vec![(1e9, false); 5000];
        rows.extend([(0.0, true), (1.0, false)]);
        assert_eq!(prebins(&mut rows, 20).len(), 3);
    }
}
