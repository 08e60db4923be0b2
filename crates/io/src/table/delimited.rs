//! The rows of a CSV or TSV file.

use std::path::Path;

use super::{Row, check_size};
use crate::Error;

/// Splits `text`, whose lines end in `\n`, into rows.
pub(super) fn rows(path: &Path, text: &str, delimiter: Option<u8>) -> Result<Vec<Row>, Error> {
    let delimiter = delimiter.unwrap_or_else(|| sniff(text));
    let count = |mark: u8| text.bytes().filter(|&byte| byte == mark).count();
    let lines = count(b'\n');
    check_size(path, lines, lines + count(delimiter))?;
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records() {
        let cells = record.map_err(|cause| Error::content(path, cause))?;
        let (line, byte) =
            cells.position().map_or((0, 0), |start| (start.line() as usize, start.byte() as usize));
        // A record's position is that of the blank lines before it.
        let line =
            line + text.as_bytes().iter().skip(byte).take_while(|&&byte| byte == b'\n').count();
        if cells.iter().any(|cell| swallows_rows(cell, delimiter, cells.len())) {
            let problem = format!(
                "row {line} opens a quotation mark that takes in the rows below; close it or remove it"
            );
            return Err(Error::content(path, problem));
        }
        rows.extend(Some(Row { line, cells }).filter(|row| row.width() > 0));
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
    cell.contains('\n') && cell.lines().skip(1).any(is_row)
}
