//! Values as one-byte bin codes. Code 0 is a missing value.

mod edges;
mod plane;
mod row;

use inrush_fault_core::memory;
use ndarray::{ArrayView2, ArrayViewMut2, Axis};
use rayon::prelude::*;

pub(crate) use plane::{Plane, encode_tile};
pub(crate) use row::Ruler;

use crate::TILE;
use crate::matrix::Matrix;

/// The most bins of a column, not counting the one for missing values.
pub(crate) const MAX_BINS: usize = 255;

/// The codes that can be read in one piece from any cell of [`Binned::by_row`].
pub(crate) const WINDOW: usize = 16;

/// The codes of a table, one plane after another, each padded to whole tiles.
#[derive(Clone, Debug)]
pub(crate) struct Codes {
    bytes: Vec<u8>,
    /// Where the first plane starts: on a cache line, so that no vector straddles two.
    start: usize,
    stride: usize,
}

impl Codes {
    pub fn zeros(planes: usize, rows: usize) -> Self {
        // The odd cache line keeps the planes of a tile from sharing cache sets.
        let stride = rows.next_multiple_of(TILE) + 64;
        let bytes: Vec<u8> = memory::zeros(planes * stride + 63);
        Self { start: bytes.as_ptr().addr().wrapping_neg() % 64, bytes, stride }
    }

    pub fn new(x: Matrix<'_>, planes: &[Plane]) -> Self {
        let mut codes = Self::zeros(planes.len(), x.rows());
        let mut view = codes.view_mut();
        let tiles = view.axis_chunks_iter_mut(Axis(1), TILE).into_par_iter().enumerate();
        tiles.take(x.rows().div_ceil(TILE)).for_each(|(tile, out)| {
            encode_tile(x, tile, planes, out);
        });
        codes
    }

    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, u8> {
        let shape = (self.bytes.len() / self.stride, self.stride);
        ArrayViewMut2::from_shape(shape, &mut self.bytes[self.start..])
            .expect("the bytes are whole planes")
    }

    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &[u8] {
        &self.bytes[self.start + plane * self.stride..][..self.stride]
    }

    /// The codes of `count` rows of a plane, from row `start`.
    #[inline(always)]
    pub fn span(&self, plane: usize, start: usize, count: usize) -> &[u8] {
        let first = self.start + plane * self.stride + start;
        &self.bytes[first..first + count]
    }

    /// The same codes, one row after another.
    fn by_row(&self, rows: usize) -> Vec<u8> {
        let planes = self.bytes.len() / self.stride;
        let mut by_row = memory::zeros(rows * planes + WINDOW);
        by_row[..rows * planes].par_chunks_mut(TILE * planes.max(1)).enumerate().for_each(
            |(tile, out)| {
                for (part, out) in out.chunks_mut(64 * planes).enumerate() {
                    for plane in 0..planes {
                        let codes = &self.plane(plane)[tile * TILE + part * 64..];
                        for (row, &code) in out.chunks_exact_mut(planes).zip(codes) {
                            row[plane] = code;
                        }
                    }
                }
            },
        );
        by_row
    }
}

/// A training table in bins, with one plane for each column.
#[derive(Clone, Debug)]
pub(crate) struct Binned {
    pub planes: Vec<Plane>,
    /// For sending rows down a split.
    pub by_column: Codes,
    /// For summing histograms.
    pub by_row: Vec<u8>,
    /// The columns whose rows are not all in one bin.
    pub varied: Vec<usize>,
}

impl Binned {
    pub fn new(x: Matrix<'_>, max_bins: usize) -> Self {
        let planes = edges::choose(x, max_bins);
        let by_column = Codes::new(x, &planes);
        let varies = |&column: &usize| {
            let codes = &by_column.plane(column)[..x.rows()];
            codes.iter().any(|&code| code != codes[0])
        };
        let varied = (0..x.columns()).filter(varies).collect();
        Self { by_row: by_column.by_row(x.rows()), planes, by_column, varied }
    }
}

/// The rows of tile number `tile`.
fn tile_rows<T>(x: ArrayView2<'_, T>, tile: usize) -> ArrayView2<'_, T> {
    let end = x.nrows().min((tile + 1) * TILE);
    x.slice_axis_move(Axis(0), (tile * TILE..end).into())
}
