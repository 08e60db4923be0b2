//! Scenes drawn from wide ranges of geology and acquisition.

use inrush_fault_core::seed::Rng;
use inrush_fault_core::stats;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use super::earth::Earth;
use super::{
    Channel, CollapseColumn, Fault, Imaging, Layout, Picking, Relief, Scene, Strata, Stream,
};
use crate::Point;

impl Scene {
    /// A random scene on `rows` by `columns` bins. With one row it is a 2D line.
    ///
    /// Bins are 2.5 to 25 m, wavelets peak at 22 to 90 Hz, and throws reach 50 m. About one scene
    /// in ten has no fault.
    pub fn random(seed: u64, rows: usize, columns: usize) -> Self {
        let draw = &mut Draw(Stream::Scene.of(seed, 0));
        // Lines stand for regional and legacy data too: coarser, and with no bed that stands out.
        let regional = draw.chance(if rows == 1 { 0.5 } else { 0.08 });
        let bin_m = match regional {
            true => draw.one_of(&[[12.5; 2], [20.0; 2], [25.0; 2]]),
            false if draw.chance(0.55) => [5.0; 2],
            false => draw.one_of(&[
                [2.5; 2],
                [5.0, 10.0],
                [10.0, 5.0],
                [7.5; 2],
                [10.0; 2],
                [10.0; 2],
                [10.0; 2],
            ]),
        };
        let imaging = draw.imaging(regional);
        let mut scene = Self {
            seed,
            layout: Layout { rows, columns, bin_m, ..Layout::default() },
            strata: draw.strata(regional),
            picking: draw.picking(1000.0 / imaging.peak_hz, regional),
            imaging,
            ..Self::default()
        };
        scene.populate(draw);
        scene.fit_record(draw);
        scene
    }

    fn populate(&mut self, draw: &mut Draw) {
        let Layout { rows, columns, bin_m, .. } = self.layout;
        let (side_m, is_line) = (bin_m[0].max(bin_m[1]).max(5.0), rows == 1);
        let [north_m, east_m] = [rows as f64 * bin_m[0], columns as f64 * bin_m[1]];
        let anywhere = |draw: &mut Draw| {
            Point::new(draw.even(-0.05, 1.05) * east_m, draw.even(-0.05, 1.05) * north_m)
        };
        // As many things meet a line as would meet one inline of a survey.
        let blocks = ((if is_line { 36.0 * side_m } else { north_m }) * east_m
            / (100.0 * side_m).powi(2))
        .min(200.0);
        let count = |draw: &mut Draw, each: f64| (each * blocks + draw.even(0.0, 1.0)) as usize;
        let density = if draw.chance(0.1) { 0.0 } else { draw.even(4.0, 20.0) };
        // Surveys are mostly laid out along and across the main set of faults.
        let main_strike = match is_line {
            true => draw.even(-30.0, 30.0),
            false if draw.chance(0.65) => draw.one_of(&[0.0, 90.0]) + draw.even(-20.0, 20.0),
            false => draw.even(0.0, 180.0),
        };
        let scatter = draw.even(5.0, 25.0);
        // Faults that matter in a coarse survey are larger.
        let size =
            (side_m / 10.0).max(1.0) * (self.period_ms() / 20.0).max(1.0).powf(draw.even(0.0, 1.0));
        for _ in 0..count(draw, density) {
            let strike_deg = match draw.chance(0.75) || is_line {
                true => {
                    main_strike
                        + scatter * draw.normal().clamp(-2.0, 2.0)
                        + draw.one_of(&[0.0, 180.0])
                }
                false => draw.even(0.0, 360.0),
            };
            let centre = anywhere(draw);
            self.faults.push(draw.fault(centre, strike_deg, size, side_m));
        }
        // A line cannot show that a channel winds, so it needs more of them to learn from.
        let (channels, widest_m) =
            if is_line { (draw.log(0.8, 6.0), 30.0 * side_m) } else { (1.1, 150.0) };
        for _ in 0..count(draw, channels) {
            let (width_m, cuts_coal) = (draw.log(20.0, widest_m), draw.chance(0.6));
            self.channels.push(Channel {
                through: anywhere(draw),
                bearing_deg: draw.even(0.0, 360.0),
                width_m,
                meander_m: width_m * draw.even(0.0, 1.2),
                sand_m: draw.even(3.0, 15.0),
                above_m: if cuts_coal { 0.0 } else { draw.even(3.0, 60.0) },
                washout: if cuts_coal { draw.even(0.1, 1.0) } else { 0.0 },
            });
        }
        for _ in 0..count(draw, 0.6) {
            let radius_m = draw.log(12.0, 60.0);
            let (sag_m, loss) = (radius_m * draw.even(0.03, 0.3), draw.even(0.3, 1.0));
            self.collapse_columns.push(CollapseColumn {
                centre: anywhere(draw),
                radius_m,
                sag_m,
                loss,
            });
        }
        // Along a line, drapes, rolls and whatever lies beside it all look like gentle steps.
        let flexures = if is_line { (blocks * draw.sometimes(0.8, 24.0)) as usize } else { 0 };
        for _ in 0..flexures {
            let (centre, strike_deg) = (anywhere(draw), draw.even(0.0, 360.0));
            let (fault, width) = (draw.fault(centre, strike_deg, size, side_m), draw.log(2.0, 8.0));
            self.flexures.push(Fault {
                throw_m: size * width * draw.log(0.1, 0.45),
                drag_m: width * side_m,
                height_m: draw.log(15.0, 500.0),
                damage_per_m: 0.0,
                ..fault
            });
        }
    }

    /// Chooses the samples so that the record holds the seam and some periods on either side.
    fn fit_record(&mut self, draw: &mut Draw) {
        let period_ms = self.period_ms();
        let finest =
            [4.0, 2.0, 1.0].into_iter().find(|interval| period_ms / interval >= 7.0).unwrap_or(1.0);
        let interval_ms = if finest > 1.0 && draw.chance(0.3) { finest / 2.0 } else { finest };
        let Layout { rows, columns, bin_m, .. } = self.layout;
        let (north_m, east_m) = (rows as f64 * bin_m[0], columns as f64 * bin_m[1]);
        // A long line would otherwise need a very long record.
        self.strata.dip_deg =
            self.strata.dip_deg.min((150.0 / north_m.max(east_m)).atan().to_degrees());
        let earth = Earth::new(self);
        let places = (0..81).map(|node| {
            Point::new(f64::from(node % 9) * east_m / 8.0, f64::from(node / 9) * north_m / 8.0)
        });
        let (top_m, bottom_m) =
            stats::range(places.map(|place| earth.structure_m(place))).unwrap_or_default();
        let [above_ms, below_ms] =
            [(); 2].map(|()| period_ms * if draw.chance(0.2) { draw.even(2.0, 5.0) } else { 5.5 });
        self.layout.interval_ms = interval_ms;
        self.layout.start_ms = (self.strata.seam_ms + top_m * self.ms_per_m() - above_ms).round();
        self.layout.samples =
            ((above_ms + (bottom_m - top_m) * self.ms_per_m() + below_ms) / interval_ms) as usize;
    }
}

struct Draw(Rng);

impl Draw {
    fn even(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    fn log(&mut self, low: f64, high: f64) -> f64 {
        self.even(low.ln(), high.ln()).exp()
    }

    fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.0.random_bool(chance)
    }

    /// Up to `most` with this chance, and otherwise zero.
    fn sometimes(&mut self, chance: f64, most: f64) -> f64 {
        f64::from(self.chance(chance)) * self.even(0.0, most)
    }

    fn one_of<T: Copy + Default>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.0).copied().unwrap_or_default()
    }

    fn imaging(&mut self, regional: bool) -> Imaging {
        let ricker = self.chance(0.4);
        // Noise that differs from trace to trace averages out, so a usable survey can have more.
        let grainy = self.chance(if regional { 0.15 } else { 0.5 });
        // Statics and changes of velocity in the overburden grow with the scale of the survey.
        let scale = if regional { self.even(1.0, 3.0) } else { 1.0 };
        Imaging {
            peak_hz: if regional {
                self.log(22.0, 55.0)
            } else {
                self.even(32.0, 62.0) + self.sometimes(0.5, 28.0)
            },
            low_slope: if ricker { 2.0 } else { self.even(1.0, 3.0) },
            high_slope: if ricker { 2.0 } else { self.even(1.7, 5.0) },
            phase_deg: self.one_of(&[0.0, 180.0]) + 30.0 * self.normal().clamp(-3.0, 3.0),
            aperture_deg: self.even(22.0, 65.0),
            aperture_taper: self.even(0.2, 0.9),
            snr: if regional { self.log(6.0, 50.0) } else { self.log(3.5, 30.0) }
                * if grainy { 0.55 } else { 1.0 },
            unmigrated_noise: if grainy { self.even(0.5, 0.97) } else { self.log(0.01, 0.6) },
            patchiness: self.even(0.0, 0.3),
            statics_ms: self.sometimes(0.7, 0.4),
            smooth_statics_ms: scale * self.sometimes(0.85, 0.7),
            statics_width_m: scale * self.log(12.0, 100.0),
            footprint: self.sometimes(0.7, 0.1),
            dead_share: self.sometimes(0.15, 0.06),
        }
    }

    fn strata(&mut self, regional: bool) -> Strata {
        let other_seam = |draw: &mut Self| {
            [draw.even(12.0, 110.0) * draw.one_of(&[-1.0, 1.0, 1.0]), draw.log(0.4, 3.0)]
        };
        let relief = |draw: &mut Self, [narrow, wide]: [f64; 2], slope: f64| {
            let width_m = draw.log(narrow, wide);
            Relief { height_m: width_m * slope * draw.even(0.1, 1.0), width_m }
        };
        let folds: &[_] = match regional {
            true => &[([400.0, 1500.0], 0.02), ([120.0, 400.0], 0.015), ([30.0, 120.0], 0.015)],
            false => &[([200.0, 700.0], 0.025), ([60.0, 200.0], 0.012)],
        };
        Strata {
            velocity_m_per_s: if regional {
                self.even(2000.0, 3500.0)
            } else {
                self.even(2600.0, 4000.0)
            },
            seam_ms: 400.0,
            dip_deg: self.even(0.0, 6.0) + self.sometimes(0.2, 6.0),
            dip_bearing_deg: self.even(0.0, 360.0),
            thickness_m: self.log(2.0, 9.0),
            thickness_variation: self.even(0.03, 0.3),
            thickness_width_m: self.log(50.0, 300.0),
            parting_m: self.sometimes(0.35, 8.0),
            host_contrast: if regional { self.log(0.08, 0.4) } else { self.log(0.008, 0.14) },
            bed_m: self.log(3.0, 12.0),
            lensing: self.even(0.05, if regional { 0.4 } else { 0.7 }),
            folds: folds.iter().map(|&(widths_m, slope)| relief(self, widths_m, slope)).collect(),
            rolls: relief(self, [20.0, 80.0], 0.008),
            other_seams: (0..self.0.random_range(0..4)).map(|_| other_seam(self)).collect(),
        }
    }

    fn picking(&mut self, period_ms: f64, regional: bool) -> Picking {
        Picking {
            peak: self.chance(0.5),
            slips: self.chance(if regional { 0.4 } else { 0.08 }),
            search_periods: self.even(0.25, 0.65),
            smoothing_bins: self.sometimes(0.4, 7.0),
            jitter_ms: self.sometimes(0.2, 0.06 * period_ms),
            skipped_share: self.sometimes(0.12, 0.2),
            gap_share: self.sometimes(0.12, 0.15),
        }
    }

    /// `size` scales the throw.
    fn fault(&mut self, centre: Point, strike_deg: f64, size: f64, bin_m: f64) -> Fault {
        // Small faults outnumber large ones.
        let usual_m = 1.7 * 9f64.powf(self.even(0.0, 1.0).powf(1.3));
        let throw_m =
            if self.chance(0.03) { self.log(15.0, 50.0) } else { size * usual_m }.min(50.0);
        // Some run far for their throw, so that length alone does not give it away.
        let stretch = self.log(0.6, 2.0) * (1.0 + self.sometimes(0.1, 2.0));
        let length_m = (85.0 * throw_m.powf(0.55) * stretch).max(bin_m * self.even(12.0, 24.0));
        let reverse = self.chance(0.15);
        Fault {
            centre,
            strike_deg,
            length_m,
            throw_m,
            reverse,
            dip_deg: if reverse { self.even(30.0, 65.0) } else { self.even(48.0, 85.0) },
            taper: self.even(0.5, 1.4),
            bend_deg: (18.0 * self.normal()).clamp(-60.0, 60.0),
            wander_m: self.sometimes(0.4, 0.02 * length_m.min(500.0)) * self.one_of(&[-1.0, 1.0]),
            height_m: length_m * self.log(0.1, 1.2),
            reach_m: length_m * self.log(0.25, 2.0),
            drag_m: self.sometimes(0.25, 2.0 * bin_m),
            damage_per_m: self.sometimes(0.5, 0.06),
        }
    }
}
