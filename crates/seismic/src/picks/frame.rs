//! Decides whether a file's line numbers or its coordinates put it on a survey.

use inrush_fault_core::geometry::Point;
use inrush_fault_core::stats;

use super::{Pick, PickFile};
use crate::{Error, Grid, Numbering, Survey};

/// The place of a zone's number in an easting.
const ZONE: f64 = 1e6;

/// A way to find picks on a grid.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    grid: &'a Grid,
    key: Key,
    /// What is added to an easting to give it the zone prefix of the survey's, or none.
    prefix: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Lines,
    /// Only the number along a 2D line.
    Trace,
    SwappedLines,
    Map,
    /// The northing first, as Chinese survey drawings have it.
    SwappedMap,
}

impl<'a> Frame<'a> {
    /// The frame in which `picks`, of `file`, fall on `survey`.
    pub fn choose(
        file: &PickFile,
        picks: &[Pick],
        survey: &'a Survey,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let grid = survey.grid();
        let unnumbered = matches!(survey.numbering(), Some(Numbering::Cdp | Numbering::Order));
        let one_line = picks
            .iter()
            .all(|pick| pick.lines[0].is_nan() || unnumbered && pick.lines[0] == picks[0].lines[0]);
        let lines = Self {
            grid,
            key: if one_line && grid.is_line() { Key::Trace } else { Key::Lines },
            prefix: 0.0,
        };
        let [map, swapped_map, swapped_lines] =
            [Key::Map, Key::SwappedMap, Key::SwappedLines].map(|key| Self { key, ..lines });
        let sample = || picks.iter().step_by(picks.len() / 20_000 + 1);
        let hits = |frame: Self| sample().filter(|pick| frame.bin(pick).is_some()).count();
        let (by_lines, by_map) = (hits(lines), hits(map));
        let mismatch = |remedy: &str| {
            let path = file.path.display();
            Error::Mismatch(format!(
                "{path} covers {}, but the survey covers {grid}; {remedy}",
                file.summary().extent()
            ))
        };
        if by_lines > 0 && by_map > 0 {
            if file.picks.unnamed_pair {
                let whole =
                    sample().all(|pick| pick.lines.iter().all(|number| number.fract() == 0.0));
                return match (whole && by_lines > 2 * by_map, !whole || by_map > 2 * by_lines) {
                    (false, false) if !lines.agrees_with(map, sample()) => Err(mismatch(
                        "its first two columns could be line numbers or coordinates, so name them in a header or with --horizon-columns",
                    )),
                    (_, is_map) => Ok(if is_map { map } else { lines }),
                };
            }
            return lines.agrees_with(map, sample()).then_some(lines).ok_or_else(|| {
                mismatch("its line numbers and its coordinates put it in different places, so keep one pair with --horizon-columns")
            });
        }
        if by_map > 0 {
            return Ok(map);
        }
        // Where the two axes have much the same numbers, most picks fit either way.
        let (swapped, all) = (hits(swapped_lines), sample().count());
        if swapped > 2 * by_lines || swapped == all && all >= 100 && 20 * by_lines < 19 * all {
            return Err(mismatch(
                "its inlines and crosslines look swapped, so name its columns in a header or with --horizon-columns, or give the survey's --line-bytes",
            ));
        }
        if by_lines > 0 {
            return Ok(lines);
        }
        let rezoned = [map, swapped_map].into_iter().filter_map(|frame| frame.rezoned(sample()));
        if let Some(frame) = [swapped_map].into_iter().chain(rezoned).find(|&frame| hits(frame) > 0)
        {
            notes.extend((frame.key == Key::SwappedMap).then(|| {
                "its x is the survey's northing and its y the easting, so they are swapped".into()
            }));
            notes.extend((frame.prefix != 0.0).then(|| {
                let (zone, done) = (
                    frame.prefix.abs() / ZONE,
                    if frame.prefix > 0.0 { "added" } else { "removed" },
                );
                format!("the zone prefix {zone} is {done} to match the survey's eastings")
            }));
            return Ok(frame);
        }
        Err(mismatch(
            "they do not overlap, so check that they belong together, or give --line-bytes or --horizon-columns",
        ))
    }

    /// This frame for eastings that have a Gauss-Krüger zone's number before them where the survey's
    /// have none, or the reverse.
    fn rezoned<'p>(self, picks: impl Iterator<Item = &'p Pick>) -> Option<Self> {
        let theirs = stats::median(picks.map(|pick| self.coordinates(pick)[0]))?;
        let zones = [self.grid.point(0.0, 0.0)?.x, theirs].map(|easting| (easting / ZONE).floor());
        let is_zone = |zone: &f64| (13.0..=45.0).contains(zone);
        (zones.contains(&0.0) && zones.iter().any(is_zone))
            .then_some(Self { prefix: ZONE * (zones[0] - zones[1]), ..self })
    }

    fn agrees_with<'p>(self, other: Self, picks: impl Iterator<Item = &'p Pick>) -> bool {
        let apart = picks.filter_map(|pick| {
            let (a, b) =
                (self.position(self.coordinates(pick))?, other.position(other.coordinates(pick))?);
            Some((a[0] - b[0]).hypot(a[1] - b[1]))
        });
        stats::median(apart).is_none_or(|bins| bins < 1.5)
    }

    /// The two numbers of a pick that this frame goes by.
    pub fn coordinates(self, pick: &Pick) -> [f64; 2] {
        let along_inline = self.grid.inlines.len == 1;
        match self.key {
            Key::Lines => pick.lines,
            Key::SwappedLines => [pick.lines[1], pick.lines[0]],
            Key::Trace if along_inline => [self.grid.inlines.first.into(), pick.lines[1]],
            Key::Trace => [pick.lines[1], self.grid.crosslines.first.into()],
            Key::Map => [pick.xy[0] + self.prefix, pick.xy[1]],
            Key::SwappedMap => [pick.xy[1] + self.prefix, pick.xy[0]],
        }
    }

    /// Whether picks are placed by their coordinates.
    pub fn is_map(self) -> bool {
        matches!(self.key, Key::Map | Key::SwappedMap)
    }

    /// The fractional row and column of [`coordinates`](Self::coordinates).
    pub fn position(self, [a, b]: [f64; 2]) -> Option<[f64; 2]> {
        match self.is_map() {
            true => self.grid.locate(Point::new(a, b)),
            false => Some([self.grid.inlines.position(a), self.grid.crosslines.position(b)]),
        }
    }

    pub fn bin_at(self, coordinates: [f64; 2]) -> Option<(usize, usize)> {
        self.grid.nearest(self.position(coordinates)?)
    }

    pub fn bin(self, pick: &Pick) -> Option<(usize, usize)> {
        self.bin_at(self.coordinates(pick))
    }

    /// The shorter side of a bin, in the units of [`coordinates`](Self::coordinates).
    pub fn bin_side(self) -> f64 {
        match self.grid.bin_m().filter(|_| self.is_map()) {
            Some([rows, columns]) => rows.min(columns) / self.grid.unit_m(),
            None => self.grid.inlines.step.min(self.grid.crosslines.step).into(),
        }
    }
}
