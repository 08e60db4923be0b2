//! Makes labels of a file's picks.

use super::{FaultBin, FaultLabels, shape, trace};
use crate::picks::{Frame, Pick};
use crate::{Error, Grid, Horizon, PickFile, PickFormat, Survey};

/// The bins of one fault, each with the same throw.
fn labelled(
    bins: impl IntoIterator<Item = (usize, usize)>,
    fault: usize,
    throw_m: f64,
) -> impl Iterator<Item = FaultBin> {
    let throw_m = Some(throw_m.abs()).filter(|throw| !throw.is_nan());
    bins.into_iter().map(move |(row, column)| FaultBin { row, column, fault, throw_m })
}

impl PickFile {
    /// Places the faults on `survey`: a row is a bin, a polygon covers its bins, and sticks are
    /// joined where they cut `horizon`. A fault's rows that lie apart are joined in their order.
    ///
    /// Faults keep their numbers if all have one, and are otherwise numbered from 1.
    pub fn labels(&self, survey: &Survey, horizon: &Horizon) -> Result<FaultLabels, Error> {
        horizon.check(survey)?;
        if self.surface.is_some() {
            return Err(self.error("it is a grid, not faults; give bins, fault sticks or polygons"));
        }
        let mut notes = self.notes.clone();
        let picks: Vec<_> = self.picks.iter().collect();
        let places = match self.format {
            PickFormat::Polygons | PickFormat::FaultSticks => trace::subdivided(&picks),
            _ => self.faulted_rows(&mut notes),
        };
        if places.is_empty() {
            return Ok(FaultLabels { bins: Vec::new(), notes });
        }
        let frame = Frame::choose(self, &places, survey, &mut notes)?;
        let bins: Vec<_> = match self.format {
            PickFormat::Polygons => {
                let polygons = picks.chunk_by(|a, b| a.part == b.part);
                let cover = |polygon: &[Pick]| {
                    labelled(
                        trace::polygon(polygon, frame, survey.grid()),
                        polygon[0].part + 1,
                        polygon[0].throw_m,
                    )
                };
                polygons.flat_map(cover).collect()
            }
            PickFormat::FaultSticks => {
                self.require_time(survey.time())?;
                self.of_sticks(&picks, frame, horizon, &mut notes)
            }
            _ if self.in_depth || !shape::are_sticks(&places, frame, horizon) => {
                self.of_rows(&places, frame, survey.grid(), &mut notes)
            }
            _ if self.has_parts() => {
                notes.push(
                    "its rows lie above and below the horizon, so they are read as fault sticks"
                        .into(),
                );
                self.of_sticks(&picks, frame, horizon, &mut notes)
            }
            _ => {
                return Err(self.error(
                    "its rows lie above and below the horizon, as fault sticks do; number the sticks in a \
                     column called `stick` or, if each row is a faulted bin, remove the times",
                ));
            }
        };
        if bins.is_empty() {
            let (low, high) = self.summary().z.unwrap_or_default();
            return Err(Error::Mismatch(format!(
                "the faults of {} run from {low} to {high} and nowhere meet the horizon, in a survey from {}; \
                 export them in two-way time, through the seam",
                self.path.display(),
                survey.time()
            )));
        }
        Ok(FaultLabels { notes, ..FaultLabels::new(bins) })
    }

    fn has_parts(&self) -> bool {
        self.picks.iter().any(|pick| pick.part > 0)
    }

    /// The number of each of the file's names.
    fn numbers(&self) -> Vec<usize> {
        let own: Option<Vec<_>> = self.names.iter().map(|name| name.parse().ok()).collect();
        own.filter(|own| !own.is_empty()).unwrap_or_else(|| (1..=self.names.len().max(1)).collect())
    }

    fn of_sticks(
        &self,
        picks: &[Pick],
        frame: Frame<'_>,
        horizon: &Horizon,
        notes: &mut Vec<String>,
    ) -> Vec<FaultBin> {
        notes.extend(
            self.names
                .is_empty()
                .then(|| "it names no faults, so all its sticks are joined as one".into()),
        );
        let (faults, numbers) = (trace::sticks(picks, frame, horizon, notes), self.numbers());
        faults
            .into_iter()
            .flat_map(|(first, bins)| labelled(bins, numbers[first.name], first.throw_m))
            .collect()
    }

    fn of_rows(
        &self,
        rows: &[Pick],
        frame: Frame<'_>,
        grid: &Grid,
        notes: &mut Vec<String>,
    ) -> Vec<FaultBin> {
        let numbers = self.numbers();
        let number =
            |pick: &Pick| if self.names.is_empty() { pick.part + 1 } else { numbers[pick.name] };
        let mut bins: Vec<_> = rows
            .iter()
            .flat_map(|pick| labelled(frame.bin(pick), number(pick), pick.throw_m))
            .collect();
        let (all, outside) = (self.picks.count, rows.len() - bins.len());
        notes.extend(
            (outside > 0).then(|| {
                format!("{outside} of its {all} rows are off the survey or have no place")
            }),
        );
        if grid.is_line() {
            return bins;
        }
        let corners = self.corners();
        let mut lines = shape::lines(&corners, self.is_named()).unwrap_or_default();
        lines.retain(|line| {
            line.iter().any(|corner| corner.throw_m != 0.0) && shape::are_apart(line, frame)
        });
        if !lines.is_empty() {
            notes.push(format!(
                "the rows of {} of its faults lie apart, so each one's are joined in their order",
                lines.len()
            ));
        } else if shape::are_apart(rows, frame) {
            notes.push(
                "most of its rows touch no other, and each labels one bin; if they are the corners of \
                 lines, list each fault's in order under one `fault_id`"
                    .into(),
            );
        }
        for line in lines {
            bins.extend(labelled(trace::polygon(line, frame, grid), number(&line[0]), f64::NAN));
        }
        bins
    }

    fn is_named(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty())
    }

    /// The rows that may be corners of a fault's line. Its tips may have a throw of zero.
    fn corners(&self) -> Vec<Pick> {
        let (is_marked_clear, is_named) = (self.is_marked_clear(), self.is_named());
        let belongs = |pick: &Pick| !is_named || !self.names[pick.name].is_empty();
        self.picks.iter().filter(|pick| belongs(pick) && !is_marked_clear(pick)).collect()
    }

    /// Tells whether a row's label declares it free of faults.
    fn is_marked_clear(&self) -> impl Fn(&Pick) -> bool {
        // Labels under no known header were read as times, but no time is just 0 or 1.
        let values = || self.picks.iter().map(|pick| pick.z);
        let times_are_labels = values().all(|z| z == 0.0 || z == 1.0) && values().any(|z| z == 1.0);
        move |pick| pick.unfaulted || times_are_labels && pick.z == 0.0
    }

    /// The rows, without those that a label or a throw of zero declares free of faults.
    fn faulted_rows(&self, notes: &mut Vec<String>) -> Vec<Pick> {
        let is_marked_clear = self.is_marked_clear();
        let is_clear = |pick: &Pick| is_marked_clear(pick) || pick.throw_m == 0.0;
        let rows: Vec<_> = self.picks.iter().filter(|pick| !is_clear(pick)).collect();
        let (all, clear) = (self.picks.count, self.picks.count - rows.len());
        notes.extend((clear > 0).then(|| {
            format!("{clear} of its {all} rows are marked 0, `no` or blank, and are left out")
        }));
        rows
    }
}
