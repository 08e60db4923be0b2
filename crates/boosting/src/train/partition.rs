//! The rows of a node as bits, and their division between its children.
//!
//! One comparison of neighbouring codes divides a whole word of rows. Only the rows that are summed
//! are ever listed, and those of the larger child are not.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::gradients::{Fixed, Pair};
use super::stage::ROWS_PER_PASS;
use crate::router::Test;

const BITS: usize = u64::BITS as usize;

/// Bit `n` stands for row `first + n`. At least one is set.
#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    bits: u64,
    first: usize,
}

/// The rows of a node, in rising order.
pub(super) struct Rows {
    pub words: Vec<Word>,
    pub count: usize,
}

impl Rows {
    /// The rows that take part in a tree.
    pub fn of_root(Fixed { pairs, all_rows, .. }: Fixed<'_>) -> Self {
        let word = |(first, pairs): (usize, &[Pair])| {
            let bits = match all_rows {
                true => u64::MAX >> (BITS - pairs.len()),
                false => pairs.iter().rfold(0, |bits, &pair| bits << 1 | u64::from(pair != 0)),
            };
            Word { bits, first }
        };
        let mut words: Vec<_> = (0..).step_by(BITS).zip(pairs.chunks(BITS)).map(word).collect();
        words.retain(|word| word.bits != 0);
        Self { count: words.iter().map(|word| word.bits.count_ones() as usize).sum(), words }
    }

    /// The rows that go left and those that go right. `codes` are those of the tested column,
    /// padded to whole words.
    pub fn divide(self, test: Test, codes: &[u8]) -> [Self; 2] {
        dispatch!(Level::new(), simd => self.sift(simd, test, codes))
    }

    /// Writing each word to both sides costs less than a branch that cannot be predicted.
    #[inline(always)]
    fn sift<S: Simd>(self, simd: S, test: Test, codes: &[u8]) -> [Self; 2] {
        let (mut right, mut left) = (vec![Word::default(); self.words.len()], self.words);
        let (codes, mut lefts, mut rights, mut count) = (codes.as_chunks().0, 0, 0, 0);
        for at in 0..left.len() {
            let Word { bits, first } = left[at];
            let codes = u8x64::load_array_ref(simd, &codes[first / BITS]);
            let going = bits & test.which_go_left(codes);
            (left[lefts], right[rights]) =
                (Word { bits: going, first }, Word { bits: bits ^ going, first });
            lefts += usize::from(going != 0);
            rights += usize::from(going != bits);
            count += going.count_ones() as usize;
        }
        [Self::new(left, lefts, count), Self::new(right, rights, self.count - count)]
    }

    /// Gives back spare room, which would add up over the many leaves of a tree grown best first.
    fn new(mut words: Vec<Word>, used: usize, count: usize) -> Self {
        words.truncate(used);
        words.shrink_to(2 * used + BITS);
        Self { words, count }
    }
}

/// From the first row of `words` to the last.
pub(super) fn span(words: &[Word]) -> Range<usize> {
    let (Some(low), Some(high)) = (words.first(), words.last()) else { return 0..0 };
    low.first + low.bits.trailing_zeros() as usize..high.first + high.bits.ilog2() as usize + 1
}

/// Room for the numbers of as many rows as are summed at a time.
pub(super) struct List([u32; ROWS_PER_PASS + BITS]);

impl List {
    pub const EMPTY: Self = Self([0; _]);

    /// Takes as many of `words` as fit, and returns their rows.
    pub fn take(&mut self, words: &mut &[Word]) -> &[u32] {
        let (mut count, mut rest) = (0, *words);
        dispatch!(Level::new(), _ => {
            while let [word, others @ ..] = rest {
                let total = count + word.bits.count_ones() as usize;
                if total > ROWS_PER_PASS {
                    break;
                }
                word.list(&mut self.0[count..][..BITS]);
                (count, rest) = (total, others);
            }
        });
        *words = rest;
        &self.0[..count]
    }
}

impl Word {
    /// Writes its rows to the start of `out`. Rounding up to fours leaves fewer branches to
    /// mispredict.
    #[inline(always)]
    fn list(mut self, out: &mut [u32]) {
        for four in out.as_chunks_mut::<4>().0 {
            for row in four {
                *row = self.first as u32 + self.bits.trailing_zeros();
                self.bits &= self.bits.wrapping_sub(1);
            }
            if self.bits == 0 {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Split;
    use crate::bins::Plane;

    fn assert_holds(rows: &Rows, expected: &[u32]) {
        let (mut words, mut list, mut listed) = (&rows.words[..], List::EMPTY, Vec::new());
        while !words.is_empty() {
            listed.extend_from_slice(list.take(&mut words));
        }
        assert_eq!((&listed[..], rows.count), (expected, expected.len()));
        let end = expected.last().map_or(0, |&last| last as usize + 1);
        assert_eq!(span(&rows.words), expected.first().map_or(0, |&first| first as usize)..end);
    }

    #[test]
    fn rows_keep_their_order_on_each_side_at_any_density() {
        let codes: Vec<u8> = (0..300_000_u64).map(|row| (row * row % 251) as u8).collect();
        let sizes = [(1, 1), (8, 2), (64, 1), (1029, 1), (100_003, 2), (100_003, 150)];
        for ((count, step), missing_left) in sizes.into_iter().zip([true, false].repeat(3)) {
            let split = Split { column: 0, threshold: 140.0, missing_left, gain: 0.0 };
            let test = Test::new(&split, &[Plane::new(0, (1..255).map(f64::from))]);
            let pairs: Vec<_> = (0..count).map(|row| i64::from(row % step == 0)).collect();
            let fixed = Fixed { pairs: &pairs, sum: 0, all_rows: step == 1, scales: [1.0; 2] };
            let all: Vec<u32> = (0..count).filter(|row| row % step == 0).collect();
            let (lefts, rights): (Vec<_>, Vec<_>) =
                all.iter().partition(|&&row| test.goes_left(codes[row as usize]));
            assert_holds(&Rows::of_root(fixed), &all);
            for level in [Level::new(), Level::baseline()] {
                let [left, right] =
                    dispatch!(level, simd => Rows::of_root(fixed).sift(simd, test, &codes));
                assert_holds(&left, &lefts);
                assert_holds(&right, &rights);
            }
        }
    }
}
