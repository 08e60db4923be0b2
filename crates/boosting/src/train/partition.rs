//! Dividing a node's rows between its children.

use fearless_simd::{Level, dispatch, i32x8, prelude::*, u32x8};
use rayon::prelude::*;

use crate::router::Test;

const ROWS_PER_TASK: usize = 32_768;

/// The rows whose codes are gathered before any is placed, so that no store waits for memory.
const BATCH: usize = 512;

/// The rows of a node in rising order, and as much room to work in.
pub(super) struct Rows<'a> {
    pub ids: &'a mut [u32],
    pub spare: &'a mut [u32],
}

impl Rows<'_> {
    /// The rows that go left and those that go right. `codes` are those of the tested column.
    pub fn divide(self, test: Test, codes: &[u8]) -> [Self; 2] {
        let Self { ids, spare } = self;
        let sift_task = |(ids, spare): (&mut [u32], &mut [u32])| dispatch!(Level::new(), simd => sift(simd, ids, spare, test, codes));
        let tasks = (ids.len() / ROWS_PER_TASK).clamp(1, rayon::current_num_threads());
        let [lefts, rights] = if tasks == 1 {
            sift_task((ids, spare))
        } else {
            let size = ids.len().div_ceil(tasks);
            let tasks = ids.par_chunks_mut(size).zip(spare.par_chunks_mut(size));
            let counts: Vec<_> = tasks.map(sift_task).collect();
            let close_up = |rows: &mut [u32], side: usize| {
                (1..counts.len()).fold(counts[0][side], |end, task| {
                    rows.copy_within(task * size..task * size + counts[task][side], end);
                    end + counts[task][side]
                })
            };
            rayon::join(|| close_up(ids, 0), || close_up(spare, 1)).into()
        };
        let ((left, right_room), (right, left_room)) =
            (ids.split_at_mut(lefts), spare.split_at_mut(rights));
        [Self { ids: left, spare: left_room }, Self { ids: right, spare: right_room }]
    }
}

/// Moves the rows that go left to the front of `ids` and the others to the front of `spare`, and
/// counts both. Writing to both sides costs less than a branch that cannot be predicted.
#[inline(always)]
fn sift<S: Simd>(
    simd: S,
    ids: &mut [u32],
    spare: &mut [u32],
    test: Test,
    codes: &[u8],
) -> [usize; 2] {
    let (whole, mut lefts, mut rights) = (ids.len() / 8 * 8, 0, 0);
    let mut gathered = [[0; 8]; BATCH / 8];
    for start in (0..whole).step_by(BATCH) {
        let eights = ids[start..whole.min(start + BATCH)].as_chunks::<8>().0;
        for (gathered, rows) in gathered.iter_mut().zip(eights) {
            for (code, &row) in gathered.iter_mut().zip(rows) {
                *code = codes[row as usize].into();
            }
        }
        for &gathered in &gathered[..eights.len()] {
            let rows = u32x8::from_slice(simd, &ids[lefts + rights..][..8]);
            let left = test.which_go_left(i32x8::simd_from(simd, gathered));
            rows.compress(left).store_slice(&mut ids[lefts..][..8]);
            rows.compress(!left).store_slice(&mut spare[rights..][..8]);
            let count = left.to_bitmask().count_ones() as usize;
            (lefts, rights) = (lefts + count, rights + 8 - count);
        }
    }
    for at in whole..ids.len() {
        let (row, left) = (ids[at], test.goes_left(codes[ids[at] as usize]));
        (ids[lefts], spare[rights]) = (row, row);
        (lefts, rights) = (lefts + usize::from(left), rights + usize::from(!left));
    }
    [lefts, rights]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Split;
    use crate::bins::Plane;

    #[test]
    fn rows_keep_their_order_on_each_side_on_any_number_of_threads() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let codes: Vec<u8> = (0..300_000_u64).map(|row| (row * row % 251) as u8).collect();
        for (count, missing_left) in [(1, true), (8, false), (1029, true), (100_003, false)] {
            let split = Split { column: 0, threshold: 140.0, missing_left, gain: 0.0 };
            let test = Test::new(&split, &[Plane::new(0, (1..255).map(f64::from))]);
            let mut ids: Vec<u32> = (0..count).map(|row| 2 * row).collect();
            let expected: (Vec<u32>, Vec<u32>) =
                ids.iter().partition(|&&row| test.goes_left(codes[row as usize]));
            let rows = Rows { spare: &mut vec![0; ids.len()], ids: &mut ids };
            let [left, right] = pool.install(|| rows.divide(test, &codes));
            assert_eq!((left.ids.to_vec(), right.ids.to_vec()), expected);
            assert_eq!([left.spare.len(), right.spare.len()], [left.ids.len(), right.ids.len()]);
        }
    }
}
