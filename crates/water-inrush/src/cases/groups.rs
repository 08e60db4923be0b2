//! Which cases must stay on one side of a split. A set is known by its first case.

use std::collections::HashMap;
use std::hash::Hash;

use ndarray::ArrayView2;

/// For each row, the first with the same values.
pub(crate) fn twins(values: ArrayView2<'_, f64>) -> Vec<usize> {
    // Adding zero turns -0 into 0.
    let bits = |value: &f64| if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() };
    let (all, width) = (Vec::from_iter(values.iter().map(bits)), values.ncols());
    firsts((0..values.nrows()).map(|row| &all[row * width..][..width]))
}

/// The smallest sets that part neither twins nor cases with equal keys.
pub(super) fn join(twins: &[usize], keys: &[String]) -> Vec<usize> {
    let mut parents = firsts(keys.iter());
    for (case, &twin) in twins.iter().enumerate() {
        let (a, b) = (root(&mut parents, case), root(&mut parents, twin));
        parents[a.max(b)] = a.min(b);
    }
    (0..keys.len()).map(|case| root(&mut parents, case)).collect()
}

fn firsts<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K>) -> Vec<usize> {
    let mut seen = HashMap::with_capacity(keys.len());
    keys.enumerate().map(|(place, key)| *seen.entry(key).or_insert(place)).collect()
}

fn root(parents: &mut [usize], mut case: usize) -> usize {
    while parents[case] != case {
        parents[case] = parents[parents[case]];
        case = parents[case];
    }
    case
}
