use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use fearless_simd::{Level, dispatch};
use inrush_fault_core::memory;

use crate::distance::Found;

/// The neighbours of all queries, which threads fill in any order.
///
/// The cells are atomic only so that they can be shared: dealing out a slice for each query is
/// work for one thread, and slow beside the search of narrow rows.
pub(crate) struct Answers {
    k: usize,
    rows: Vec<AtomicUsize>,
    distances: Vec<AtomicU64>,
}

impl Answers {
    pub fn new(queries: usize, k: usize) -> Self {
        let rows = memory::zeros(queries * k).into_iter().map(AtomicUsize::new).collect();
        let distances = memory::zeros(queries * k).into_iter().map(AtomicU64::new).collect();
        Self { k, rows, distances }
    }

    /// Stores `k` of `found` for each of the numbered `queries` in turn.
    pub fn store(&self, queries: &[usize], found: &[Found]) {
        let mut distances: Vec<_> = found.iter().map(|found| found.squared).collect();
        dispatch!(Level::new(), _ => distances.iter_mut().for_each(|value| *value = value.sqrt()));
        let lists = found.chunks(self.k).zip(distances.chunks(self.k));
        for (query, (found, distances)) in queries.iter().zip(lists) {
            for (cell, found) in self.rows[query * self.k..].iter().zip(found) {
                cell.store(found.row, Relaxed);
            }
            for (cell, distance) in self.distances[query * self.k..].iter().zip(distances) {
                cell.store(distance.to_bits(), Relaxed);
            }
        }
    }

    /// The rows and their distances, in the same memory.
    pub fn into_values(self) -> (Vec<usize>, Vec<f64>) {
        let distances = self.distances.into_iter().map(|cell| f64::from_bits(cell.into_inner()));
        (self.rows.into_iter().map(AtomicUsize::into_inner).collect(), distances.collect())
    }
}
