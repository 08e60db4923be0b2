//! The rows of a text file of columns, read as numbers by all threads.

use std::path::Path;

use inrush_fault_core::memory;
use inrush_fault_io::{LineBlock, is_missing, parse_number};
use rayon::prelude::*;

use super::content_lines;
use super::dialect::Dialect;
use crate::Error;

/// The lines that hold cells, numbered from 1.
pub fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    content_lines(text).filter(|(_, line)| {
        !line.starts_with('@')
            && line.trim() != "EOB"
            && line.contains(|character| !" \t,;|\"".contains(character))
    })
}

pub struct Text<'a> {
    /// The lines from the first row on, and the number of those above.
    body: &'a str,
    above: usize,
    dialect: Dialect,
    /// NaN stands for a missing value or a word.
    pub columns: Vec<Vec<f64>>,
    /// Whether each column has a word.
    has_word: Vec<bool>,
}

impl<'a> Text<'a> {
    /// Reads the rows of `width` cells under the first `above` lines.
    pub fn parse(
        path: &Path,
        text: &'a str,
        above: usize,
        dialect: Dialect,
        width: usize,
    ) -> Result<Self, Error> {
        let body = &text[text.split_inclusive('\n').take(above).map(str::len).sum()..];
        let blocks = LineBlock::split(body);
        // A row takes a byte for each cell, however many blank lines there are.
        let room = |block: &LineBlock<'_>| block.lines.min(block.text.len() / width + 1);
        let mut columns: Vec<Vec<f64>> =
            (0..width).map(|_| memory::zeros(blocks.iter().map(room).sum())).collect();
        let mut rests: Vec<_> = columns.iter_mut().map(Vec::as_mut_slice).collect();
        let shares = blocks.iter().map(|block| {
            let share = rests.iter_mut().filter_map(|rest| rest.split_off_mut(..room(block)));
            (block, share.collect::<Vec<_>>())
        });
        let parsed: Vec<_> = Vec::from_iter(shares)
            .into_par_iter()
            .map(|(block, mut share)| parse_block(block, dialect, &mut share))
            .collect();

        let (mut start, mut end, mut has_word) = (0, 0, vec![false; width]);
        for (block, parsed) in blocks.iter().zip(parsed) {
            let (rows, words) = parsed.map_err(|Ragged { line, cells }| {
                let line = above + line;
                let problem = format!(
                    "row {line} has {cells} values where the others have {width}; complete the row or remove it"
                );
                Error::content(path, problem)
            })?;
            // Comments and blank lines leave gaps.
            for column in columns.iter_mut().filter(|_| start > end) {
                column.copy_within(start..start + rows, end);
            }
            has_word.iter_mut().zip(words).for_each(|(has, word)| *has |= word);
            (start, end) = (start + room(block), end + rows);
        }
        columns.iter_mut().for_each(|column| column.truncate(end));
        Ok(Self { body, above, dialect, columns, has_word })
    }

    /// The cells of a column, each with its line.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = (usize, &'a str)> {
        rows(self.body).map(move |(line, row)| {
            (self.above + line, self.dialect.cells(row).nth(column).unwrap_or(""))
        })
    }

    /// The first of a column's [`cells`](Self::cells) that is neither a number nor missing.
    pub fn first_word(&self, column: usize) -> Option<(usize, &'a str)> {
        let is_word = |&(_, cell): &(usize, &str)| value(cell, self.dialect).is_none();
        self.has_word[column].then(|| self.cells(column).find(is_word))?
    }
}

fn value(cell: &str, dialect: Dialect) -> Option<f64> {
    parse_number(cell, dialect.mark).or_else(|| is_missing(cell).then_some(f64::NAN))
}

struct Ragged {
    line: usize,
    cells: usize,
}

/// Fills `columns` from their starts. Returns the number of rows, and whether each column has a word.
fn parse_block(
    block: &LineBlock<'_>,
    dialect: Dialect,
    columns: &mut [&mut [f64]],
) -> Result<(usize, Vec<bool>), Ragged> {
    let width = columns.len();
    let (mut numbers, mut has_word) = (vec![0.0; width], vec![false; width]);
    let (mut at, mut count, mut cells) = (0, 0, Vec::new());
    for line in 1..=block.lines {
        if let Some(length) = dialect.bare_row(&block.text.as_bytes()[at..], &mut numbers) {
            at += length + 1;
        } else {
            let whole = block.text[at..].split('\n').next().unwrap_or("");
            at += whole.len() + 1;
            let Some((_, row)) = rows(whole).next() else { continue };
            cells.clear();
            cells.extend(dialect.cells(row));
            // Between delimiters a cell can be empty, and a row can trail more of them.
            if cells.len() < width || cells[width..].iter().any(|cell| !cell.is_empty()) {
                return Err(Ragged { line: block.above + line, cells: cells.len() });
            }
            for ((number, has_word), cell) in numbers.iter_mut().zip(&mut has_word).zip(&cells) {
                let value = value(cell, dialect);
                (*number, *has_word) = (value.unwrap_or(f64::NAN), *has_word || value.is_none());
            }
        }
        columns.iter_mut().zip(&numbers).for_each(|(column, &number)| column[count] = number);
        count += 1;
    }
    Ok((count, has_word))
}
