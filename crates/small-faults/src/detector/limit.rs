//! Plants faults of known throw in the user's own traces, and counts how many are found.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use inrush_fault_core::{Progress, seed, stats};
use inrush_fault_seismic::synthetic::Imaging;
use inrush_fault_seismic::{Axis, Grid, Horizon, Survey, TimeAxis, cubic_weights};
use ndarray::{Array3, s};
use rand::RngExt;
use rayon::prelude::*;

use super::candidates::Element;
use super::cascade::{Cascade, Leads, Seam};
use super::draw;
use super::fabric::Fabric;
use super::maps::{Maps, PERIODS, Spot, spot};
use crate::{Coverage, Detection, DetectionLimit, Error, Trial};

const THROWS_M: [f64; 9] = [2.0, 3.0, 4.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0];
/// Without a velocity, this one chooses the throws and the blur. No throw in metres comes of it.
const USUAL_M_PER_S: f64 = 3200.0;
/// Without coordinates, this sets the blur.
const USUAL_BINS_PER_WAVELENGTH: f64 = 8.0;
/// The faults of each throw, in a cube and on a line.
const SITES: [usize; 2] = [16, 40];
/// The half-width of the patch around a fault.
const PATCH: usize = 23;
/// A fault has its whole throw this far to either side of its centre, and dies out in as much again.
const HALF_LENGTH: i8 = 12;
/// The beds are displaced this many bins to either side.
const REACH: f32 = 70.0;
/// The horizontal run of a plane that dips at 65°.
const RUN: f32 = 0.466;

pub struct Planting<'a> {
    pub cascade: &'a Cascade,
    pub survey: &'a Survey,
    pub seam: &'a Seam,
    pub fabric: Fabric,
    pub detection: &'a Detection,
    pub threshold: f64,
}

impl Planting<'_> {
    /// Raises the throw until two in a row are found reliably.
    pub fn limit(&self, seed: u64, progress: Progress<'_>) -> Result<DetectionLimit, Error> {
        let (sites, mut trials) = (self.sites(seed), Vec::<Trial>::new());
        for (step, throw_m) in THROWS_M.into_iter().enumerate().filter(|_| !sites.is_empty()) {
            progress.report("planting faults", step, THROWS_M.len())?;
            let throw_ms = throw_m * 2000.0 / self.velocity();
            let shares: Vec<_> = sites
                .par_iter()
                .map(|&site| self.share_found(site, throw_ms as f32))
                .collect::<Result<_, _>>()?;
            let (found, throw_m) = (
                stats::mean(shares).unwrap_or(0.0),
                self.detection.velocity_m_per_s.map(|_| throw_m),
            );
            trials.push(Trial { throw_ms, throw_m, faults: sites.len(), found });
            if trials.last_chunk::<2>().is_some_and(|last| {
                last.iter().all(|trial| trial.found >= DetectionLimit::RELIABLE)
            }) {
                break;
            }
        }
        Ok(DetectionLimit {
            trials,
            length_bins: self.trace(Element { at: Spot::ZERO, down: Spot::ONE }).count(),
        })
    }

    fn velocity(&self) -> f64 {
        self.detection.velocity_m_per_s.unwrap_or(USUAL_M_PER_S)
    }

    /// The points at which a fault through `site` has its whole throw.
    fn trace(&self, site: Element) -> impl Iterator<Item = Spot> + Clone + use<> {
        let half = if self.seam.maps.line.is_some() { 0 } else { HALF_LENGTH };
        (-half..=half).map(move |along| site.at + f32::from(along) * Spot::I * site.down)
    }

    /// Random assessed places, clear of the faults that are there already.
    fn sites(&self, seed: u64) -> Vec<Element> {
        let (maps, rng) = (&self.seam.maps, &mut seed::stream(seed, 0));
        let taken = self.detection.near_faults(3);
        let assessed = self
            .detection
            .coverage
            .indexed_iter()
            .filter(|(_, coverage)| **coverage == Coverage::Assessed);
        let bins: Vec<_> = assessed.map(|(bin, _)| bin).collect();
        let draws = (0..if bins.is_empty() { 0 } else { 2000 }).map(|_| {
            let down = maps.line.map_or(Spot::cis(rng.random_range(0.0..TAU)), |step| {
                if rng.random() { step } else { -step }
            });
            Element {
                at: spot(bins[rng.random_range(0..bins.len())]) + rng.random_range(0.0..0.5) * down,
                down,
            }
        });
        let clear = |at: Spot| maps.has_data(at) && maps.nearest(at).is_some_and(|bin| !taken[bin]);
        draws
            .filter(|&site| self.trace(site).all(clear))
            .take(SITES[usize::from(maps.line.is_some())])
            .collect()
    }

    fn share_found(&self, site: Element, throw_ms: f32) -> Result<f64, Error> {
        let (rows, columns) = self.seam.maps.bins.dim();
        let span = |centre: f32, len: usize| {
            (centre as usize).saturating_sub(PATCH)..(centre as usize + PATCH + 1).min(len)
        };
        let patch = [span(site.at.im, rows), span(site.at.re, columns)];
        let site = Element { at: site.at - spot((patch[0].start, patch[1].start)), ..site };
        let (survey, horizon) = self.faulted(patch, site, throw_ms)?;
        let maps = Maps::measure(&survey, &horizon, self.seam.maps.period_ms, Progress::NONE)?;
        let seam = Seam::patch(maps, self.seam.background);
        let leads = seam.leads(&self.cascade.network, Progress::NONE)?;
        let leads = Leads { fabric: self.fabric.with(&leads.curves), ..leads };
        let verdicts = self.cascade.verdicts(&seam, &leads, Progress::NONE)?;
        let [courses, _] = draw::courses(&seam.maps, &leads, &verdicts, self.threshold);
        let picks: Vec<_> = courses
            .iter()
            .flat_map(|course| &course.points)
            .map(|point| Spot::new(point.column as f32, point.row as f32))
            .collect();
        let is_found = |at: Spot| {
            picks
                .iter()
                .map(|pick| (pick - at) * site.down.conj())
                .any(|offset| offset.re.abs() <= 3.0 && offset.im.abs() <= 0.75)
        };
        Ok(stats::mean(self.trace(site).map(|at| f64::from(is_found(at)))).unwrap_or(0.0))
    }

    /// A copy of a patch of the survey, cut by a normal fault. Only the change is blurred, since
    /// the traces have been through their own migration.
    fn faulted(
        &self,
        [rows, columns]: [Range<usize>; 2],
        site: Element,
        throw_ms: f32,
    ) -> Result<(Survey, Horizon), Error> {
        let (time, period_ms) = (self.survey.time(), self.seam.maps.period_ms);
        let mut picks =
            self.detection.horizon_ms.slice(s![rows.clone(), columns.clone()]).to_owned();
        let on_record =
            picks.iter().map(|&pick| f64::from(pick)).filter(|&pick| time.contains(pick));
        let (top, bottom) = stats::range(on_record).unwrap_or_default();
        let sample = |ms: f64| time.position(ms).clamp(0.0, time.samples as f64 - 1.0) as isize;
        let margin_ms = (PERIODS / 2) as f64 * period_ms;
        let samples = sample(top - margin_ms)..sample(bottom + margin_ms) + 1;
        let time =
            TimeAxis::new(time.time_ms(samples.start as f64), time.interval_ms, samples.len());
        let mut traces = self.survey.read(rows, columns, samples)?;
        traces /= traces.fold(f32::MIN_POSITIVE, |size, value| size.max(value.abs()));
        let bin_m = self
            .survey
            .grid()
            .bin_m()
            .unwrap_or([self.velocity() * period_ms / 1000.0 / USUAL_BINS_PER_WAVELENGTH; 2]);
        let bins_per_m =
            (f64::from(site.down.im) / bin_m[0]).hypot(f64::from(site.down.re) / bin_m[1]);
        let run_per_ms = RUN * (self.velocity() / 2000.0 * bins_per_m) as f32;
        let mut change = Array3::zeros(traces.dim());
        for (bin, pick) in picks.indexed_iter_mut() {
            let offset = (spot(bin) - site.at) * site.down.conj();
            let fade = |share: f32| (PI / 2.0 * share.clamp(0.0, 1.0)).cos().powi(2);
            let half_ms = 0.5
                * throw_ms
                * fade(offset.im.abs() / f32::from(HALF_LENGTH) - 1.0)
                * fade(offset.re.abs() / REACH);
            let shift_ms = |below_ms: f32| {
                half_ms * (2.0 * (offset.re - run_per_ms * below_ms)).clamp(-1.0, 1.0)
            };
            let (trace, seam_ms) = (
                traces.slice(s![bin.0, bin.1, ..]),
                if pick.is_nan() { top.midpoint(bottom) } else { f64::from(*pick) },
            );
            for (index, change) in change.slice_mut(s![bin.0, bin.1, ..]).iter_mut().enumerate() {
                let from = index as f32
                    - shift_ms((time.time_ms(index as f64) - seam_ms) as f32)
                        / time.interval_ms as f32;
                let from = from.clamp(0.0, time.samples as f32 - 1.0);
                let near = (0..4).map(|tap| {
                    trace[(from as usize + tap).saturating_sub(1).min(time.samples - 1)]
                });
                let weights = cubic_weights(from - (from as usize) as f32);
                *change = near.zip(weights).map(|(value, weight)| value * weight).sum::<f32>()
                    - trace[index];
            }
            *pick += shift_ms(0.0);
        }
        let change = Imaging::default()
            .aperture(bin_m, self.velocity())
            .blur(change.view(), time.interval_ms);
        // Dead and muted samples stay zero.
        traces
            .zip_mut_with(&change, |sample, change| *sample += change * f32::from(*sample != 0.0));
        let grid = Grid::new(Axis::new(0, 1, picks.nrows()), Axis::new(0, 1, picks.ncols()));
        Ok((Survey::from_cube(grid, time, traces)?, Horizon::new(picks)))
    }
}
