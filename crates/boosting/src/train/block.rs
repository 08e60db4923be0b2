//! The histogram of one group of columns, and the loops that add rows to it.

use super::gradients::Pair;
use super::stage::{LANES, Shelf, Upcoming};

const CODES: usize = 256;

/// One bin of every column of a group.
pub(super) type Line = [Pair; LANES];

/// It is searched and kept as lines. Many rows are first summed *by lane*, with each column's bins
/// side by side, which touches no unused lane and so leaves room in the nearest cache.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Block([Pair; CODES * LANES]);

/// Calls `$kernel` with `$width` as its first constant, so that the loop over lanes is unrolled.
macro_rules! unrolled {
    ($width:expr, $kernel:ident $arguments:tt, $($known:literal)*) => {
        match $width {
            $($known => $kernel::<$known> $arguments,)*
            _ => unreachable!("a group has from 1 to {LANES} columns"),
        }
    };
}

impl Block {
    pub const EMPTY: Self = Self([0; CODES * LANES]);

    pub fn lines(&self) -> &[Line] {
        self.0.as_chunks().0
    }

    pub fn lines_mut(&mut self) -> &mut [Line] {
        self.0.as_chunks_mut().0
    }

    pub fn clear_lanes(&mut self, width: usize) {
        self.0[..width * CODES].fill(0);
    }

    /// Turns `width` lanes into so many `lines`.
    pub fn turn(&mut self, width: usize, lines: usize) {
        let mut lanes = Self::EMPTY;
        lanes.0[..width * CODES].copy_from_slice(&self.0[..width * CODES]);
        for (code, line) in self.lines_mut()[..lines].iter_mut().enumerate() {
            *line = std::array::from_fn(|lane| lanes.0[lane * CODES + code]);
        }
    }

    pub fn add_to_lines(&mut self, width: usize, rows: Shelf<'_>) {
        unrolled!(width, add_to_lines(self, rows), 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }

    pub fn add_to_lanes(&mut self, width: usize, rows: Shelf<'_>, next: Upcoming<'_>) {
        unrolled!(width, add_to_lanes(self, rows, next), 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }

    /// Adds the listed `rows` by lane, straight from the `planes` of their codes.
    pub fn add_listed(&mut self, planes: &[&[u8]], pairs: &[Pair], rows: &[u32]) {
        unrolled!(planes.len(), add_listed(self, planes, pairs, rows), 1 2 3 4);
    }

    /// Adds neighbouring rows by lane, straight from the `planes` of their codes.
    pub fn add_planes(&mut self, planes: &[&[u8]], pairs: &[Pair]) {
        let half = planes.len().div_ceil(planes.len().div_ceil(LANES / 2));
        for (planes, lanes) in planes.chunks(half).zip(self.0.chunks_mut(half * CODES)) {
            unrolled!(planes.len(), add_planes(lanes, planes, pairs), 1 2 3 4 5 6 7 8);
        }
    }
}

#[inline(never)]
fn add_to_lines<const WIDTH: usize>(block: &mut Block, (codes, pairs): Shelf<'_>) {
    for (codes, &pair) in codes.iter().zip(pairs) {
        for (lane, &code) in codes[..WIDTH].iter().enumerate() {
            add(&mut block.lines_mut()[usize::from(code)][lane], pair);
        }
    }
}

#[inline(never)]
fn add_to_lanes<const WIDTH: usize>(
    block: &mut Block,
    (codes, pairs): Shelf<'_>,
    next: Upcoming<'_>,
) {
    for (slot, (codes, &pair)) in codes.iter().zip(pairs).enumerate() {
        next.request(slot);
        // Memory is the bottleneck, so the codes are read in one piece and taken apart in registers.
        let codes = u128::from_le_bytes(*codes);
        for lane in 0..WIDTH {
            add(&mut block.0[lane * CODES + usize::from((codes >> (8 * lane)) as u8)], pair);
        }
    }
}

#[inline(never)]
fn add_listed<const WIDTH: usize>(
    block: &mut Block,
    planes: &[&[u8]],
    pairs: &[Pair],
    rows: &[u32],
) {
    // With equal lengths, one bounds check serves them all.
    let planes: [_; WIDTH] = std::array::from_fn(|lane| &planes[lane][..pairs.len()]);
    for &row in rows {
        let pair = pairs[row as usize];
        for (lane, codes) in planes.iter().enumerate() {
            add(&mut block.0[lane * CODES + usize::from(codes[row as usize])], pair);
        }
    }
}

#[inline(never)]
fn add_planes<const WIDTH: usize>(lanes: &mut [Pair], planes: &[&[u8]], pairs: &[Pair]) {
    let (lanes, (fours, rest)) = (&mut lanes[..WIDTH * CODES], pairs.as_chunks::<4>());
    let words: [_; WIDTH] = std::array::from_fn(|lane| &planes[lane].as_chunks().0[..fours.len()]);
    for (index, &four) in fours.iter().enumerate() {
        for (lane, words) in words.iter().enumerate() {
            let codes = u32::from_le_bytes(words[index]);
            for (row, pair) in four.into_iter().enumerate() {
                add(&mut lanes[lane * CODES + usize::from((codes >> (8 * row)) as u8)], pair);
            }
        }
    }
    for (bins, codes) in lanes.chunks_mut(CODES).zip(planes) {
        for (&code, &pair) in codes[4 * fours.len()..].iter().zip(rest) {
            add(&mut bins[usize::from(code)], pair);
        }
    }
}

#[inline(always)]
fn add(sum: &mut Pair, pair: Pair) {
    *sum = sum.wrapping_add(pair);
}
