//! Tells what rows stand for when their file does not say: bins, the corners of lines, or sticks.

use std::collections::HashSet;

use super::trace::time_near;
use crate::Horizon;
use crate::horizon::TIME_UNITS;
use crate::picks::{Frame, Pick};

/// Whether many of the rows lie well above the horizon and many well below it.
pub fn are_sticks(rows: &[Pick], frame: Frame<'_>, horizon: &Horizon) -> bool {
    const CLEAR_MS: f64 = 10.0;
    let beside = |pick: &Pick| Some((pick.z, time_near(horizon, frame.bin(pick)?)?));
    let times: Vec<_> = rows.iter().filter(|pick| pick.z.is_normal()).filter_map(beside).collect();
    TIME_UNITS.into_iter().any(|(scale, _)| {
        [-1.0, 1.0].into_iter().all(|side| {
            let clear = times.iter().filter(|(z, seam)| side * (z * scale - seam) > CLEAR_MS);
            6 * clear.count() > times.len()
        })
    })
}

/// Whether most rows are in a bin that touches no other row's, as the bins along a fault would.
pub fn are_apart(rows: &[Pick], frame: Frame<'_>) -> bool {
    let bins: HashSet<_> = rows.iter().filter_map(|pick| frame.bin(pick)).collect();
    let is_alone = |&&(row, column): &&(usize, usize)| {
        let mut around = ndarray::indices((3, 3)).into_iter().filter(|&step| step != (1, 1));
        !around.any(|(down, across)| {
            bins.contains(&((row + down).wrapping_sub(1), (column + across).wrapping_sub(1)))
        })
    };
    bins.len() > 1 && 2 * bins.iter().filter(is_alone).count() > bins.len()
}

/// The rows of each fault or part, if the file gives those and keeps the rows of each together.
pub fn lines(rows: &[Pick], is_named: bool) -> Option<Vec<&[Pick]>> {
    let key = |pick: &Pick| (pick.name, pick.part);
    let lines: Vec<_> = rows.chunk_by(|a, b| key(a) == key(b)).collect();
    let different = lines.iter().map(|line| key(&line[0])).collect::<HashSet<_>>().len();
    (different == lines.len() && different < rows.len() && (is_named || different > 1))
        .then_some(lines)
}
