//! Orders rows by splitting them again and again, so that runs of them are compact in space.

use crate::distance::Points;

/// Runs of this many rows are left in any order.
const FINEST: usize = 32;
/// The rows that are looked at to choose a column.
const SAMPLE: usize = 32;
/// Shorter runs are not worth another thread, unless their rows are long.
const PARALLEL: usize = 2048;

/// Each side of a split gets at least one part in this many, which bounds the depth.
const LOPSIDED: usize = 16;

/// Items in spatial order.
pub(crate) struct Partition {
    pub order: Vec<usize>,
    /// Where each run of more than one grain was split, in grains. A run comes before its left
    /// side's runs, and those before its right side's.
    pub cuts: Vec<usize>,
}

impl Partition {
    /// Item `i` lies at `point(i)`. Each aligned run of `grain` items, a power of two, is compact.
    pub fn new<'a>(
        items: impl IntoIterator<Item = usize>,
        grain: usize,
        point: &(impl Fn(usize) -> &'a [f64] + Sync),
    ) -> Self {
        let mut keyed: Vec<_> = items.into_iter().map(|item| (0.0, item)).collect();
        let mut cuts = vec![0; keyed.len().saturating_sub(1) / grain];
        arrange(&mut keyed, &mut cuts, grain, point);
        Self { order: keyed.into_iter().map(|(_, item)| item).collect(), cuts }
    }
}

fn arrange<'a>(
    keyed: &mut [(f64, usize)],
    cuts: &mut [usize],
    grain: usize,
    point: &(impl Fn(usize) -> &'a [f64] + Sync),
) {
    let len = keyed.len();
    if len <= FINEST {
        return;
    }
    let origin = point(keyed[0].1);
    let sample = keyed.iter().step_by(len.div_ceil(SAMPLE)).map(|&(_, item)| point(item));
    let column = most_varied_column(origin, sample);
    keyed.iter_mut().for_each(|(key, item)| *key = point(*item)[column]);
    let (left_len, (left_cuts, right_cuts)) = match cuts.split_first_mut() {
        Some((cut, below)) => {
            *cut = grains_below_mean(keyed, grain);
            (*cut * grain, below.split_at_mut(*cut - 1))
        }
        None => (len.next_power_of_two() / 2, Default::default()),
    };
    keyed.select_nth_unstable_by(left_len, |a, b| a.0.total_cmp(&b.0));
    let (left, right) = keyed.split_at_mut(left_len);
    let mut left = || arrange(left, left_cuts, grain, point);
    let mut right = || arrange(right, right_cuts, grain, point);
    if len >= PARALLEL || len * origin.len() >= 32 * PARALLEL {
        rayon::join(left, right);
    } else {
        left();
        right();
    }
}

/// Unlike the median, the mean parts a long tail from the bulk, whose boxes it would stretch.
fn grains_below_mean(keyed: &[(f64, usize)], grain: usize) -> usize {
    let mean = keyed.iter().map(|(key, _)| key).sum::<f64>() / keyed.len() as f64;
    let below = keyed.iter().filter(|(key, _)| *key < mean).count();
    let grains = keyed.len().div_ceil(grain);
    let fewest = grains.div_ceil(LOPSIDED);
    ((below + grain / 2) / grain).clamp(fewest, grains - fewest)
}

/// Sums are taken from `origin`, one of the rows, so that a large offset does not drown them.
fn most_varied_column<'a>(origin: &[f64], rows: impl ExactSizeIterator<Item = &'a [f64]>) -> usize {
    let count = rows.len() as f64;
    let mut moments = vec![0.0; 2 * origin.len()];
    let (sums, squares) = moments.split_at_mut(origin.len());
    for row in rows {
        for (((sum, square), value), origin) in
            sums.iter_mut().zip(&mut *squares).zip(row).zip(origin)
        {
            *sum += value - origin;
            *square += (value - origin) * (value - origin);
        }
    }
    let spreads = sums.iter().zip(&*squares).map(|(sum, square)| square - sum * sum / count);
    inrush_fault_core::stats::argmax(spreads).unwrap_or(0)
}

/// The lowest and highest value of each column over a run of rows.
pub(crate) fn bounds(points: &Points, rows: std::ops::Range<usize>) -> Vec<[f64; 2]> {
    let mut bounds = vec![[f64::INFINITY, f64::NEG_INFINITY]; points.columns];
    for row in rows {
        for ([low, high], &value) in bounds.iter_mut().zip(points.row(row)) {
            // Unlike `min` and `max`, these need no care for NaN.
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    }
    bounds
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_cut(value: impl Fn(f64) -> f64) -> usize {
        let values: Vec<_> = (0..64 * 64).map(|row| [value(f64::from(row) / 64.0)]).collect();
        Partition::new(0..values.len(), 64, &|row| &values[row][..]).cuts[0]
    }

    #[test]
    fn a_long_tail_is_parted_from_the_bulk() {
        assert_eq!(first_cut(|grain| grain), 32);
        assert_eq!(first_cut(|grain| if grain < 56.0 { grain } else { grain * 1e3 }), 56);
    }

    #[test]
    fn no_tail_makes_a_split_too_lopsided() {
        assert_eq!(first_cut(|grain| (5.0 * grain).exp()), 60);
        assert_eq!(first_cut(|grain| -(5.0 * grain).exp()), 4);
    }
}
