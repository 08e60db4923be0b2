//! Picks from a sheet of columns.

use std::collections::BTreeSet;
use std::path::Path;

use inrush_fault_io::fold_name;
use rayon::prelude::*;

use super::pairs::two_places;
use super::sheet::Sheet;
use super::{Names, Pick, PickFile, PickFormat, PickReader, Role, blank_nulls, roles};
use crate::Error;

/// The row that ends a polygon.
const END_OF_POLYGON: f64 = 999.0;

pub fn picks(path: &Path, mut sheet: Sheet<'_>, options: &PickReader) -> Result<PickFile, Error> {
    let mut file = PickFile::new(path, PickFormat::Columns);
    file.notes.clone_from(&sheet.notes);
    let roles = match &options.columns {
        Some(roles) if roles.len() > sheet.width || !roles::place(roles) => {
            return Err(file.error(format!(
                "it has {} columns; name no more than those, with the line numbers or x and y among them",
                sheet.width
            )));
        }
        Some(roles) => roles.clone(),
        None if roles::locates(&sheet.names) => named_roles(&sheet, &mut file),
        None => unnamed_roles(&sheet, &mut file),
    };
    file.picks.count = sheet.rows;
    for (column, &role) in roles.iter().enumerate() {
        fill(&mut file, &mut sheet, column, role, roles.contains(&Role::Time))?;
    }
    if roles.contains(&Role::Stick) {
        file.format = PickFormat::FaultSticks;
    } else if options.columns.is_none() && !roles::locates(&sheet.names) {
        // The column after the time, or else the one in its place, may number sticks or lines.
        number_parts(&mut file, &sheet, roles.len().min(sheet.width.saturating_sub(1)));
    }
    if sheet.preamble.iter().any(|line| line.starts_with("@File_Version")) {
        file.format = PickFormat::OpenWorks;
        file.in_depth |= sheet
            .preamble
            .iter()
            .any(|line| line.starts_with("#Horizon_data_domain") && line.contains("DEPTH"));
    }
    if !roles.contains(&Role::Crossline) && !file.picks.unnamed_pair {
        file.picks.lines.reverse();
    }
    split_polygons(&mut file);
    Ok(file)
}

fn fill(
    file: &mut PickFile,
    sheet: &mut Sheet<'_>,
    column: usize,
    role: Role,
    has_time: bool,
) -> Result<(), Error> {
    let picks = &mut file.picks;
    let list = match role {
        Role::Inline => &mut picks.lines[0],
        Role::Crossline => &mut picks.lines[1],
        Role::X => &mut picks.xy[0],
        Role::Y => &mut picks.xy[1],
        Role::Throw => &mut picks.throw_m,
        Role::Depth if has_time => return Ok(()),
        Role::Time | Role::Depth => &mut picks.z,
        Role::Skip => return Ok(()),
        Role::Label => {
            picks.unfaulted = sheet.texts(column).map(says_no).collect();
            return Ok(());
        }
        Role::Name | Role::Stick => {
            let mut names = Names::default();
            let indices = sheet.texts(column).map(|text| names.index(text)).collect();
            match role {
                Role::Name => (picks.name, file.names) = (indices, names.into_list()),
                _ => picks.part = indices,
            }
            return Ok(());
        }
    };
    file.in_depth |= role == Role::Depth;
    *list = sheet.take_numbers(&file.path, column)?;
    list.par_chunks_mut(1 << 16).for_each(blank_nulls);
    Ok(())
}

/// Takes `column` for the numbers of sticks or lines, if it holds whole numbers in runs of rows.
fn number_parts(file: &mut PickFile, sheet: &Sheet<'_>, column: usize) {
    if column < 2 {
        return;
    }
    let (mut seen, mut last, mut parts) = (BTreeSet::new(), None, Vec::new());
    for key in file.picks.iter().map(|pick| pick.name).zip(sheet.texts(column)) {
        if last.replace(key) != Some(key) && (key.1.parse::<u32>().is_err() || !seen.insert(key)) {
            return;
        }
        parts.push(seen.len() - 1);
    }
    if 2 * seen.len() <= parts.len() {
        file.picks.part = parts;
    }
}

fn says_no(label: &str) -> bool {
    const NO: [&str; 9] = ["", "no", "n", "false", "none", "否", "无", "无断层", "非断层"];
    let label = fold_name(label);
    label.replace(',', ".").parse::<f64>().is_ok_and(|number| number <= 0.0)
        || NO.contains(&&*label)
}

fn named_roles(sheet: &Sheet<'_>, file: &mut PickFile) -> Vec<Role> {
    let mut roles = roles::of_headers(&sheet.names);
    // On a 2D survey `line` is a name, not a number.
    let is_text = |column: usize| {
        sheet
            .texts(column)
            .all(|cell| cell.contains(char::is_alphabetic) && cell.parse::<f64>().is_err())
    };
    if let Some(column) = roles
        .iter()
        .position(|&role| role == Role::Inline)
        .filter(|&column| sheet.rows > 0 && is_text(column))
    {
        roles[column] = if roles.contains(&Role::Name) { Role::Skip } else { Role::Name };
    }
    // A column called just `fault` names faults, unless its only two values are a yes and a no.
    let is_label = |column: usize| {
        let values: BTreeSet<_> = sheet.texts(column).collect();
        matches!(&*fold_name(&sheet.names[column]), "fault" | "断层")
            && values.len() == 2
            && values.into_iter().any(says_no)
    };
    if let Some(column) = roles.iter().position(|&role| role == Role::Name)
        && !roles.iter().any(|role| matches!(role, Role::Label | Role::Stick))
        && is_label(column)
    {
        roles[column] = Role::Label;
    }
    // A time column is often named after its seam.
    let unknown: Vec<_> = (0..roles.len()).filter(|&column| roles[column] == Role::Skip).collect();
    let is_explained = roles
        .iter()
        .any(|role| matches!(role, Role::Time | Role::Depth | Role::Throw | Role::Name));
    if let ([column], false) = (unknown.as_slice(), is_explained)
        && sheet.numbers(&file.path, *column).is_ok()
    {
        let name = &sheet.names[*column];
        if roles::suggests_depth(name) {
            roles[*column] = Role::Depth;
        } else {
            roles[*column] = Role::Time;
            file.notes.push(format!("took the column `{name}` as the time"));
        }
    }
    roles
}

/// Columns without names: perhaps a name, then one or two pairs that give a place, then the time.
fn unnamed_roles(sheet: &Sheet<'_>, file: &mut PickFile) -> Vec<Role> {
    let is_name = sheet.width > 2
        && sheet
            .texts(0)
            .all(|cell| cell.contains(char::is_alphabetic) && cell.parse::<f64>().is_err());
    let mut roles = Vec::from_iter(is_name.then_some(Role::Name));
    let numbers = |column| sheet.numbers(&file.path, roles.len() + column).ok();
    let pairs = (sheet.width >= roles.len() + 5)
        .then(|| two_places([numbers(0)?, numbers(1)?, numbers(2)?, numbers(3)?], numbers(4)));
    match pairs.flatten() {
        Some(four) => roles.extend(four),
        None => {
            roles.extend([Role::Inline, Role::Crossline]);
            file.picks.unnamed_pair = true;
        }
    }
    roles.push(Role::Time);
    if sheet.width > roles.len() {
        file.notes.push(format!(
            "its {} columns have no known names; took column {} as the time",
            sheet.width,
            roles.len()
        ));
    }
    roles.truncate(sheet.width);
    roles
}

fn split_polygons(file: &mut PickFile) {
    let is_end = |pick: Pick| {
        pick.xy == [END_OF_POLYGON; 2] && (pick.z == END_OF_POLYGON || pick.z.is_nan())
    };
    if !file.picks.coordinates()[0].contains(&END_OF_POLYGON) || !file.picks.iter().any(is_end) {
        return;
    }
    file.format = PickFormat::Polygons;
    let corners: Vec<bool> = file.picks.iter().map(|pick| !is_end(pick)).collect();
    let ended = |part: &mut usize, &is_corner: &bool| {
        *part += usize::from(!is_corner);
        Some(*part)
    };
    file.picks.part = corners.iter().scan(0, ended).collect();
    file.picks.retain(&corners);
}
