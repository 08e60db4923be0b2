//! The search of a small index, where a tree costs more than it saves.
//!
//! Each lane of a vector is a query. Every point is measured, and ranked by a key that holds the
//! leading bits of its distance above its number, so that ranking takes no branch.

use fearless_simd::{Level, dispatch, f64x8, prelude::*, u32x8, u32x16};

use crate::distance::{Found, Points, squared_distances};
use crate::index::Engine;

const LANES: usize = 8;
/// The bits of a key that number the point.
const POINT: u32 = 0xff;
/// Beyond this many cells, the tree's 16-bit filter is quicker.
const MAX_CELLS: usize = 4096;

pub(crate) struct SmallScan {
    pub points: Points,
    /// The row number of each point.
    pub rows: Vec<usize>,
}

impl SmallScan {
    pub fn suits(rows: usize, columns: usize) -> bool {
        rows <= POINT as usize + 1 && rows * columns <= MAX_CELLS
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, queries: &[&[f64]], k: usize) -> Vec<Found> {
        let (zero, last) = (f64x8::splat(simd, 0.0), u32x8::splat(simd, u32::MAX));
        let (mut columns, mut squared) =
            (vec![zero; self.points.columns], vec![zero; self.rows.len()]);
        let mut keys = vec![last; self.rows.len().next_multiple_of(4)];
        let mut least = vec![last; k + 1];
        let (mut all, mut found) = (Vec::with_capacity(queries.len() * k), Vec::new());
        for queries in queries.chunks(LANES) {
            for (lane, query) in queries.iter().enumerate() {
                columns.iter_mut().zip(*query).for_each(|(column, &value)| column[lane] = value);
            }
            for (point, (squared, key)) in squared.iter_mut().zip(&mut keys).enumerate() {
                *squared = squared_distances(simd, &columns, self.points.row(point));
                let (first, second) = squared.bitcast::<u32x16<S>>().split();
                let leading = match cfg!(target_endian = "little") {
                    true => first.unzip_high(second),
                    false => first.unzip_low(second),
                };
                *key = leading & !POINT | point as u32;
            }
            least.fill(last);
            keep_least(&keys, &mut least);
            for lane in 0..queries.len() {
                let measured = |key: &u32x8<S>| {
                    let point = (key[lane] & POINT) as usize;
                    Found { squared: squared[point][lane], row: self.rows[point] }
                };
                // Keys cannot order points whose leading bits agree, so all of those are taken.
                let cut = least[k - 1][lane] | POINT;
                if least[k][lane] > cut {
                    found.extend(least[..k].iter().map(measured));
                } else {
                    found.extend(keys.iter().filter(|key| key[lane] <= cut).map(measured));
                }
                Found::keep_nearest(&mut found, k);
                all.append(&mut found);
            }
        }
        all
    }
}

impl Engine for SmallScan {
    fn nearest(&self, queries: &[&[f64]], k: usize) -> Vec<Found> {
        dispatch!(Level::new(), simd => self.search(simd, queries, k))
    }
}

/// Sinks `keys`, four at a time, through the ascending list of each lane.
#[inline(always)]
fn keep_least<S: Simd>(keys: &[u32x8<S>], least: &mut [u32x8<S>]) {
    for &(mut sinking) in keys.as_chunks::<4>().0 {
        for place in &mut *least {
            for key in &mut sinking {
                (*place, *key) = (place.min(*key), place.max(*key));
            }
        }
    }
}
