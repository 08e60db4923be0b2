//! Copying a node's rows side by side before they are summed.
//!
//! The rows of a deep node lie far apart. A loop that only copies them keeps many reads from
//! memory in flight, and the loop that sums them then leaves the nearest cache to its histogram.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use inrush_fault_core::memory::prefetch;

use super::gradients::Pair;
use crate::bins::{Binned, WINDOW};

/// The columns of a group, which are summed and searched together.
pub(super) const LANES: usize = WINDOW;

/// The most groups of a band, which are staged together.
pub(super) const GROUPS_PER_BAND: usize = 4;

/// The most rows that are staged at a time.
pub(super) const ROWS_PER_PASS: usize = 1020;

/// A group's room on the stage, in rows. A window may spill into the next row.
const SHELF: usize = ROWS_PER_PASS + 1;

/// A power of two of bytes that holds all shelves, so that a mask can stand in for a bounds check.
const ROOM: usize = (GROUPS_PER_BAND * SHELF * LANES).next_power_of_two();

/// The codes of some rows in one group, and the pair of each row.
pub(super) type Shelf<'a> = (&'a [[u8; LANES]], &'a [Pair]);

/// Neighbouring codes of a row, of which one shuffle picks those of a group.
#[derive(Clone, Copy)]
pub(super) struct Window {
    column: usize,
    picks: [u8; WINDOW],
    /// Where the picks of the first row go.
    place: usize,
}

impl Window {
    /// The windows that cover `groups` of columns, which are in rising order.
    pub fn covering<'c>(groups: impl Iterator<Item = &'c [usize]>) -> Vec<Self> {
        let mut windows: Vec<Self> = Vec::new();
        for (shelf, columns) in groups.enumerate() {
            let mut lane = 0;
            while let Some(&column) = columns.get(lane) {
                let inside = columns[lane..].iter().take_while(|&&next| next < column + WINDOW);
                let mut window =
                    Self { column, picks: [0; WINDOW], place: shelf * SHELF * LANES + lane };
                for (pick, &next) in window.picks.iter_mut().zip(inside) {
                    *pick = (next - column) as u8;
                    lane += 1;
                }
                windows.push(window);
            }
        }
        windows
    }
}

/// The codes of some rows in each group of a band, and their pairs.
pub(super) struct Stage {
    codes: Box<[u8; ROOM + WINDOW]>,
    pairs: Vec<Pair>,
}

impl Stage {
    /// Lends this thread's stage to `work`, which must not wait for other threads.
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local! {
            static STAGE: RefCell<Stage> = RefCell::new(Stage {
                codes: Box::new([0; ROOM + WINDOW]),
                pairs: Vec::new(),
            });
        }
        STAGE.with_borrow_mut(work)
    }

    pub fn load(&mut self, binned: &Binned, windows: &[Window], pairs: &[Pair], rows: &[u32]) {
        self.pairs.resize(rows.len(), 0);
        let out = (&mut *self.codes, &mut self.pairs[..]);
        macro_rules! unrolled {
            ($($count:literal)*) => {
                match windows.len() {
                    $($count => dispatch!(Level::new(), simd => {
                        let windows: [Window; $count] = std::array::from_fn(|i| windows[i]);
                        copy(simd, binned, &windows, pairs, rows, out)
                    }),)*
                    _ => dispatch!(Level::new(), simd => copy(simd, binned, windows, pairs, rows, out)),
                }
            };
        }
        unrolled!(1 2 3 4);
    }

    /// The rows in the band's group number `shelf`.
    pub fn rows(&self, shelf: usize) -> Shelf<'_> {
        (&self.codes.as_chunks().0[shelf * SHELF..][..self.pairs.len()], &self.pairs)
    }
}

#[inline(always)]
fn copy<S: Simd>(
    simd: S,
    binned: &Binned,
    windows: &[Window],
    pairs: &[Pair],
    rows: &[u32],
    (out_codes, out_pairs): (&mut [u8; ROOM + WINDOW], &mut [Pair]),
) {
    let (codes, stride) = (&binned.by_row[..], binned.planes.len());
    for (slot, (&row, pair)) in rows.iter().zip(out_pairs).enumerate() {
        *pair = pairs[row as usize];
        let codes = &codes[row as usize * stride..][..stride + WINDOW];
        for window in windows {
            let picked = u8x16::from_slice(simd, &codes[window.column..][..WINDOW])
                .swizzle_dyn(window.picks);
            picked.store_slice(&mut out_codes[(window.place + slot * LANES) % ROOM..][..WINDOW]);
        }
    }
}

/// One cache line for each row of the next pass, which memory can deliver while this pass is summed.
#[derive(Clone, Copy)]
pub(super) struct Upcoming<'a> {
    rows: &'a [u32],
    first: *const u8,
    stride: usize,
}

impl<'a> Upcoming<'a> {
    /// What each group of the band of `columns` asks for. Spread thus, requests never queue.
    pub fn shares(
        binned: &Binned,
        columns: &[usize],
        pairs: &[Pair],
        rows: &'a [u32],
    ) -> [Self; GROUPS_PER_BAND] {
        let codes = |at: usize| Self {
            rows,
            first: &raw const binned.by_row[columns[at]],
            stride: binned.planes.len(),
        };
        let pairs = Self { rows, first: pairs.as_ptr().cast(), stride: size_of::<Pair>() };
        [codes(0), codes(columns.len() - 1), pairs, codes(columns.len() / 2)]
    }

    #[inline(always)]
    pub fn request(self, slot: usize) {
        if let Some(&row) = self.rows.get(slot) {
            prefetch(self.first.wrapping_add(row as usize * self.stride));
        }
    }
}
