//! Rows of text cells. Many rows share one buffer, as allocating for each takes longer than parsing it.

use std::ops::Range;
use std::sync::Arc;

use csv::StringRecord;

use super::decimal::bare_number;
use super::is_invisible;

/// Some rows, and what is known of them all.
#[derive(Debug)]
struct Block {
    rows: Rows,
    /// The [bare numbers](Row::bare_number), column by column. They are read while the text is in
    /// cache: going down a column of it later would wait on memory for every cell.
    numbers: Vec<f64>,
    is_ascii: bool,
    has_comma: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    block: Arc<Block>,
    index: usize,
    width: usize,
}

impl Row {
    pub fn new(line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut rows = Rows::with_room(0, 0);
        cells.into_iter().for_each(|cell| rows.push_cell(cell.as_ref()));
        rows.end_row(line);
        rows.finish().remove(0)
    }

    pub fn line(&self) -> usize {
        self.block.rows.lines[self.index]
    }

    /// The cells, empty ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.block.rows.cells_of(self.index).len()
    }

    /// The places up to the last that holds something.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn cell(&self, place: usize) -> &str {
        self.block.rows.cell(self.index, place)
    }

    /// The places that hold something.
    pub fn filled(&self) -> impl Iterator<Item = usize> {
        (0..self.width).filter(|&place| !self.cell(place).is_empty())
    }

    /// The cell's value with a decimal point, if it is known to be a finite number with nothing attached.
    #[inline]
    pub fn bare_number(&self, place: usize) -> Option<f64> {
        let Block { rows, numbers, .. } = &*self.block;
        numbers.get(place * rows.lines.len() + self.index).copied().filter(|value| !value.is_nan())
    }

    /// Whether it, or another row of its block, has a character beyond ASCII.
    pub fn may_have_unicode(&self) -> bool {
        !self.block.is_ascii
    }

    /// Whether it, or another row of its block, has a comma.
    pub fn may_have_comma(&self) -> bool {
        self.block.has_comma
    }
}

#[inline(never)]
fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// The cells of some rows, end to end.
#[derive(Debug)]
pub(super) struct Rows {
    text: String,
    /// Where each cell starts in the text, and then where the last one ends.
    bounds: Vec<usize>,
    /// Where each row starts among the cells, and then where the last one ends.
    firsts: Vec<usize>,
    lines: Vec<usize>,
}

impl Rows {
    pub fn with_room(bytes: usize, cells: usize) -> Self {
        let mut bounds = Vec::with_capacity(cells + 1);
        bounds.push(0);
        Self { text: String::with_capacity(bytes), bounds, firsts: vec![0], lines: Vec::new() }
    }

    #[inline]
    pub fn push_cell(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.bounds.push(self.text.len());
    }

    pub fn push_cells(&mut self, record: &StringRecord) {
        let start = self.text.len();
        let end = |place| start + record.range(place).map_or(0, |range| range.end);
        self.text.push_str(record.as_slice());
        self.bounds.extend((0..record.len()).map(end));
    }

    pub fn end_row(&mut self, line: usize) {
        self.firsts.push(self.bounds.len() - 1);
        self.lines.push(line);
    }

    /// Whether a cell has a line break in it.
    pub fn has_break(&self) -> bool {
        self.text.contains('\n')
    }

    pub fn finish(self) -> Vec<Row> {
        let count = self.lines.len();
        // A stray long row must not widen all the others.
        let width = (self.bounds.len() - 1).div_ceil(count.max(1));
        let mut numbers = vec![f64::NAN; width * count];
        for row in 0..count {
            for (place, cell) in self.cells_of(row).take(width).enumerate() {
                let bytes = &self.text.as_bytes()[self.bounds[cell]..self.bounds[cell + 1]];
                numbers[place * count + row] = bare_number(bytes.trim_ascii()).unwrap_or(f64::NAN);
            }
        }
        let (is_ascii, has_comma) = (self.text.is_ascii(), self.text.contains(','));
        let block = Arc::new(Block { rows: self, numbers, is_ascii, has_comma });
        let row = |index| {
            let is_filled = |place| !block.rows.cell(index, place).is_empty();
            let last = (0..block.rows.cells_of(index).len()).rposition(is_filled);
            Row { block: block.clone(), index, width: last.map_or(0, |last| last + 1) }
        };
        (0..count).map(row).collect()
    }

    #[inline]
    fn cells_of(&self, row: usize) -> Range<usize> {
        self.firsts[row]..self.firsts[row + 1]
    }

    #[inline]
    fn cell(&self, row: usize, place: usize) -> &str {
        let Some(cell) = self.cells_of(row).nth(place) else { return "" };
        let cell = &self.text[self.bounds[cell]..self.bounds[cell + 1]];
        let ends = [cell.as_bytes().first(), cell.as_bytes().last()];
        if ends.into_iter().flatten().all(u8::is_ascii_graphic) { cell } else { trimmed(cell) }
    }
}
