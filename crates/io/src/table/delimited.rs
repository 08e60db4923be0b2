//! The rows of a CSV or TSV file.

use std::path::Path;

use csv::StringRecord;
use memchr::{memchr, memchr_iter};
use rayon::prelude::*;

use super::{Row, Rows, check_size};
use crate::{Error, LineBlock};

/// Splits `text`, whose lines end in `\n`, into rows.
pub(super) fn rows(path: &Path, text: &str, delimiter: Option<u8>) -> Result<Vec<Row>, Error> {
    let delimiter = delimiter.unwrap_or_else(|| sniff(text));
    let blocks = LineBlock::split(text);
    let lines = blocks.iter().map(|block| block.lines).sum();
    check_size(path, lines, lines + memchr_iter(delimiter, text.as_bytes()).count())?;
    let apart = blocks.into_par_iter().map(|block| {
        let rows = rows_of(path, block, delimiter).ok()?;
        // The parser drops a byte-order mark at its start, and may miscount the line.
        (!rows.has_break() && !block.text.starts_with('\u{feff}')).then(|| rows.finish())
    });
    // A quoted cell of several lines may have been cut by the end of a block.
    match apart.collect::<Option<Vec<_>>>() {
        Some(blocks) => Ok(blocks.into_iter().flatten().collect()),
        None => Ok(rows_of(path, LineBlock { text, above: 0, lines }, delimiter)?.finish()),
    }
}

fn rows_of(path: &Path, block: LineBlock<'_>, delimiter: u8) -> Result<Rows, Error> {
    let bytes = block.text.as_bytes();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(bytes);
    let mut rows =
        Rows::with_room(bytes.len(), block.lines + memchr_iter(delimiter, bytes).count());
    let mut cells = StringRecord::new();
    while reader.read_record(&mut cells).map_err(|cause| Error::content(path, cause))? {
        let (line, byte) =
            cells.position().map_or((0, 0), |start| (start.line() as usize, start.byte() as usize));
        // A record's position is that of the blank lines before it.
        let blanks = bytes.iter().skip(byte).take_while(|&&byte| byte == b'\n').count();
        let line = block.above + line + blanks;
        if memchr(b'\n', cells.as_slice().as_bytes()).is_some()
            && cells.iter().any(|cell| swallows_rows(cell, delimiter, cells.len()))
        {
            let problem = format!(
                "row {line} opens a quotation mark that takes in the rows below; close it or remove it"
            );
            return Err(Error::content(path, problem));
        }
        rows.push_cells(&cells);
        rows.end_row(line);
    }
    Ok(rows)
}

fn sniff(text: &str) -> u8 {
    const SAMPLE_LINES: usize = 40;
    const SAMPLE_BYTES: usize = 1 << 18;
    let sample: String = text[..text.floor_char_boundary(SAMPLE_BYTES)]
        .split_inclusive('\n')
        .filter(|line| !line.trim().is_empty())
        .take(SAMPLE_LINES)
        .collect();
    // Starting the sniffer takes milliseconds.
    if !sample.contains([';', '\t', '|']) {
        return b',';
    }
    let found =
        csv_nose::Sniffer::new().quote(csv_nose::Quote::Some(b'"')).sniff_bytes(sample.as_bytes());
    // The sniffer also tries marks such as `#` and `/`, which here belong to ids and units.
    found
        .map(|metadata| metadata.dialect.delimiter)
        .ok()
        .filter(|found| b";\t|".contains(found))
        .unwrap_or(b',')
}

/// Whether a quoted cell holds a line that is itself a whole row of `width` cells.
fn swallows_rows(cell: &str, delimiter: u8, width: usize) -> bool {
    let is_row =
        |line: &str| line.bytes().filter(|&byte| byte == delimiter).count() + 1 >= width.max(2);
    cell.lines().skip(1).any(is_row)
}
