//! What a tile of windows says about each bin and its next neighbours.

use std::f32::consts::TAU;
use std::iter::once;
use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use rustfft::num_complex::Complex32;

use super::window::{CENTRE, LEN, PER_PERIOD, Signal, Window};
use super::{Bin, channel};

/// The samples from the seam to the middle of each gate above and below it.
pub const OUTER_LAGS: [isize; 6] = [-17, -12, -7, 7, 12, 17];
/// A horizon that moves by more periods than this between neighbours may have skipped a cycle.
const JUMP: f32 = 0.4;

const WIDE: &[f32] = &[0.15, 0.5, 0.85, 1.0, 0.85, 0.5, 0.15];
const NARROW: &[f32] = &[0.25, 0.75, 1.0, 0.75, 0.25];
const HALF: &[f32] = &[0.5, 1.0, 0.5];
/// The gates: the seam, its high frequencies, its lower and upper halves, and the outer ones.
const GATES: usize = 4 + OUTER_LAGS.len();

/// Σ weight · `b` · conj(`a`) over a gate centred `lag` samples from the seam, with `b` read `skew` later.
fn product(a: &Signal, b: &Signal, lag: isize, skew: usize, weights: &[f32]) -> Complex32 {
    let first = CENTRE.wrapping_add_signed(lag) - weights.len() / 2;
    weights
        .iter()
        .zip(&a[first..])
        .zip(&b[first + skew..])
        .map(|((weight, a), b)| b * a.conj() * weight)
        .sum()
}

fn products(a: &Trace<'_>, b: &Trace<'_>, skew: usize) -> [Complex32; GATES] {
    std::array::from_fn(|gate| match gate {
        0 => product(&a.window.full, &b.window.full, 0, skew, WIDE),
        1 => product(&a.window.high, &b.window.high, 0, skew, NARROW),
        2 => product(&a.stack, &b.stack, 1, skew, HALF),
        3 => product(&a.stack, &b.stack, -1, skew, HALF),
        _ => product(&a.stack, &b.stack, OUTER_LAGS[gate - 4], skew, WIDE),
    })
}

struct Trace<'a> {
    window: &'a Window,
    /// Its mean with its neighbours, since the phase of a weak bed is lost in one trace's noise.
    stack: Signal,
    /// How much later the stack's guide is than the trace's, in periods.
    stack_lag: f32,
    energies: [f32; GATES],
    /// In cycles a period.
    frequencies: [f32; GATES],
}

impl<'a> Trace<'a> {
    /// `near` gives each window of the stack, and how much later its guide is.
    fn new(window: &'a Window, near: impl Iterator<Item = (&'a Window, f32)>) -> Self {
        let (mut stack, mut lags, mut count) = ([Complex32::ZERO; LEN], 0.0, 0.0);
        for (other, lag) in near {
            stack.iter_mut().zip(&other.full).for_each(|(sum, value)| *sum += value);
            (lags, count) = (lags + lag, count + 1.0);
        }
        let (stack_lag, unset) = (lags / count, [0.0; GATES]);
        let trace = Self { window, stack, stack_lag, energies: unset, frequencies: unset };
        let frequency = |turn: Complex32| ((-turn).arg() / TAU + 0.5) * PER_PERIOD as f32;
        Self {
            energies: products(&trace, &trace, 0).map(|energy| energy.re + 1e-12),
            frequencies: products(&trace, &trace, 1).map(|turn| frequency(turn).clamp(0.4, 2.5)),
            ..trace
        }
    }
}

/// How a trace differs from its neighbour.
#[derive(Clone, Copy, Default)]
struct Link {
    /// How much later each timed channel is than the guide says, in periods.
    delays: [f32; channel::MEASURED_TIMES],
    incoherence: [f32; 2],
    skip: f32,
}

impl Link {
    fn new(a: &Trace<'_>, b: &Trace<'_>, rise: f32, recorded: impl Fn(isize) -> bool) -> Self {
        let products = products(a, b, 0);
        let delay = |gate: usize| {
            -products[gate].arg() / (TAU / 2.0 * (a.frequencies[gate] + b.frequencies[gate]))
        };
        let unlike = |gate: usize| {
            1.0 - (products[gate].norm_sqr() / a.energies[gate] / b.energies[gate]).sqrt()
        };
        let (seam, outer) = (delay(0), || (4..GATES).filter(|gate| recorded(OUTER_LAGS[gate - 4])));
        let mut delays = [seam; channel::MEASURED_TIMES];
        delays[channel::HIGH] = delay(1);
        delays[channel::THICKNESS] = delay(2) - delay(3);
        outer().for_each(|gate| {
            delays[channel::OUTER + gate - 4] = delay(gate) + b.stack_lag - a.stack_lag
        });
        let incoherence =
            [unlike(0), outer().map(unlike).sum::<f32>() / outer().count().max(1) as f32];
        let skip = if rise.abs() > JUMP {
            likeness(a.window, b.window, samples(rise)) - likeness(a.window, b.window, 0)
        } else {
            0.0
        };
        Self { delays, incoherence, skip }
    }

    /// The link that a horizon would give had it not skipped by `rise`, so that a fault at the
    /// skip keeps its side and throw.
    fn unskipped(
        self,
        a: &Trace<'_>,
        b: &Trace<'_>,
        rise: f32,
        recorded: impl Fn(isize) -> bool,
    ) -> Self {
        let (mut level, shift) = (*b.window, samples(rise));
        for signal in [&mut level.full, &mut level.high] {
            signal.rotate_right(shift.rem_euclid(LEN as isize) as usize);
        }
        let mut link = Self::new(a, &Trace::new(&level, once((&level, 0.0))), 0.0, recorded);
        let times = link.delays.iter_mut().enumerate().filter(|time| time.0 != channel::THICKNESS);
        times.for_each(|(_, delay)| *delay -= shift as f32 / PER_PERIOD as f32);
        Self { skip: self.skip, ..link }
    }
}

/// The whole samples nearest to `periods`, up to half a window.
fn samples(periods: f32) -> isize {
    (periods * PER_PERIOD as f32).round().clamp(-(CENTRE as f32), CENTRE as f32) as isize
}

/// The coherence of two whole windows when `b` is read `shift` samples earlier, with all times weighing alike.
fn likeness(a: &Window, b: &Window, shift: isize) -> f32 {
    let phase = |value: &Complex32| value / (value.norm_sqr() + 1e-4).sqrt();
    let pairs = (4..LEN - 4).filter_map(|k| {
        Some(phase(b.full.get(k.checked_add_signed(-shift)?)?) * phase(&a.full[k]).conj())
    });
    pairs.clone().sum::<Complex32>().norm() / pairs.count().max(1) as f32
}

/// Gives a missing trace the mean of its neighbours, if it has them on two opposite sides.
pub fn bridge(windows: &mut Array2<Option<Window>>, guide: ArrayView2<'_, f32>) {
    let mut bridged = Vec::new();
    for ((row, column), _) in
        windows.indexed_iter().filter(|(bin, window)| window.is_none() && !guide[*bin].is_nan())
    {
        let at = |row, column| windows.get((row, column))?.as_ref();
        let pairs = [
            at(row.wrapping_sub(1), column).zip(at(row + 1, column)),
            at(row, column.wrapping_sub(1)).zip(at(row, column + 1)),
        ];
        let around: Vec<_> = pairs.into_iter().flatten().flat_map(<[_; 2]>::from).collect();
        bridged.extend((!around.is_empty()).then(|| ((row, column), Window::mean(&around))));
    }
    bridged.into_iter().for_each(|(bin, window)| windows[bin] = Some(window));
}

/// Fills `out`, which is the part of the tile from `corner` on. A timed channel gets the divergence
/// of its delays. `guide` and `record` are in periods, and stacks reach `reach` bins.
pub fn tile(
    windows: &Array2<Option<Window>>,
    guide: ArrayView2<'_, f32>,
    record: &Range<f32>,
    reach: usize,
    corner: (usize, usize),
    mut out: ArrayViewMut2<'_, Bin>,
) {
    let traces = Array2::from_shape_fn(windows.dim(), |(row, column)| {
        let span = |centre: usize| centre.saturating_sub(reach)..=centre + reach;
        let bins = span(row).flat_map(|row| span(column).map(move |column| (row, column)));
        let near = bins.filter_map(|bin| {
            Some((windows.get(bin)?.as_ref()?, guide[bin] - guide[(row, column)]))
        });
        Some(Trace::new(windows[(row, column)].as_ref()?, near))
    });
    let links = [(1, 0), (0, 1)].map(|(down, across)| {
        Array2::from_shape_fn(traces.dim(), |from| {
            let to = (from.0 + down, from.1 + across);
            let (a, b) = (traces[from].as_ref()?, traces.get(to)?.as_ref()?);
            let recorded = |lag: isize| {
                record
                    .contains(&(guide[from] + (lag + 3 * lag.signum()) as f32 / PER_PERIOD as f32))
            };
            let rise = guide[to] - guide[from];
            let link = Link::new(a, b, rise, recorded);
            // A stack beside a skip mixes two cycles, so only single traces can be realigned.
            Some(if reach == 0 && link.skip > 0.0 {
                link.unskipped(a, b, rise, recorded)
            } else {
                link
            })
        })
    });
    for ((row, column), bin) in out.indexed_iter_mut() {
        let (row, column) = (corner.0 + row, corner.1 + column);
        let sides = [
            (0, row, column, 1.0),
            (1, row, column, 1.0),
            (0, row.wrapping_sub(1), column, -1.0),
            (1, row, column.wrapping_sub(1), -1.0),
        ];
        let around = sides.iter().filter_map(|&(axis, row, column, sign)| {
            Some((links[axis].get((row, column))?.as_ref()?, sign))
        });
        let count = around.clone().count() as f32;
        let Some(trace) = traces[(row, column)].as_ref().filter(|_| count > 0.0) else { continue };
        *bin = [0.0; channel::COUNT];
        for (link, sign) in around {
            bin.iter_mut()
                .zip(link.delays)
                .for_each(|(divergence, delay)| *divergence += sign * delay);
            bin[channel::INCOHERENCE] += link.incoherence[0] / count;
            bin[channel::OUTER_INCOHERENCE] += link.incoherence[1] / count;
            bin[channel::SKIP] += link.skip;
        }
        for index in [channel::INCOHERENCE, channel::OUTER_INCOHERENCE] {
            bin[index] = 0.5 * (bin[index].max(0.0) + 1e-4).ln();
        }
        bin[channel::AMPLITUDE] = 0.5 * trace.energies[0].ln();
        bin[channel::FREQUENCY] = trace.frequencies[0].ln();
    }
}
