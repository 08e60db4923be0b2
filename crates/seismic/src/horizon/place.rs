//! Puts the picks of a file on a survey's grid and time axis.

use std::path::Path;

use inrush_fault_core::stats;
use inrush_fault_io::fold_name;
use ndarray::Array2;

use super::{Horizon, fill};
use crate::picks::{Frame, Pick, Surface};
use crate::{Error, PickFile, PickFormat, PickReader, Survey, TimeAxis};

/// The milliseconds in each unit that times are written in.
pub(crate) const TIME_UNITS: [(f64, &str); 4] = [
    (1.0, "milliseconds"),
    (1000.0, "seconds"),
    (-1.0, "negative milliseconds"),
    (-1000.0, "negative seconds"),
];

impl PickReader {
    /// Reads a horizon file and places it on `survey`.
    pub fn horizon(&self, path: impl AsRef<Path>, survey: &Survey) -> Result<Horizon, Error> {
        self.read(path)?.horizon(survey, self.name.as_deref())
    }
}

impl PickFile {
    /// Places the horizon on `survey`. `name` chooses among several in the file.
    pub fn horizon(&self, survey: &Survey, name: Option<&str>) -> Result<Horizon, Error> {
        let mut horizon = self.picked_bins(survey, name)?;
        if let Some(filled) = fill::between_sparse_picks(&mut horizon.times_ms) {
            horizon.notes.push(format!(
                "it is coarser than the survey, so {filled} bins between its picks are interpolated"
            ));
        }
        horizon.check(survey)?;
        Ok(horizon)
    }

    /// As [`horizon`](Self::horizon), but only the bins that the file itself gives, as for seeds.
    pub fn picked_bins(&self, survey: &Survey, name: Option<&str>) -> Result<Horizon, Error> {
        if matches!(self.format, PickFormat::FaultSticks | PickFormat::Polygons) {
            return Err(
                self.error("it holds fault sticks or polygons, not a horizon; give it as --labels")
            );
        }
        self.require_time(survey.time())?;
        let mut notes = self.notes.clone();
        let values = match &self.surface {
            Some(surface) => self.sample(surface, survey)?,
            None => self.bin(&self.chosen(name)?, survey, &mut notes)?,
        };
        Ok(Horizon { times_ms: self.in_milliseconds(&values, survey.time(), &mut notes)?, notes })
    }

    pub(crate) fn require_time(&self, time: TimeAxis) -> Result<(), Error> {
        match self.in_depth.then(|| self.summary().z.unwrap_or_default()) {
            None => Ok(()),
            Some((low, high)) => Err(Error::Mismatch(format!(
                "{} holds depths, from {low} to {high}, but the survey runs from {time}; export it in two-way time",
                self.path.display()
            ))),
        }
    }

    /// The picks of the horizon `name` that have a time.
    fn chosen(&self, name: Option<&str>) -> Result<Vec<Pick>, Error> {
        let wanted = name
            .map(|name| self.names.iter().position(|found| fold_name(found) == fold_name(name)));
        if wanted == Some(None) || wanted.is_none() && self.names.len() > 1 {
            let names = self
                .names
                .iter()
                .take(20)
                .map(|name| format!("`{name}`"))
                .collect::<Vec<_>>()
                .join(", ");
            return Err(self.error(format!(
                "it names {} horizons ({names}); choose one of them with --horizon-name",
                self.names.len()
            )));
        }
        // Two bare columns are a trace number and a time.
        let is_2d = self.picks.unnamed_pair && self.picks.z.iter().all(|z| z.is_nan());
        let picks = self.picks.iter().map(|pick| match is_2d {
            true => Pick {
                lines: [f64::NAN, pick.lines[0]],
                xy: [f64::NAN; 2],
                z: pick.lines[1],
                ..pick
            },
            false => pick,
        });
        // No seam is at time zero, and some packages write it for a gap.
        let picks: Vec<_> = picks
            .filter(|pick| pick.z.is_normal() && wanted.is_none_or(|name| name == Some(pick.name)))
            .collect();
        if picks.is_empty() {
            return Err(self.error(
                "it holds no times; name the column of times in a header or with --horizon-columns",
            ));
        }
        Ok(picks)
    }

    fn sample(&self, surface: &Surface, survey: &Survey) -> Result<Array2<f64>, Error> {
        let grid = survey.grid();
        let values = Array2::from_shape_fn(grid.shape(), |(row, column)| {
            grid.point(row as f64, column as f64).map_or(f64::NAN, |point| surface.at(point))
        });
        if values.iter().all(|value| value.is_nan()) {
            return Err(Error::Mismatch(format!(
                "{} covers {}, but the survey covers {grid}; they do not overlap, so check that they belong \
                 together and that the survey has coordinates (--coordinate-bytes)",
                self.path.display(),
                self.summary().extent()
            )));
        }
        Ok(values)
    }

    /// Gives each bin the pick nearest its centre.
    fn bin(
        &self,
        picks: &[Pick],
        survey: &Survey,
        notes: &mut Vec<String>,
    ) -> Result<Array2<f64>, Error> {
        let (grid, frame) = (survey.grid(), Frame::choose(self, picks, survey, notes)?);
        let mut nearest = Array2::from_elem(grid.shape(), (f64::INFINITY, f64::NAN));
        let (mut outside, mut conflicts) = (0, 0);
        for pick in picks {
            let position = frame.position(frame.coordinates(pick));
            let Some(([row, column], bin)) =
                position.zip(position.and_then(|position| grid.nearest(position)))
            else {
                outside += 1;
                continue;
            };
            let miss = (row - bin.0 as f64).hypot(column - bin.1 as f64);
            let held = &mut nearest[bin];
            conflicts += usize::from(miss.max(held.0) < 0.05 && pick.z != held.1);
            // Of two picks at one place the shallower is kept, so that the order of rows cannot matter.
            if (miss, pick.z.abs()) < (held.0, held.1.abs()) {
                *held = (miss, pick.z);
            }
        }
        if 4 * conflicts > picks.len() - outside {
            return Err(self.error(format!(
                "{conflicts} bins have more than one time; export one horizon to a file"
            )));
        }
        notes
            .extend((conflicts > 0).then(|| {
                format!("{conflicts} bins have a second, deeper time, which is left out")
            }));
        notes.extend(
            (outside > 0)
                .then(|| format!("{outside} of its {} picks are off the survey", picks.len())),
        );
        Ok(nearest.mapv(|(_, value)| value))
    }

    /// Converts from the one unit that puts most of `values` within the record.
    fn in_milliseconds(
        &self,
        values: &Array2<f64>,
        time: TimeAxis,
        notes: &mut Vec<String>,
    ) -> Result<Array2<f32>, Error> {
        // A record may start at zero, but a seam lies later than this, so smaller times are seconds.
        const SHALLOWEST_MS: f64 = 10.0;
        let picked = || values.iter().copied().filter(|value| !value.is_nan());
        let (low, high) = stats::range(picked()).unwrap_or_default();
        let unit_of = |values: &[f64]| {
            let inside = |scale: f64| {
                let times = values.iter().map(|value| value * scale);
                times.filter(|&ms| time.contains(ms) && ms >= SHALLOWEST_MS).count()
            };
            TIME_UNITS.into_iter().find(|&(scale, _)| 2 * inside(scale) > values.len())
        };
        // Each value has one vote, or a package's own null, such as -1, could outvote the picks.
        let all: Vec<_> = picked().collect();
        let mut different = all.clone();
        different.sort_unstable_by(f64::total_cmp);
        different.dedup();
        let Some((scale, unit)) = unit_of(&different).or_else(|| unit_of(&all)) else {
            return Err(Error::Mismatch(format!(
                "{} runs from {low} to {high}, but the survey from {time}; give the horizon as two-way time in \
                 milliseconds or seconds, name its columns with --horizon-columns or, if the survey's headers are \
                 wrong, give --start-ms or --interval-ms",
                self.path.display()
            )));
        };
        if scale != 1.0 {
            notes.push(format!("it runs from {low} to {high} and the survey from {time}, so its times are taken as {unit}"));
        }
        let beyond = picked().filter(|value| !time.contains(value * scale)).count();
        notes.extend(
            (beyond > 0).then(|| {
                format!("{beyond} picks are outside the record, {time}, and are left out")
            }),
        );
        Ok(values.mapv(|value| {
            if time.contains(value * scale) { (value * scale) as f32 } else { f32::NAN }
        }))
    }
}
