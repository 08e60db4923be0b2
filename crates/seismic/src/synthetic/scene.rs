use inrush_fault_core::{InputError, check};
use serde::{Deserialize, Serialize};

use super::{Channel, CollapseColumn, Fault};
use crate::Point;

/// The most faults, channels, columns, folds or seams of a scene.
const MAX_PARTS: usize = 10_000;

/// Everything that decides a simulated survey. The default is an unfaulted 4 m seam at 400 ms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// Decides the shapes of folds, the host rock and the noise.
    pub seed: u64,
    /// The bins and the samples.
    pub layout: Layout,
    /// The beds.
    pub strata: Strata,
    /// The faults.
    pub faults: Vec<Fault>,
    /// Steps over which the beds bend without breaking. They move the beds as faults do, but are
    /// not labelled.
    pub flexures: Vec<Fault>,
    /// Sand channels in the roof, which may wash out the coal.
    pub channels: Vec<Channel>,
    /// Collapse columns.
    pub collapse_columns: Vec<CollapseColumn>,
    /// The wavelet, the resolution and the noise.
    pub imaging: Imaging,
    /// The flaws of the horizon.
    pub picking: Picking,
}

/// Declares each setting once: its field, its default and its range.
macro_rules! settings {
    ($(#[$about:meta])* $name:ident {
        $($(#[$doc:meta])* $field:ident = $default:expr, $range:expr;)*
    } $({ $($(#[$other_doc:meta])* $other:ident: $type:ty = $other_default:expr;)* })?) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($($(#[$other_doc])* pub $other: $type,)*)?
            $(
                $(#[$doc])*
                #[doc = concat!("\n\nIn `", stringify!($range), "`; the default is `", stringify!($default), "`.")]
                pub $field: f64,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($($other: $other_default,)*)? $($field: $default,)* }
            }
        }

        impl $name {
            pub(super) fn check(&self) -> Result<(), inrush_fault_core::InputError> {
                $(super::scene::within(stringify!($field), self.$field, $range)?;)*
                Ok(())
            }
        }
    };
}
pub(super) use settings;

pub(super) fn within(
    name: &'static str,
    value: f64,
    range: std::ops::RangeInclusive<f64>,
) -> Result<(), InputError> {
    check::parameter(
        name,
        value,
        range.contains(&value),
        format_args!("from {} to {}", range.start(), range.end()),
    )
}

settings! {
    /// The bins and the samples of a [`Scene`].
    Layout {
        /// The time of the first sample.
        start_ms = 300.0, -1e4..=1e4;
        /// The time between samples.
        interval_ms = 1.0, 0.1..=8.0;
    } {
        /// The inlines. One makes a 2D line.
        rows: usize = 96;
        /// The crosslines.
        columns: usize = 128;
        /// The samples of a trace, from 8 to 10,000.
        samples: usize = 200;
        /// The distance between rows and between columns, from 1 to 100 m.
        bin_m: [f64; 2] = [5.0; 2];
        /// The place of the first bin on the map.
        origin: Point = Point::default();
    }
}

settings! {
    /// Smooth random undulation.
    Relief {
        /// Its standard deviation.
        height_m = 0.0, 0.0..=200.0;
        /// About the distance from a crest to the next trough.
        width_m = 200.0, 1.0..=1e5;
    }
}

settings! {
    /// The beds of a [`Scene`], before faulting.
    Strata {
        /// The velocity of the host rock.
        velocity_m_per_s = 3200.0, 1000.0..=7000.0;
        /// The two-way time of the seam's roof in the middle of the survey.
        seam_ms = 400.0, -1e4..=1e4;
        /// The regional dip.
        dip_deg = 2.0, 0.0..=45.0;
        /// The bearing of that dip.
        dip_bearing_deg = 90.0, -360.0..=360.0;
        /// The mean thickness of the coal.
        thickness_m = 4.0, 0.1..=30.0;
        /// The standard deviation of its logarithm.
        thickness_variation = 0.12, 0.0..=1.0;
        /// The distance over which it changes.
        thickness_width_m = 120.0, 1.0..=1e5;
        /// The thickness that a parting reaches where the seam splits.
        parting_m = 0.0, 0.0..=30.0;
        /// The standard deviation of the host rock's reflection coefficients. The coal's is 0.45.
        host_contrast = 0.04, 0.0..=0.5;
        /// The mean thickness of the host rock's beds.
        bed_m = 6.0, 1.0..=100.0;
        /// How much those beds change sideways, from layer cake at 0 to lenses at 1.
        lensing = 0.3, 0.0..=1.0;
    } {
        /// The folds that all beds share.
        folds: Vec<Relief> = vec![Relief { height_m: 3.0, width_m: 250.0 }];
        /// The undulation of the seam alone.
        rolls: Relief = Relief { height_m: 0.2, width_m: 40.0 };
        /// Other seams: the depth of each below the main one (negative above) and its thickness, in metres.
        other_seams: Vec<[f64; 2]> = vec![[35.0, 1.2]];
    }
}

settings! {
    /// How a [`Scene`] is recorded and migrated.
    Imaging {
        /// The frequency at which the wavelet's spectrum peaks.
        peak_hz = 55.0, 5.0..=250.0;
        /// The power of frequency by which the spectrum rises below its peak: 2 for a Ricker wavelet.
        low_slope = 2.0, 0.5..=6.0;
        /// The power of frequency in the exponential decay above the peak: 2 for a Ricker wavelet.
        high_slope = 2.0, 1.0..=8.0;
        /// The wavelet's phase. At 0 the seam's roof is a trough, and at 180 a peak.
        phase_deg = 0.0, -360.0..=360.0;
        /// The steepest dip that the migration keeps, which limits lateral resolution.
        aperture_deg = 35.0, 5.0..=90.0;
        /// The share of that aperture over which it tapers off.
        aperture_taper = 0.5, 0.01..=1.0;
        /// The seam's peak amplitude over the RMS of the noise.
        snr = 12.0, 0.1..=1e6;
        /// The share of the noise's power that differs from trace to trace. The rest is migrated.
        unmigrated_noise = 0.2, 0.0..=1.0;
        /// The standard deviation of the logarithms of gain and of noise level over the survey.
        patchiness = 0.1, 0.0..=1.0;
        /// The standard deviation of time shifts that differ from trace to trace.
        statics_ms = 0.1, 0.0..=10.0;
        /// The standard deviation of time shifts that vary smoothly.
        smooth_statics_ms = 0.2, 0.0..=10.0;
        /// The distance over which those vary.
        statics_width_m = 30.0, 1.0..=1e5;
        /// The size of stripes along the lines, as a share of amplitude and in radians of phase.
        footprint = 0.03, 0.0..=0.5;
        /// The share of traces that are dead.
        dead_share = 0.0, 0.0..=0.9;
    }
}

settings! {
    /// How the horizon of a [`Scene`] departs from the peak or trough that it follows.
    Picking {
        /// How far from the true lobe a stronger one is picked instead, in periods.
        search_periods = 0.3, 0.0..=3.0;
        /// The standard deviation of a blur of the picks, in bins.
        smoothing_bins = 0.0, 0.0..=50.0;
        /// The standard deviation of errors that differ from pick to pick.
        jitter_ms = 0.0, 0.0..=20.0;
        /// About the share of the area, in patches, that is picked a cycle early or late.
        skipped_share = 0.0, 0.0..=0.5;
        /// About the share of the area, in patches, that is not picked.
        gap_share = 0.0, 0.0..=0.9;
    } {
        /// Whether it follows a peak rather than a trough.
        peak: bool = false;
        /// Whether it slips onto the nearer cycle across the largest fault, as a tracker does.
        slips: bool = false;
    }
}

impl Scene {
    pub(super) fn check(&self) -> Result<(), InputError> {
        let Self { layout, strata, .. } = self;
        check::count("rows", layout.rows, 1, 100_000)?;
        check::count("columns", layout.columns, 1, 100_000)?;
        check::count("samples", layout.samples, 8, 10_000)?;
        layout.bin_m.iter().try_for_each(|&side| within("bin_m", side, 1.0..=100.0))?;
        layout.check()?;
        let lists = [
            self.faults.len() + self.flexures.len(),
            self.channels.len(),
            self.collapse_columns.len(),
            strata.folds.len(),
            strata.other_seams.len(),
        ];
        lists.iter().try_for_each(|&len| check::count("parts of one kind", len, 0, MAX_PARTS))?;
        strata.check()?;
        strata.folds.iter().chain([&strata.rolls]).try_for_each(Relief::check)?;
        for &[depth, thickness] in &strata.other_seams {
            within("depth of another seam", depth, -1e4..=1e4)?;
            within("thickness of another seam", thickness, 0.0..=30.0)?;
        }
        self.steps().try_for_each(Fault::check)?;
        self.channels.iter().try_for_each(Channel::check)?;
        self.collapse_columns.iter().try_for_each(CollapseColumn::check)?;
        let centres = self
            .steps()
            .map(|fault| fault.centre)
            .chain(self.channels.iter().map(|channel| channel.through));
        let places = centres
            .chain(self.collapse_columns.iter().map(|column| column.centre))
            .chain([layout.origin]);
        places
            .flat_map(|place| [place.x, place.y])
            .try_for_each(|metres| within("a coordinate", metres, -1e9..=1e9))?;
        self.imaging.check()?;
        within(
            "peak_hz at this interval_ms",
            self.imaging.peak_hz,
            5.0..=250.0 / layout.interval_ms,
        )?;
        self.picking.check()
    }

    /// The faults and the flexures.
    pub(super) fn steps(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().chain(&self.flexures)
    }

    /// The period of the wavelet's peak frequency.
    pub(super) fn period_ms(&self) -> f64 {
        1000.0 / self.imaging.peak_hz
    }

    /// The two-way time across a metre of host rock.
    pub(super) fn ms_per_m(&self) -> f64 {
        2000.0 / self.strata.velocity_m_per_s
    }
}
