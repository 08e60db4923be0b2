//! Keeps a few blank or junk headers from stretching a survey's grid.

use std::ops::RangeInclusive;

use crate::placement::sample;

/// Removes the line numbers that cannot belong with the rest.
pub fn remove(numbers: &mut Vec<[i32; 2]>) {
    const FEWEST: usize = 20;
    if numbers.len() < FEWEST {
        return;
    }
    // Line 0 of a real grid has more bins than its corner.
    let blank = [0, 0];
    let is_corner = || numbers.iter().any(|&pair| pair != blank && pair.contains(&0));
    let blanks = numbers.iter().filter(|&&pair| pair == blank).count();
    if (1..=numbers.len() / 4).contains(&blanks) && !is_corner() {
        numbers.retain(|&pair| pair != blank);
    }
    for k in 0..2 {
        // The bulk of a sample is narrower than that of them all, so what it admits is no stray.
        let narrow = around_bulk(sample(numbers.len()).map(|at| numbers[at][k]), 10);
        if !numbers.iter().all(|pair| narrow.contains(&pair[k].into())) {
            let wide = around_bulk(numbers.iter().map(|pair| pair[k]), 100);
            numbers.retain(|pair| wide.contains(&pair[k].into()));
        }
    }
}

/// The numbers within ten times the span of `values`, less one in `parts` at either end.
fn around_bulk(values: impl Iterator<Item = i32>, parts: usize) -> RangeInclusive<i64> {
    let mut values: Vec<_> = values.map(i64::from).collect();
    let few = values.len().div_ceil(parts);
    let [low, high] = [few, values.len() - 1 - few].map(|rank| *values.select_nth_unstable(rank).1);
    let reach = 10 * (high - low + 1);
    low - reach..=high + reach
}
