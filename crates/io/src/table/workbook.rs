//! The rows of one sheet of an Excel workbook.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use calamine::{Data, DataRef, Dimensions, Reader, SheetType, SheetVisible, Sheets};

use super::number::move_point;
use super::{DecimalMark, MAX_CELLS, Row, check_size};
use crate::{Error, MAX_FILE_BYTES};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The rows of `sheet`, with numbers spelled in `mark`, and a note if other sheets were passed over.
pub(super) fn rows(
    path: &Path,
    bytes: &[u8],
    sheet: Option<&str>,
    mark: DecimalMark,
) -> Result<(Vec<Row>, Option<String>), Error> {
    check_unpacked(path, unpacked_bytes(bytes))?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|cause| damaged(path, cause))?;
    let all = workbook.sheet_names().join("`, `");
    let wanted = |found: &&calamine::Sheet| {
        found.typ == SheetType::WorkSheet
            && sheet.map_or(found.visible == SheetVisible::Visible, |name| name == found.name)
    };
    let names: Vec<String> =
        workbook.sheets_metadata().iter().filter(wanted).map(|found| found.name.clone()).collect();
    let mut chosen = None;
    for name in &names {
        let cells = Cells::read(&mut workbook, name, mark).map_err(|cause| damaged(path, cause))?;
        // A cover or a page of remarks often comes first.
        let is_table = cells.rows.values().filter(|row| row.len() > 1).count() > 1;
        if is_table || chosen.is_none() && !cells.rows.is_empty() {
            chosen = Some((name, cells.into_rows(path)?));
        }
        if is_table {
            break;
        }
    }
    let Some((name, rows)) = chosen else {
        let which = sheet.map_or(String::new(), |name| format!(" called `{name}`"));
        let problem = format!("no sheet{which} holds a table; the sheets are `{all}`");
        return Err(Error::content(path, problem));
    };
    let note = format!("read the sheet `{name}` of `{all}`; --sheet chooses another");
    Ok((rows, (names.len() > 1).then_some(note)))
}

fn damaged(path: &Path, cause: calamine::Error) -> Error {
    let problem = format!("the workbook cannot be read ({cause}); save it again, or as CSV");
    Error::content(path, problem)
}

/// The size of the parts of a workbook that is a ZIP archive, by its directory.
fn unpacked_bytes(bytes: &[u8]) -> u64 {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return 0 };
    let sizes = (0..archive.len()).filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()));
    sizes.fold(0, u64::saturating_add)
}

fn check_unpacked(path: &Path, bytes: u64) -> Result<(), Error> {
    let problem = "unpacked, the workbook is over the limit of 1 GiB; save the table alone, as CSV";
    if bytes > MAX_FILE_BYTES { Err(Error::content(path, problem)) } else { Ok(()) }
}

/// The filled cells of a sheet, by row and then with their places.
#[derive(Default)]
struct Cells<'a> {
    rows: BTreeMap<u32, Vec<(u32, Cow<'a, str>)>>,
    merged: Vec<Dimensions>,
}

impl<'a> Cells<'a> {
    fn read(
        workbook: &'a mut Workbook<'_>,
        sheet: &str,
        mark: DecimalMark,
    ) -> Result<Self, calamine::Error> {
        let merged = match workbook {
            Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
            Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
            Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
            _ => Vec::new(),
        };
        let mut cells = Self { merged, ..Self::default() };
        if let Sheets::Xlsx(workbook) = workbook {
            // Cell by cell: as a range, one stray cell in a far corner would take gigabytes.
            let mut reader = workbook.worksheet_cells_reader(sheet)?;
            for _ in 0..=MAX_CELLS {
                let Some((cell, style)) = reader.next_cell_with_style_id()? else {
                    return Ok(cells);
                };
                let format =
                    reader.styles().get(style).and_then(|style| style.number_format.as_ref());
                let text = match (cell.get_value(), format.map(|format| &*format.format_code)) {
                    (&DataRef::SharedString(text), _) => text.into(),
                    (&DataRef::Float(id), Some(zeros)) if shows_zeros(id, zeros) => {
                        format!("{id:0digits$}", digits = zeros.len()).into()
                    }
                    (&DataRef::Float(share), Some(format)) if shows_percent(format) => {
                        format!("{}%", spell(&Data::Float(move_point(share, 2)), mark)).into()
                    }
                    (value, _) => spell(&value.clone().into(), mark).into(),
                };
                cells.keep(cell.get_position(), text);
            }
            return Err(calamine::Error::Msg("a sheet has more cells than the limit"));
        }
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, place, value) in range.used_cells() {
            cells.keep((top + row as u32, left + place as u32), spell(value, mark).into());
        }
        Ok(cells)
    }

    fn keep(&mut self, (row, place): (u32, u32), text: Cow<'a, str>) {
        if !text.is_empty() {
            self.rows.entry(row).or_default().push((place, text));
        }
    }

    /// The text that merged cells repeat.
    fn carried_bytes(&self) -> u64 {
        let bytes = |area: &Dimensions| {
            let row = self.rows.get(&area.start.0)?;
            let at = row.binary_search_by_key(&area.start.1, |cell| cell.0).ok()?;
            let below = (area.end.0.saturating_sub(area.start.0) as usize).min(self.rows.len());
            Some(row[at].1.len() as u64 * below as u64)
        };
        self.merged.iter().filter_map(bytes).fold(0, |sum, bytes| (sum + bytes).min(u64::MAX / 4))
    }

    /// Rows of one length. A cell that is merged downwards holds for each of its rows.
    fn into_rows(mut self, path: &Path) -> Result<Vec<Row>, Error> {
        let filled = || self.rows.values().flatten();
        let width = filled().map(|(place, _)| *place as usize + 1).max().unwrap_or(0);
        check_size(path, self.rows.len(), width.saturating_mul(self.rows.len()))?;
        check_unpacked(
            path,
            filled().map(|(_, text)| text.len() as u64).sum::<u64>() + self.carried_bytes(),
        )?;

        self.merged.sort_by_key(|area| area.start);
        let mut merged = self.merged.iter().peekable();
        // For each place, the text that is carried down it and the last row that it reaches.
        let mut carried: Vec<(&str, u32)> = vec![("", 0); width];
        let mut rows = Vec::new();
        for (&row, filled) in &self.rows {
            let reaching = |&(text, last): &(_, u32)| if row <= last { text } else { "" };
            let mut cells: Vec<&str> = carried.iter().map(reaching).collect();
            filled.iter().for_each(|(place, text)| cells[*place as usize] = text);
            while let Some(area) = merged.next_if(|area| area.start.0 <= row) {
                let place = area.start.1 as usize;
                if area.start.0 == row && place < width {
                    carried[place] = (cells[place], area.end.0);
                }
            }
            rows.push(Row::new(row as usize + 1, cells));
        }
        Ok(rows)
    }
}

/// Whether a number format such as `0000` shows `number` as an id with leading zeros.
fn shows_zeros(number: f64, format: &str) -> bool {
    let is_zeros = (2..=30).contains(&format.len()) && format.bytes().all(|byte| byte == b'0');
    is_zeros && number >= 0.0 && number.fract() == 0.0
}

/// Whether a number format shows 0.85 as `85%`. A sign in quotes or after a backslash is only text.
fn shows_percent(format: &str) -> bool {
    ["0%", "#%", "0 %"].iter().any(|ending| format.contains(ending))
}

fn spell(value: &Data, mark: DecimalMark) -> String {
    match value {
        Data::Float(number) if mark == DecimalMark::Comma => number.to_string().replace('.', ","),
        Data::DateTime(stamp) => match stamp.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        _ => value.to_string(),
    }
}
