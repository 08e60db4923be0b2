//! Orders rows so that each aligned run of a power of two is compact in space.

use crate::distance::Points;

/// Runs of this many rows are left in any order.
const FINEST: usize = 32;
/// The rows that are looked at to choose a column.
const SAMPLE: usize = 32;
/// Shorter runs are not worth another thread, unless their rows are long.
const PARALLEL: usize = 2048;

/// How many of `len` items, at least two, go to the left of a split.
pub(crate) fn left_len(len: usize) -> usize {
    len.next_power_of_two() / 2
}

/// `items` in spatial order, where item `i` lies at `point(i)`.
pub(crate) fn spatial_order<'a>(
    items: impl IntoIterator<Item = usize>,
    point: &(impl Fn(usize) -> &'a [f64] + Sync),
) -> Vec<usize> {
    let mut keyed: Vec<_> = items.into_iter().map(|item| (0.0, item)).collect();
    arrange(&mut keyed, point);
    keyed.into_iter().map(|(_, item)| item).collect()
}

fn arrange<'a>(keyed: &mut [(f64, usize)], point: &(impl Fn(usize) -> &'a [f64] + Sync)) {
    let len = keyed.len();
    if len <= FINEST {
        return;
    }
    let origin = point(keyed[0].1);
    let sample = keyed.iter().step_by(len.div_ceil(SAMPLE)).map(|&(_, item)| point(item));
    let column = most_varied_column(origin, sample);
    keyed.iter_mut().for_each(|(key, item)| *key = point(*item)[column]);
    keyed.select_nth_unstable_by(left_len(len), |a, b| a.0.total_cmp(&b.0));
    let (left, right) = keyed.split_at_mut(left_len(len));
    if len >= PARALLEL || len * origin.len() >= 32 * PARALLEL {
        rayon::join(|| arrange(left, point), || arrange(right, point));
    } else {
        arrange(left, point);
        arrange(right, point);
    }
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
