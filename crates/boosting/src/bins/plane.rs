//! Finding the bin of each value.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use super::{MAX_BINS, tile_rows};
use crate::matrix::{Matrix, Value, any_infinite, narrow_threshold, with_view};
use crate::tree::thresholds;
use crate::{TILE, Tree};

/// The values that are searched together. So many rows of the input stay in the nearest cache.
const BATCH: usize = 64;

const PAGE: usize = 8;

/// The edges that one vector comparison covers, never split between cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Page([f32; PAGE]);

impl Page {
    const BLANK: Self = Self([f32::NAN; PAGE]);

    /// The number of its edges at or below `value`.
    #[inline(always)]
    fn count_edges<S: Simd>(self, simd: S, value: f32) -> u8 {
        f32x8::simd_from(simd, self.0).simd_le(value).to_bitmask().count_ones() as u8
    }
}

/// One column's bins. A value's code is the number of edges at or below it, which for NaN is 0.
#[derive(Clone, Debug)]
pub(crate) struct Plane {
    pub column: usize,
    /// At most 255, rising from `f64::MIN`.
    pub edges: Vec<f64>,
    /// The edges in pages, unless one of them needs double precision. The last page ends in NaN,
    /// which is not at or below anything.
    pages: Option<Vec<Page>>,
}

impl Plane {
    pub fn new(column: usize, thresholds: impl IntoIterator<Item = f64>) -> Self {
        let edges: Vec<f64> = std::iter::once(f64::MIN).chain(thresholds).collect();
        Self { column, pages: pages(&edges), edges }
    }

    /// Planes that are cut at the thresholds of `trees`, in order of column and edge.
    pub fn of_trees(trees: &[Tree]) -> Vec<Self> {
        let mut planes = Vec::new();
        for cuts in thresholds(trees).chunk_by(|a, b| a.0 == b.0) {
            // A column with more thresholds than a byte can count takes several planes.
            for part in cuts.chunks(MAX_BINS - 1) {
                let edges = part.iter().map(|cut| cut.1).filter(|&edge| edge > f64::MIN);
                planes.push(Self::new(part[0].0, edges));
            }
        }
        planes
    }
}

fn pages(edges: &[f64]) -> Option<Vec<Page>> {
    let mut pages = vec![Page::BLANK; edges.len() / PAGE + 1];
    for (single, &edge) in pages.iter_mut().flat_map(|page| &mut page.0).zip(edges) {
        *single = narrow_threshold(edge)?;
    }
    Some(pages)
}

/// Writes the codes of one tile of `x` to `out`, a row for each plane. Returns whether the tile
/// is free of infinities.
pub(crate) fn encode_tile(
    x: Matrix<'_>,
    tile: usize,
    planes: &[Plane],
    mut out: ArrayViewMut2<'_, u8>,
) -> bool {
    let mut out: Vec<&mut [u8]> = out
        .outer_iter_mut()
        .map(|codes| &mut codes.into_slice().expect("a plane is contiguous")[..TILE])
        .collect();
    with_view!(x, x => dispatch!(Level::new(), simd => encode(simd, tile_rows(x, tile), planes, &mut out)))
}

#[inline(always)]
fn encode<S: Simd, T: Value>(
    simd: S,
    x: ArrayView2<'_, T>,
    planes: &[Plane],
    out: &mut [&mut [u8]],
) -> bool {
    let (mut read, mut infinite) = ([[0.0; BATCH]; 8], false);
    for (batch, rows) in x.axis_chunks_iter(Axis(0), BATCH).enumerate() {
        infinite |= any_infinite(rows);
        // Reading several columns before searching any gives their stores time to land.
        for (planes, out) in planes.chunks(read.len()).zip(out.chunks_mut(read.len())) {
            for (plane, values) in planes.iter().zip(&mut read) {
                let cells = rows.column(plane.column);
                let mut copy = |row: usize| values[row] = cells[row].single();
                // A constant count lets the loop be unrolled.
                match cells.len() {
                    BATCH => (0..BATCH).for_each(&mut copy),
                    rows => (0..rows).for_each(&mut copy),
                }
            }
            for ((plane, values), out) in planes.iter().zip(&read).zip(out) {
                let codes = &mut out.as_chunks_mut().0[batch];
                if let Some(pages) = &plane.pages {
                    search(simd, pages, values, codes);
                } else {
                    for (code, &value) in codes.iter_mut().zip(rows.column(plane.column)) {
                        *code = plane.edges.partition_point(|&edge| edge <= value.into()) as u8;
                    }
                }
            }
        }
    }
    !infinite
}

/// Finds the pages of many values at once, then compares each value with all of its page.
#[inline(always)]
fn search<S: Simd>(simd: S, pages: &[Page], values: &[f32; BATCH], codes: &mut [u8; BATCH]) {
    if let [Page(page)] = pages {
        let edges = page.iter().copied().take_while(|edge| !edge.is_nan());
        for (code, &count) in codes.iter_mut().zip(&count_edges(simd, edges, values)) {
            *code = count as u8;
        }
        return;
    }
    let ends = pages[..pages.len() - 1].iter().map(|page| page.0[PAGE - 1]);
    let full_pages = count_edges(simd, ends, values);
    for (start, codes) in (0..).step_by(4).zip(codes.as_chunks_mut::<4>().0) {
        for row in 0..4 {
            let page = pages[full_pages[start + row] as u32 as usize];
            codes[row] = page.count_edges(simd, values[start + row]);
        }
    }
    for (code, &pages) in codes.iter_mut().zip(&full_pages) {
        *code += (pages * PAGE as i32) as u8;
    }
}

/// The number of `edges` at or below each value.
#[inline(always)]
fn count_edges<S: Simd>(
    simd: S,
    edges: impl Iterator<Item = f32> + Clone,
    values: &[f32; BATCH],
) -> [i32; BATCH] {
    const VECTORS: usize = 4;
    let (lanes, mut out) = (S::f32s::LEN, [0; BATCH]);
    for (values, out) in
        values.chunks_exact(VECTORS * lanes).zip(out.chunks_exact_mut(VECTORS * lanes))
    {
        let mut counts = [S::i32s::splat(simd, 0); VECTORS];
        for edge in edges.clone() {
            for (vector, count) in counts.iter_mut().enumerate() {
                let values = S::f32s::from_slice(simd, &values[vector * lanes..][..lanes]);
                *count -= values.simd_ge(edge).to_vector();
            }
        }
        for (count, out) in counts.iter().zip(out.chunks_exact_mut(lanes)) {
            count.store_slice(out);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::widen_threshold;

    #[test]
    fn a_code_counts_the_edges_at_or_below_its_value() {
        for count in [0, 1, 6, 7, 8, 31, 100, 254] {
            let plane = Plane::new(0, (0..count).map(|edge| widen_threshold(edge as f32)));
            let pages = plane.pages.as_ref().unwrap();
            for start in (-32..300).step_by(31) {
                let mut values = std::array::from_fn(|i| start as f32 + i as f32 / 2.0);
                values[63] = f32::NAN;
                let expected = values.map(|value| {
                    plane.edges.iter().filter(|&&edge| edge <= value.into()).count() as u8
                });
                let mut codes = [0; BATCH];
                dispatch!(Level::new(), simd => search(simd, pages, &values, &mut codes));
                assert_eq!(codes, expected);
            }
        }
    }
}
