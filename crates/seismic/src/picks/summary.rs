use inrush_fault_core::stats;
use serde::Serialize;

use super::{Pick, PickFile, PickFormat};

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
        let range = |field: fn(&Pick) -> f64, wanted: bool| {
            wanted.then(|| stats::range(self.picks.iter().map(field))).flatten()
        };
        let could_be_lines = self
            .picks
            .iter()
            .flat_map(|pick| pick.lines)
            .all(|number| number.abs() < 1e5 && number == f64::from(number as i32));
        let (has_lines, has_xy) =
            (!self.unnamed_pair || could_be_lines, !self.unnamed_pair || !could_be_lines);
        let nodes = self.surface.iter().flat_map(|surface| &surface.values).copied();
        let values = self.picks.iter().map(|pick| pick.z).chain(nodes);
        PickSummary {
            format: self.format,
            points: values.clone().count(),
            values: values.clone().filter(|value| !value.is_nan()).count(),
            names: self.names.clone(),
            inlines: range(|pick| pick.lines[0], has_lines),
            crosslines: range(|pick| pick.lines[1], has_lines),
            x: range(|pick| pick.xy[0], has_xy)
                .or(self.surface.as_ref().map(|surface| surface.x.into())),
            y: range(|pick| pick.xy[1], has_xy)
                .or(self.surface.as_ref().map(|surface| surface.y.into())),
            z: stats::range(values),
            in_depth: self.in_depth,
            notes: self.notes.clone(),
        }
    }
}
