use fearless_simd::{Level, Simd, dispatch, f32x16, mask32x16, prelude::*};
use inrush_fault_core::memory;
pub use inrush_fault_core::product::LANES;
use ndarray::ArrayView2;
use rayon::prelude::*;

/// The cells that are worth a thread's while to convert.
const THREADED_CELLS: usize = 1 << 16;

/// A row-major matrix whose rows are whole, aligned vectors, so that no kernel has a remainder.
#[derive(Debug)]
pub struct Matrix {
    storage: Vec<f32>,
    /// Where the first cache line of `storage` begins.
    start: usize,
    rows: usize,
    columns: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let storage = memory::zeros::<f32>(rows * columns.next_multiple_of(LANES) + LANES);
        let start = storage.as_ptr().align_offset(LANES * size_of::<f32>()).min(LANES);
        Self { storage, start, rows, columns }
    }

    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut value: impl FnMut(usize, usize) -> f32,
    ) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        for (row, cells) in matrix.iter_mut().enumerate() {
            cells.iter_mut().enumerate().for_each(|(column, cell)| *cell = value(row, column));
        }
        matrix
    }

    pub fn from_view(x: ArrayView2<'_, f64>) -> Self {
        let (mut matrix, x) = (Self::zeros(x.nrows(), x.ncols()), x.as_standard_layout());
        let (columns, stride) = (matrix.columns, matrix.stride());
        let narrow = |(to, from): (&mut [f32], &[f64])| {
            dispatch!(Level::new(), simd => {
                let (inside, zero) = (last_columns(simd, columns), f32x16::splat(simd, 0.0));
                for (start, to) in (0..).step_by(columns).zip(to.chunks_exact_mut(stride)) {
                    // A whole padded row is read, into the next one, wherever that is possible.
                    let Some(from) = from.get(start..start + stride) else {
                        to[..columns].iter_mut().zip(&from[start..]).for_each(|(to, &from)| *to = from as f32);
                        continue;
                    };
                    let last = stride / LANES - 1;
                    for (index, (to, from)) in vectors_mut(to).iter_mut().zip(from.as_chunks::<LANES>().0).enumerate() {
                        let values = f32x16::from_fn(simd, |lane| from[lane] as f32);
                        *to = if index == last { inside.select(values, zero) } else { values }.to_array();
                    }
                }
            })
        };
        let (to, from) = (matrix.padded_mut(), x.as_slice().unwrap_or_default());
        let rows = THREADED_CELLS.div_ceil(stride);
        if x.nrows() <= rows {
            narrow((to, from));
        } else {
            to.par_chunks_mut(rows * stride).zip(from.par_chunks(rows * columns)).for_each(narrow);
        }
        matrix
    }

    pub fn zeros_like(&self) -> Self {
        Self::zeros(self.rows, self.columns)
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The length of a row with its padding.
    pub fn stride(&self) -> usize {
        self.columns.next_multiple_of(LANES)
    }

    /// Every value, padding included.
    pub fn padded(&self) -> &[f32] {
        &self.storage[self.start..][..self.storage.len() - LANES]
    }

    pub fn padded_mut(&mut self) -> &mut [f32] {
        let len = self.storage.len() - LANES;
        &mut self.storage[self.start..][..len]
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.padded()[row * self.stride()..][..self.columns]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f32]> {
        self.padded().chunks_exact(self.stride()).map(|row| &row[..self.columns])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let (stride, columns) = (self.stride(), self.columns);
        self.padded_mut().chunks_exact_mut(stride).map(move |row| &mut row[..columns])
    }

    pub fn is_finite(&self) -> bool {
        self.padded().iter().fold(true, |all, value| all & value.is_finite())
    }

    /// Starts to bring `row` into the cache.
    pub fn prefetch(&self, row: usize) {
        self.row(row).iter().step_by(LANES).for_each(|line| memory::prefetch(line));
    }

    /// The listed rows, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut selected = Self::zeros(rows.len(), self.columns);
        selected.gather(self, rows);
        selected
    }

    /// Fills this matrix with the listed rows of `source`.
    pub fn gather(&mut self, source: &Self, rows: &[usize]) {
        let (width, from) = (self.stride() / LANES, vectors(source.padded()));
        dispatch!(Level::new(), simd => {
            for (to, &row) in vectors_mut(self.padded_mut()).chunks_exact_mut(width).zip(rows) {
                for (to, from) in to.iter_mut().zip(&from[row * width..]) {
                    *to = load(simd, from).to_array();
                }
            }
        });
    }

    /// Fills this matrix with the transpose of `source`.
    pub fn transpose(&mut self, source: &Self) {
        let stride = self.stride();
        // A band of source rows at a time, so that each cache line here is written once.
        for (band, values) in source.padded().chunks(LANES * source.stride()).enumerate() {
            for (column, to) in self.padded_mut().chunks_exact_mut(stride).enumerate() {
                let from = values.chunks_exact(source.stride()).map(|row| row[column]);
                to[band * LANES..].iter_mut().zip(from).for_each(|(to, from)| *to = from);
            }
        }
    }

    /// Copies the rows without their padding to `packed`, from `start` on, and returns where they
    /// end. One vector beyond that may be overwritten.
    pub fn pack(&self, packed: &mut [f32], start: usize) -> usize {
        dispatch!(Level::new(), simd => {
            for (row, from) in self.padded().chunks_exact(self.stride()).enumerate() {
                let to = &mut packed[start + row * self.columns..][..from.len()];
                for (to, from) in vectors_mut(to).iter_mut().zip(vectors(from)) {
                    *to = load(simd, from).to_array();
                }
            }
        });
        start + self.rows * self.columns
    }

    /// Becomes the sum of what [`pack`](Self::pack) put in each of `parts`, and returns its end.
    pub fn unpack_sum(&mut self, parts: &[Vec<f32>], start: usize) -> usize {
        let (stride, columns) = (self.stride(), self.columns);
        dispatch!(Level::new(), simd => {
            let zero = f32x16::splat(simd, 0.0);
            let inside = last_columns(simd, columns);
            for (row, to) in self.padded_mut().chunks_exact_mut(stride).enumerate() {
                for (column, to) in (0..).step_by(LANES).zip(vectors_mut(to)) {
                    let mut sum = zero;
                    for part in parts {
                        sum += f32x16::from_slice(simd, &part[start + row * columns + column..][..LANES]);
                    }
                    *to = if column + LANES > columns { inside.select(sum, zero) } else { sum }.to_array();
                }
            }
        });
        start + self.rows * columns
    }

    /// Adds `other`, which has this shape or is one row that repeats.
    pub fn add(&mut self, other: &Self) {
        dispatch!(Level::new(), simd => {
            for part in self.padded_mut().chunks_exact_mut(other.padded().len()) {
                for (to, from) in vectors_mut(part).iter_mut().zip(vectors(other.padded())) {
                    *to = (load(simd, to) + load(simd, from)).to_array();
                }
            }
        });
    }
}

/// A derived clone would lose the alignment.
impl Clone for Matrix {
    fn clone(&self) -> Self {
        let mut copy = self.zeros_like();
        copy.padded_mut().copy_from_slice(self.padded());
        copy
    }
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// The lanes of a row's last vector that are not padding.
#[inline(always)]
fn last_columns<S: Simd>(simd: S, columns: usize) -> mask32x16<S> {
    f32x16::from_fn(simd, |lane| lane as f32).simd_le(((columns - 1) % LANES) as f32)
}

/// One vector's worth of a padded row.
pub type Lanes = [f32; LANES];

#[inline(always)]
pub fn vectors(padded: &[f32]) -> &[Lanes] {
    padded.as_chunks().0
}

#[inline(always)]
pub fn vectors_mut(padded: &mut [f32]) -> &mut [Lanes] {
    padded.as_chunks_mut().0
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes)
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, s};

    use super::*;

    #[test]
    fn a_view_is_narrowed_with_zero_padding_on_one_thread_or_many() {
        for (rows, columns) in ndarray::indices((3, 34)) {
            let shape = ([1, 7, 10_000][rows], columns + 1);
            let x = Array2::from_shape_fn(shape, |(i, j)| (1 + 40 * i + j) as f64);
            for view in [x.view(), x.slice(s![..;-2, ..])] {
                let expected = Matrix::from_fn(view.nrows(), shape.1, |i, j| view[(i, j)] as f32);
                assert!(Matrix::from_view(view).padded() == expected.padded(), "{shape:?}");
            }
        }
    }
}
