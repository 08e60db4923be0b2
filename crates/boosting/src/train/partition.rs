//! The rows of a node as bits, and their division between its children.
//!
//! One comparison of neighbouring codes divides a whole word of rows. Only the rows that are summed
//! are ever listed, and those of the larger child are not.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64, u32x8};
use inrush_fault_core::memory::prefetch;

use super::gradients::{Fixed, Pair};
use super::stage::ROWS_PER_PASS;
use crate::router::Test;

const BITS: usize = u64::BITS as usize;

/// The codes of a deep node lie far apart, so they are requested this many words early.
const AHEAD: usize = 48;

/// Bit `n` stands for row `first + n`. At least one is set.
#[derive(Clone, Copy)]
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
        let (mut left, codes) = (self.words, codes.as_chunks::<BITS>().0);
        // Those that go left wait in `right`, so that no store below waits for a read from memory.
        let mut right = left.clone();
        for (at, word) in right.iter_mut().enumerate() {
            if let Some(later) = left.get(at + AHEAD) {
                prefetch(codes.as_ptr().wrapping_add(later.first / BITS));
            }
            word.bits &= test.which_go_left(u8x64::load_array_ref(simd, &codes[word.first / BITS]));
        }
        let (mut lefts, mut rights, mut count) = (0, 0, 0);
        for at in 0..left.len() {
            let (Word { bits, first }, going) = (left[at], right[at].bits);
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
        // Where a fifth of the words are absent, the others seldom hold more than two rows.
        let sparse = 4 * span(rest).len() > 5 * BITS * rest.len();
        dispatch!(Level::new(), simd => {
            while let [word, others @ ..] = rest {
                let total = count + word.bits.count_ones() as usize;
                if total > ROWS_PER_PASS {
                    break;
                }
                let out = &mut self.0[count..][..BITS];
                if sparse { word.list_few(out) } else { word.list(simd, out) }
                (count, rest) = (total, others);
            }
        });
        *words = rest;
        &self.0[..count]
    }
}

impl Word {
    /// Writes its rows to the start of `out`. Going in twos leaves fewer branches to mispredict.
    #[inline(always)]
    fn list_few(mut self, out: &mut [u32]) {
        for two in out.as_chunks_mut::<2>().0 {
            for row in two {
                *row = self.first as u32 + self.bits.trailing_zeros();
                self.bits &= self.bits.wrapping_sub(1);
            }
            if self.bits == 0 {
                break;
            }
        }
    }

    /// The same, a byte's worth at a time and without a branch.
    #[inline(always)]
    fn list<S: Simd>(self, simd: S, out: &mut [u32]) {
        let (mut count, mut first) = (0, u32x8::splat(simd, self.first as u32));
        for byte in self.bits.to_le_bytes() {
            let places = u32x8::load_array_ref(simd, &SET_BITS[usize::from(byte)]);
            (first + places).store_slice(&mut out[count..][..8]);
            count += byte.count_ones() as usize;
            first += 8;
        }
    }
}

/// The places of the set bits of each byte, and then padding.
static SET_BITS: [[u32; 8]; 256] = {
    let (mut table, mut cell) = ([[0; 8]; 256], 0);
    while cell < 256 * 8 {
        let (byte, place) = (cell / 8, cell % 8);
        table[byte][(byte % (1_usize << place)).count_ones() as usize] = place as u32;
        cell += 1;
    }
    table
};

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
