//! Sums of gradients by column and bin.

use std::cell::RefCell;
use std::sync::Mutex;

use rayon::prelude::*;

use super::block::{Block, HALF_CODES, Lanes};
use super::gradients::Pair;
use super::partition::{List, Rows, Word, span};
use super::scan::{Candidate, Search};
use super::stage::{GROUPS_PER_BAND, LANES, ROWS_PER_PASS, Shelf, Stage, Upcoming, Window};
use crate::bins::Binned;

/// The fewest rows for which a second thread repays a histogram of its own.
const ROWS_PER_TASK: usize = 2048;

/// From this many rows on, summing by lane repays turning the lanes into lines.
const ROWS_TO_TURN: usize = 1000;
const _: () = assert!(ROWS_TO_TURN <= ROWS_PER_PASS);

/// Up to this many columns are read faster from their planes than through the stage.
const FEW_COLUMNS: usize = 4;

/// A block for each group.
pub(super) type Histogram = Vec<Block>;

#[derive(Clone, Copy)]
struct Group<'a> {
    columns: &'a [usize],
    /// The lines of its block that are in use.
    lines: usize,
}

struct Band<'a> {
    columns: &'a [usize],
    groups: Vec<Group<'a>>,
    windows: Vec<Window>,
}

/// Makes and searches the histograms of one tree.
pub(super) struct Summer<'a> {
    bands: Vec<Band<'a>>,
    binned: &'a Binned,
    pairs: &'a [Pair],
    unused: &'a Mutex<Vec<Histogram>>,
}

impl<'a> Summer<'a> {
    pub fn new(
        binned: &'a Binned,
        columns: &'a [usize],
        pairs: &'a [Pair],
        unused: &'a Mutex<Vec<Histogram>>,
    ) -> Self {
        let width = columns.len().div_ceil(columns.len().div_ceil(LANES).max(1)).max(1);
        let group = |columns: &'a [usize]| {
            let bins = columns.iter().map(|&column| binned.planes[column].edges.len());
            Group { columns, lines: 1 + bins.max().unwrap_or(0) }
        };
        let band = |columns: &'a [usize]| Band {
            columns,
            groups: columns.chunks(width).map(group).collect(),
            windows: Window::covering(columns.chunks(width)),
        };
        let bands = columns.chunks(width * GROUPS_PER_BAND).map(band).collect();
        Self { bands, binned, pairs, unused }
    }

    fn groups(&self) -> impl Iterator<Item = &Group<'a>> {
        self.bands.iter().flat_map(|band| &band.groups)
    }

    /// The histogram of `rows`, of which there is at least one.
    pub fn histogram(&self, rows: &Rows) -> Histogram {
        let threads = (rows.count / ROWS_PER_TASK).clamp(1, rayon::current_num_threads());
        let merge = |mut sum, part| {
            self.combine(&mut sum, &part, Pair::wrapping_add);
            self.recycle(part);
            sum
        };
        let shares = rows.words.par_chunks(rows.words.len().div_ceil(threads));
        shares.map(|share| self.part(rows, share)).reduce_with(merge).unwrap_or_default()
    }

    /// The histogram of one thread's `share` of `rows`.
    fn part(&self, rows: &Rows, share: &[Word]) -> Histogram {
        let mut histogram =
            self.unused.lock().ok().and_then(|mut all| all.pop()).unwrap_or_default();
        histogram.resize_with(self.groups().count(), || Block::EMPTY);
        let bands = histogram.par_chunks_mut(GROUPS_PER_BAND).zip(&self.bands);
        bands.for_each(|(blocks, band)| {
            Stage::with(|stage| self.fill(blocks, band, rows, share, stage))
        });
        histogram
    }

    fn fill(
        &self,
        blocks: &mut [Block],
        band: &Band<'_>,
        rows: &Rows,
        mut share: &[Word],
        stage: &mut Stage,
    ) {
        let mut list = List::EMPTY;
        if rows.count < ROWS_TO_TURN {
            stage.load(self.binned, &band.windows, self.pairs, list.take(&mut share));
            for (shelf, (block, group)) in blocks.iter_mut().zip(&band.groups).enumerate() {
                group.sum_few(block, stage.rows(shelf));
            }
            return;
        }
        let lanes = || band.groups.iter().map(Group::lanes);
        blocks.iter_mut().zip(lanes()).for_each(|(block, lanes)| block.clear_lanes(lanes));
        if span(&rows.words).len() == rows.count {
            let span = span(share);
            for (block, group) in blocks.iter_mut().zip(&band.groups) {
                let plane = |&column: &usize| &self.binned.by_column.plane(column)[span.clone()];
                let planes: Vec<_> = group.columns.iter().map(plane).collect();
                block.add_planes(group.lanes(), &planes, &self.pairs[span.clone()]);
            }
        } else if band.columns.len() <= FEW_COLUMNS {
            let plane = |&column: &usize| self.binned.by_column.plane(column);
            let planes: Vec<_> = band.columns.iter().map(plane).collect();
            while !share.is_empty() {
                blocks[0].add_listed(&planes, self.pairs, list.take(&mut share));
            }
        } else {
            let mut rows = list.take(&mut share);
            while !rows.is_empty() {
                stage.load(self.binned, &band.windows, self.pairs, rows);
                rows = list.take(&mut share);
                let upcoming = Upcoming::shares(self.binned, band.columns, self.pairs, rows);
                for (shelf, (block, lanes)) in blocks.iter_mut().zip(lanes()).enumerate() {
                    block.add_to_lanes(lanes, stage.rows(shelf), upcoming[shelf]);
                }
            }
        }
        for (block, group) in blocks.iter_mut().zip(&band.groups) {
            block.turn(group.lanes(), group.lines);
        }
    }

    /// Turns a parent's histogram into that of the sibling of `child`.
    pub fn subtract(&self, parent: &mut Histogram, child: &Histogram) {
        self.combine(parent, child, Pair::wrapping_sub);
    }

    fn combine(
        &self,
        into: &mut Histogram,
        from: &Histogram,
        operation: impl Fn(Pair, Pair) -> Pair,
    ) {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
            for ((into, from), group) in into.iter_mut().zip(from).zip(self.groups()) {
                // A loop over lines would be vectorised across them, with slow gathers.
                let into = into.lines_mut()[..group.lines].as_flattened_mut();
                for (into, &from) in into.iter_mut().zip(from.lines().as_flattened()) {
                    *into = operation(*into, from);
                }
            }
        });
    }

    pub fn recycle(&self, histogram: Histogram) {
        if let Ok(mut unused) = self.unused.lock() {
            unused.push(histogram);
        }
    }

    /// The best split of a node. One without a histogram has no more rows than fit on the stage.
    pub fn best(
        &self,
        search: &Search<'_>,
        rows: &Rows,
        sums: Option<&Histogram>,
    ) -> Option<Candidate> {
        let of_band = |(index, band): (usize, &Band<'_>)| {
            let Some(blocks) = sums else { return self.best_afresh(search, band, rows) };
            let groups = band.groups.iter().zip(&blocks[index * GROUPS_PER_BAND..]);
            groups.filter_map(|(group, block)| group.best(block, search)).reduce(Candidate::better)
        };
        self.bands.par_iter().enumerate().filter_map(of_band).reduce_with(Candidate::better)
    }

    /// Sums and searches one group after another in a single block, which stays in the cache.
    fn best_afresh(&self, search: &Search<'_>, band: &Band<'_>, rows: &Rows) -> Option<Candidate> {
        thread_local!(static BLOCK: RefCell<Box<Block>> = RefCell::new(Box::new(Block::EMPTY)));
        Stage::with(|stage| {
            let mut list = List::EMPTY;
            stage.load(self.binned, &band.windows, self.pairs, list.take(&mut &rows.words[..]));
            let of_group = |(shelf, group): (usize, &Group<'_>)| {
                BLOCK.with_borrow_mut(|block| {
                    group.sum_few(block, stage.rows(shelf));
                    group.best(block, search)
                })
            };
            band.groups.iter().enumerate().filter_map(of_group).reduce(Candidate::better)
        })
    }
}

impl Group<'_> {
    fn lanes(&self) -> Lanes {
        let columns = self.columns.len();
        Lanes { columns, shared: self.lines <= HALF_CODES && columns > FEW_COLUMNS }
    }

    fn sum_few(&self, block: &mut Block, rows: Shelf<'_>) {
        block.lines_mut()[..self.lines].fill([0; LANES]);
        block.add_to_lines(self.columns.len(), rows);
    }

    fn best(&self, block: &Block, search: &Search<'_>) -> Option<Candidate> {
        search.best(&block.lines()[..self.lines], self.columns)
    }
}
