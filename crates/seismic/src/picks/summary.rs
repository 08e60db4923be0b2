use inrush_fault_core::math::ROUNDER;
use inrush_fault_core::stats;
use rayon::prelude::*;
use serde::Serialize;

use super::{PickFile, PickFormat};

/// What a file of picks holds. Each range is the lowest and the highest value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PickSummary {
    /// The file's layout.
    pub format: PickFormat,
    /// The rows or grid nodes.
    pub points: usize,
    /// Those that have a time or a depth.
    pub values: usize,
    /// The horizons or faults that the file names.
    pub names: Vec<String>,
    /// The inline numbers.
    pub inlines: Option<(f64, f64)>,
    /// The crossline numbers, or the trace numbers of a 2D line.
    pub crosslines: Option<(f64, f64)>,
    /// The eastings.
    pub x: Option<(f64, f64)>,
    /// The northings.
    pub y: Option<(f64, f64)>,
    /// The times or depths, as written.
    pub z: Option<(f64, f64)>,
    /// Whether the file says that it holds depths.
    pub in_depth: bool,
    /// What the reader assumed or left out.
    pub notes: Vec<String>,
}

impl PickSummary {
    /// The ranges of line numbers and coordinates, in words.
    pub fn extent(&self) -> String {
        let ranges = [
            ("inlines", self.inlines),
            ("crosslines", self.crosslines),
            ("x", self.x),
            ("y", self.y),
        ];
        let known: Vec<_> = ranges
            .iter()
            .filter_map(|&(name, range)| {
                range.map(|(low, high)| format!("{name} {low:.0} to {high:.0}"))
            })
            .collect();
        if known.is_empty() { "no known place".into() } else { known.join(", ") }
    }
}

impl PickFile {
    /// Describes the file. Two unnamed columns are shown as line numbers if they could be.
    pub fn summary(&self) -> PickSummary {
        let picks = &self.picks;
        let z = self
            .surface
            .as_ref()
            .and_then(|surface| surface.values.as_slice_memory_order())
            .unwrap_or(&picks.z);
        let spread =
            |list: &[f64]| list.par_chunks(1 << 15).map(Spread::of).reduce_with(Spread::and);
        let [lines, xy] =
            [&picks.lines, &picks.xy].map(|pair| pair.each_ref().map(|list| spread(list)));
        let are_lines =
            lines.iter().all(|spread| spread.is_some_and(|spread| spread.could_be_lines));
        let pairs = if picks.unnamed_pair && !are_lines { [xy, lines] } else { [lines, xy] };
        let [[inlines, crosslines], [x, y]] = pairs.map(|pair| pair.map(|spread| spread?.range));
        let (z_range, values) = spread(z).map_or((None, 0), |spread| (spread.range, spread.known));
        PickSummary {
            format: self.format,
            points: z.len().max(picks.count),
            values,
            names: self.names.clone(),
            inlines,
            crosslines,
            x: x.or(self.surface.as_ref().map(|surface| surface.x.into())),
            y: y.or(self.surface.as_ref().map(|surface| surface.y.into())),
            z: z_range,
            in_depth: self.in_depth,
            notes: self.notes.clone(),
        }
    }
}

/// What a summary needs of a list of numbers.
#[derive(Clone, Copy)]
struct Spread {
    range: Option<(f64, f64)>,
    known: usize,
    could_be_lines: bool,
}

impl Spread {
    fn of(list: &[f64]) -> Self {
        let is_line = |number: f64| (number.abs() < 1e5) & (number + ROUNDER - ROUNDER == number);
        Self {
            range: stats::range(list.iter().copied()),
            known: list.iter().filter(|value| !value.is_nan()).count(),
            could_be_lines: list.iter().fold(true, |all, &number| all & is_line(number)),
        }
    }

    fn and(self, other: Self) -> Self {
        let ends = self.range.into_iter().chain(other.range).flat_map(<[f64; 2]>::from);
        Self {
            range: stats::range(ends),
            known: self.known + other.known,
            could_be_lines: self.could_be_lines && other.could_be_lines,
        }
    }
}
