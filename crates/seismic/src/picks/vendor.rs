//! Charisma and IESX, whose rows are tagged.

use std::path::Path;

use super::{Names, PickFile, PickFormat, content_lines, unless_null};
use crate::Error;

/// The words of a row that are `places` from its start, as numbers.
fn numbers<const N: usize>(
    file: &PickFile,
    line: usize,
    words: &[&str],
    places: [usize; N],
) -> Result<[f64; N], Error> {
    let mut values = [0.0; N];
    for (value, place) in values.iter_mut().zip(places) {
        let word = words.get(place).ok_or_else(|| {
            file.error(format!("row {line} is cut short; complete the row or remove it"))
        })?;
        *value = unless_null(word.parse().map_err(|_| {
            file.error(format!(
                "row {line} has `{word:.60}` where a number belongs; correct it or remove the row"
            ))
        })?);
    }
    Ok(values)
}

pub fn is_charisma(line: &str) -> bool {
    let rest = line.strip_prefix("INLINE").map(str::trim_start);
    rest.is_some_and(|rest| rest.starts_with([':', '-']))
}

/// `INLINE : 1 XLINE : 2 x y z` for a horizon, or `INLINE- 1 2 x y z name stick` for faults.
pub fn charisma(path: &Path, text: &str) -> Result<PickFile, Error> {
    let (mut file, mut names, mut sticks) =
        (PickFile::new(path, PickFormat::Charisma), Names::default(), Names::default());
    for (line, row) in content_lines(text) {
        let is_value = |word: &&str| !matches!(*word, "" | "-" | "INLINE" | "INLINE-" | "XLINE");
        let words: Vec<_> = row.split([' ', '\t', ':']).filter(is_value).collect();
        let [inline, crossline, x, y, z] = numbers(&file, line, &words, [0, 1, 2, 3, 4])?;
        let (mut fault, mut part) = (0, 0);
        if !row.contains("XLINE") {
            let [name, .., stick] = words[5..] else {
                return Err(file.error(format!("row {line} lacks a fault name and a stick number; complete the row or remove it")));
            };
            // The name runs up to the stick number, spaces and all.
            let offset = |word: &str| word.as_ptr().addr() - row.as_ptr().addr();
            (fault, part) =
                (names.index(row[offset(name)..offset(stick)].trim()), sticks.index(stick));
            file.format = PickFormat::FaultSticks;
        }
        file.picks.push([inline, crossline], [x, y], z);
        file.picks.name.push(fault);
        file.picks.part.push(part);
    }
    file.names = names.into_list();
    Ok(file)
}

/// Rows of `x y segment symbol z shotpoint cdp trace`, then `I inline` in 3D or a line's name in 2D.
pub fn iesx(path: &Path, text: &str) -> Result<PickFile, Error> {
    let (mut file, mut names, mut name) =
        (PickFile::new(path, PickFormat::Iesx), Names::default(), 0);
    let (mut lines_2d, mut segments) = (Names::default(), Names::default());
    for (line, row) in content_lines(text) {
        // OpendTect runs the next row on from `EOD`, and puts attributes on a line of their own.
        let row = row.strip_prefix("EOD").unwrap_or(row);
        let words: Vec<_> = row.split_whitespace().collect();
        if let Some(title) = row.trim_start().strip_prefix("PROFILE") {
            let mut tags = title.match_indices("TYPE").map(|(at, _)| &title[..at]);
            name = names.index(
                tags.find(|before| before.ends_with(char::is_whitespace)).unwrap_or(title).trim(),
            );
            file.in_depth |= matches!(words.last(), Some(&("m" | "ft")));
            continue;
        }
        if words.is_empty()
            || words[0] == "SNAPPING"
            || row.starts_with('\t') && !words[0].contains('E')
        {
            continue;
        }
        let [x, y, z, trace] = numbers(&file, line, &words, [0, 1, 4, 6])?;
        let lines = match words
            .iter()
            .skip(7)
            .position(|word| matches!(*word, "I" | "X"))
            .map(|tag| tag + 7)
        {
            Some(tag) if words[tag] == "I" => [numbers(&file, line, &words, [tag + 1])?[0], trace],
            Some(tag) => [trace, numbers(&file, line, &words, [tag + 1])?[0]],
            None => {
                lines_2d.index(words[words.len() - 1]);
                [f64::NAN, trace]
            }
        };
        file.picks.push(lines, [x, y], z);
        file.picks.name.push(name);
        file.picks.part.push(segments.index(words[2]));
    }
    // Several 2D lines reuse each other's trace numbers, so only coordinates can place them.
    if lines_2d.0.len() > 1 {
        file.picks.lines = Default::default();
    }
    file.names = names.into_list();
    Ok(file)
}
