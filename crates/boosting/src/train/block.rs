//! The histogram of one group of columns, and the loops that add rows to it.

use std::array::from_fn;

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

/// The codes that half a byte holds.
pub(super) const HALF_CODES: usize = 16;

/// The columns of a group that is summed by lane.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub columns: usize,
    /// Two columns of few bins share a lane, with half of its code each. That halves the additions.
    pub shared: bool,
}

/// Calls `$kernel` with `$width` as its first constant, so that the loop over lanes is unrolled.
macro_rules! unrolled {
    ($width:expr, $kernel:ident $more:tt $arguments:tt, $($known:literal)*) => {
        match $width {
            $($known => unrolled!(@call $kernel $known $more $arguments),)*
            _ => unreachable!("a group has from 1 to {LANES} columns"),
        }
    };
    (@call $kernel:ident $known:literal [$($more:literal)?] $arguments:tt) => {
        $kernel::<$known, $($more)?> $arguments
    };
}

impl Lanes {
    fn width(self) -> usize {
        if self.shared { self.columns.div_ceil(2) } else { self.columns }
    }
}

impl Block {
    pub const EMPTY: Self = Self([0; CODES * LANES]);

    pub fn lines(&self) -> &[Line] {
        self.0.as_chunks().0
    }

    pub fn lines_mut(&mut self) -> &mut [Line] {
        self.0.as_chunks_mut().0
    }

    pub fn clear_lanes(&mut self, lanes: Lanes) {
        self.0[..lanes.width() * CODES].fill(0);
    }

    /// Turns `lanes` into so many `lines`.
    pub fn turn(&mut self, lanes: Lanes, lines: usize) {
        if lanes.shared {
            return self.turn_shared(lanes, lines);
        }
        let (mut old, used) = (Self::EMPTY, lanes.columns * CODES);
        old.0[..used].copy_from_slice(&self.0[..used]);
        for (code, line) in self.lines_mut()[..lines].iter_mut().enumerate() {
            *line = from_fn(|lane| old.0[lane * CODES + code]);
        }
    }

    /// A column's bin is the sum over the bins of the column that shares its lane.
    fn turn_shared(&mut self, lanes: Lanes, lines: usize) {
        let mut turned = [[0; LANES]; HALF_CODES];
        for (lane, bins) in self.0.chunks(CODES).take(lanes.width()).enumerate() {
            for (high, bins) in bins.chunks(HALF_CODES).take(lines).enumerate() {
                for (low, &pair) in bins[..lines].iter().enumerate() {
                    add(&mut turned[low][2 * lane], pair);
                    add(&mut turned[high][2 * lane + 1], pair);
                }
            }
        }
        turned.iter_mut().for_each(|line| line[lanes.columns..].fill(0));
        self.lines_mut()[..HALF_CODES].copy_from_slice(&turned);
    }

    pub fn add_to_lines(&mut self, width: usize, rows: Shelf<'_>) {
        unrolled!(width, add_to_lines[](self, rows), 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }

    pub fn add_to_lanes(&mut self, lanes: Lanes, rows: Shelf<'_>, next: Upcoming<'_>) {
        let width = lanes.width();
        if lanes.shared {
            unrolled!(width, add_to_lanes[2](self, rows, next), 1 2 3 4 5 6 7 8);
        } else {
            unrolled!(width, add_to_lanes[1](self, rows, next), 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
        }
    }

    /// Adds the listed `rows` by lane, straight from the `planes` of their codes.
    pub fn add_listed(&mut self, planes: &[&[u8]], pairs: &[Pair], rows: &[u32]) {
        unrolled!(planes.len(), add_listed[](self, planes, pairs, rows), 1 2 3 4);
    }

    /// Adds neighbouring rows by lane, straight from the `planes` of their codes.
    pub fn add_planes(&mut self, lanes: Lanes, planes: &[&[u8]], pairs: &[Pair]) {
        if lanes.shared {
            return unrolled!(lanes.width(), add_planes[2](&mut self.0, planes, pairs), 1 2 3 4 5 6 7 8);
        }
        let half = planes.len().div_ceil(planes.len().div_ceil(LANES / 2));
        for (planes, lanes) in planes.chunks(half).zip(self.0.chunks_mut(half * CODES)) {
            unrolled!(planes.len(), add_planes[1](lanes, planes, pairs), 1 2 3 4 5 6 7 8);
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

/// `SHARE` columns share a lane.
#[inline(never)]
fn add_to_lanes<const WIDTH: usize, const SHARE: usize>(
    block: &mut Block,
    (codes, pairs): Shelf<'_>,
    next: Upcoming<'_>,
) {
    for (slot, (codes, &pair)) in codes.iter().zip(pairs).enumerate() {
        next.request(slot);
        // Memory is the bottleneck, so the codes are read in one piece and taken apart in registers.
        let codes = u128::from_le_bytes(*codes);
        let codes = codes | codes >> (4 * (SHARE - 1));
        for lane in 0..WIDTH {
            add(
                &mut block.0[lane * CODES + usize::from((codes >> (8 * SHARE * lane)) as u8)],
                pair,
            );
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
    let planes: [_; WIDTH] = from_fn(|lane| &planes[lane][..pairs.len()]);
    for &row in rows {
        let pair = pairs[row as usize];
        for (lane, codes) in planes.iter().enumerate() {
            add(&mut block.0[lane * CODES + usize::from(codes[row as usize])], pair);
        }
    }
}

/// `SHARE` columns share a lane. An odd one out shares with itself.
#[inline(never)]
fn add_planes<const WIDTH: usize, const SHARE: usize>(
    lanes: &mut [Pair],
    planes: &[&[u8]],
    pairs: &[Pair],
) {
    let (lanes, (fours, rest)) = (&mut lanes[..WIDTH * CODES], pairs.as_chunks::<4>());
    let plane = |lane: usize, half: usize| planes[(lane * SHARE + half).min(planes.len() - 1)];
    let words: [[_; SHARE]; WIDTH] =
        from_fn(|lane| from_fn(|half| &plane(lane, half).as_chunks().0[..fours.len()]));
    for (index, &four) in fours.iter().enumerate() {
        for (lane, words) in words.iter().enumerate() {
            let codes =
                words.iter().rfold(0, |codes, words| codes << 4 | u32::from_le_bytes(words[index]));
            for (row, pair) in four.into_iter().enumerate() {
                add(&mut lanes[lane * CODES + usize::from((codes >> (8 * row)) as u8)], pair);
            }
        }
    }
    for (lane, bins) in lanes.chunks_mut(CODES).enumerate() {
        for (row, &pair) in (4 * fours.len()..).zip(rest) {
            let code = (0..SHARE).rfold(0, |code, half| code << 4 | plane(lane, half)[row]);
            add(&mut bins[usize::from(code)], pair);
        }
    }
}

#[inline(always)]
fn add(sum: &mut Pair, pair: Pair) {
    *sum = sum.wrapping_add(pair);
}
