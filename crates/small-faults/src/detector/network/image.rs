//! Maps of many channels, with a border of zeros for convolutions to read.

use std::ops::Range;

/// Cells by row, each holding its channels together. One blank cell parts each row from the next,
/// so a cell's neighbours are always the same distance away in memory.
#[derive(Clone, Debug)]
pub struct Image {
    pub rows: usize,
    pub columns: usize,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Image {
    pub fn zeros(rows: usize, columns: usize, channels: usize) -> Self {
        // The last cell is for the tiles of a product to overhang.
        let values = vec![0.0; ((rows + 2) * (columns + 1) + 3) * channels];
        Self { rows, columns, channels, values }
    }

    /// The cells from one row to the next.
    pub fn pitch(&self) -> usize {
        self.columns + 1
    }

    /// The cells of the rows, with the blank after each.
    pub fn body(&self) -> Range<usize> {
        self.pitch() + 1..(self.rows + 1) * self.pitch() + 1
    }

    fn span(&self, row: usize, column: usize) -> Range<usize> {
        let first = (self.body().start + row * self.pitch() + column) * self.channels;
        first..first + self.channels
    }

    pub fn cell(&self, (row, column): (usize, usize)) -> &[f32] {
        &self.values[self.span(row, column)]
    }

    pub fn cell_mut(&mut self, (row, column): (usize, usize)) -> &mut [f32] {
        let span = self.span(row, column);
        &mut self.values[span]
    }

    pub fn clear_blanks(&mut self) {
        (0..self.rows).for_each(|row| self.cell_mut((row, self.columns)).fill(0.0));
    }

    /// Each block of `height` by two cells as one cell.
    pub fn fold(&self, height: usize) -> Self {
        let mut folded =
            Self::zeros(self.rows / height, self.columns / 2, 2 * height * self.channels);
        for (bin, cell, part) in self.blocks(height) {
            folded.cell_mut(cell)[part].copy_from_slice(self.cell(bin));
        }
        folded
    }

    /// The inverse of [`fold`](Self::fold).
    pub fn unfold(&self, height: usize) -> Self {
        let mut open =
            Self::zeros(self.rows * height, self.columns * 2, self.channels / (2 * height));
        for (bin, cell, part) in open.blocks(height) {
            open.cell_mut(bin).copy_from_slice(&self.cell(cell)[part]);
        }
        open
    }

    /// Each cell, with the cell and the channels that folding gives it.
    fn blocks(
        &self,
        height: usize,
    ) -> impl Iterator<Item = ((usize, usize), (usize, usize), Range<usize>)> + use<> {
        let Self { rows, columns, channels, .. } = *self;
        (0..rows).flat_map(move |row| {
            let (block, first) = (row / height, 2 * (row % height));
            (0..columns).map(move |column| {
                let part = (first + column % 2) * channels;
                ((row, column), (block, column / 2), part..part + channels)
            })
        })
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.values.iter_mut().zip(&other.values).for_each(|(sum, value)| *sum += value);
        self
    }
}
