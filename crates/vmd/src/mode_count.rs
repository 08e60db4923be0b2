//! How many modes a signal supports.

use std::f64::consts::LN_2;

use inrush_fault_core::stats;
use ndarray::{Array1, ArrayView1, s};

use crate::plan::Spectrum;
use crate::solver::{frequency, gain};
use crate::{Error, Init, VmdBuilder};

const MIN_PROMINENCE: f64 = 5.0;
const MIN_SEPARATION: f64 = 0.5;
/// The background is measured within this many filter half-widths of a centre.
const BACKGROUND_REACH: f64 = 4.0;

/// The evidence on the number of modes, from [`VmdBuilder::suggest_modes`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModeCount {
    /// The most modes that all have a `prominence` of 5 and a `separation` of 0.5, or more. It is
    /// `None` for a signal with no narrow-band part, such as white noise.
    pub suggested: Option<usize>,
    /// The result with one mode, with two, and so on.
    pub candidates: Vec<Candidate>,
}

/// How well one number of modes fits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The centre of each mode, in cycles per sample, from the lowest up.
    pub centre_frequencies: Vec<f64>,
    /// The residual's share of the signal's variance. It levels off once there are enough modes.
    pub residual_share: f64,
    /// The gap between the two closest centres, in filter half-widths of 1/√α; infinite for one
    /// mode. It is small when two modes share one component.
    pub separation: f64,
    /// For the faintest mode, its power over what it would draw from the background of the
    /// spectrum around it. It is near 1 for a mode of noise.
    pub prominence: f64,
    /// Whether the modes settled.
    pub converged: bool,
}

pub(crate) fn survey(
    settings: &VmdBuilder,
    signal: ArrayView1<'_, f64>,
    most: usize,
) -> Result<ModeCount, Error> {
    let with = |modes| settings.clone().init(Init::Peaks).modes(modes);
    let spectrum = with(most).plan(signal.len())?.spectrum(signal)?;
    let candidates: Vec<_> =
        (1..=most).map(|modes| candidate(&with(modes), &spectrum)).collect::<Result<_, _>>()?;
    let supported = |candidate: &Candidate| {
        candidate.prominence >= MIN_PROMINENCE && candidate.separation >= MIN_SEPARATION
    };
    let suggested = candidates.iter().rposition(supported).map(|index| index + 1);
    Ok(ModeCount { suggested, candidates })
}

fn candidate(settings: &VmdBuilder, spectrum: &Spectrum) -> Result<Candidate, Error> {
    let solution = spectrum.clone().solve(settings)?;
    let (mut residual, mut prominence) = (Array1::from(spectrum.bins.clone()), f64::MAX);
    for (index, (mode, &centre)) in solution.spectra.outer_iter().zip(&solution.centres).enumerate()
    {
        residual -= &mode;
        // Beside others, a mode that the user pinned at zero is wanted however faint it is.
        if !(settings.dc && index == 0 && settings.modes > 1) {
            prominence = prominence.min(power(mode) / background(settings, spectrum, centre));
        }
    }
    let centres = solution.centres;
    let gap = centres.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
    Ok(Candidate {
        centre_frequencies: centres,
        residual_share: power(residual.slice(s![1..])) / spectrum.variation(),
        separation: gap * settings.alpha.sqrt(),
        prominence,
        converged: solution.converged,
    })
}

fn power<'a>(bins: impl IntoIterator<Item = &'a f64>) -> f64 {
    bins.into_iter().map(|bin| bin * bin).sum()
}

/// The power that a mode at `centre` would hold if the spectrum near it were only noise.
fn background(settings: &VmdBuilder, spectrum: &Spectrum, centre: f64) -> f64 {
    let bins = &spectrum.bins;
    let offset = |bin| frequency(bin, bins.len()) - centre;
    let reach = (BACKGROUND_REACH / settings.alpha.sqrt()).max(frequency(16, bins.len()));
    // Bins go in pairs, since what a tone leaks can lie wholly in the odd or the even ones. The
    // median ignores the peaks, and for pairs in Gaussian noise it is 2·ln 2 times a bin's mean.
    let near = bins.windows(2).enumerate().filter(|&(bin, _)| offset(bin).abs() <= reach);
    let level = stats::median(near.map(|(_, pair)| power(pair))).unwrap_or(0.0) / (2.0 * LN_2);
    let width: f64 = (0..bins.len()).map(|bin| gain(settings.alpha, offset(bin)).powi(2)).sum();
    // Without noise, a mode must still be more than what rounding and early stopping leave.
    (level * width.max(1.0)).max(1e-6 * spectrum.variation())
}
