//! The bins under fault polygons, and along the line where fault sticks cut a horizon.

use inrush_fault_core::stats;

use crate::horizon::TIME_UNITS;
use crate::picks::{Frame, Pick};
use crate::{Grid, Horizon};

type Bin = (usize, usize);

fn mix<const N: usize>(from: [f64; N], to: [f64; N], share: f64) -> [f64; N] {
    std::array::from_fn(|k| from[k] + share * (to[k] - from[k]))
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The picks with more between them, as a fault can cross a survey and have no vertex on it.
pub fn subdivided(picks: &[Pick]) -> Vec<Pick> {
    let steps = (20_000 / picks.len().max(1)).max(1);
    let between = picks.windows(2).filter(|pair| pair[0].name == pair[1].name).flat_map(|pair| {
        // Whole line numbers stay whole, since that is how they are told from coordinates.
        let lines = |share| match pair[0].lines.iter().all(|number| number.fract() == 0.0) {
            true => mix(pair[0].lines, pair[1].lines, share).map(f64::round),
            false => mix(pair[0].lines, pair[1].lines, share),
        };
        let shares = (1..steps).map(move |step| step as f64 / steps as f64);
        shares.map(move |share| Pick {
            lines: lines(share),
            xy: mix(pair[0].xy, pair[1].xy, share),
            ..pair[0]
        })
    });
    picks.iter().copied().chain(between).collect()
}

/// Places from `from` to `to`, at most half a bin apart, each with its share of the way.
fn walk(from: [f64; 2], to: [f64; 2], frame: Frame<'_>) -> impl Iterator<Item = ([f64; 2], f64)> {
    const MAX_STEPS: usize = 50_000;
    let steps = ((2.0 * distance(from, to) / frame.bin_side()).ceil() as usize).clamp(1, MAX_STEPS);
    (0..=steps)
        .map(move |step| step as f64 / steps as f64)
        .map(move |share| (mix(from, to, share), share))
}

fn polyline(vertices: &[[f64; 2]], frame: Frame<'_>) -> Vec<Bin> {
    let places =
        vertices.windows(2).flat_map(|pair| walk(pair[0], pair[1], frame)).map(|step| step.0);
    let mut bins: Vec<_> =
        places.chain(vertices.first().copied()).filter_map(|place| frame.bin_at(place)).collect();
    bins.dedup();
    bins
}

/// The bins on a line and, if it closes, inside it.
pub fn polygon(picks: &[Pick], frame: Frame<'_>, grid: &Grid) -> Vec<Bin> {
    let vertices: Vec<_> = picks.iter().map(|pick| frame.coordinates(pick)).collect();
    let mut bins = polyline(&vertices, frame);
    let ring: Option<Vec<_>> = vertices.iter().map(|&vertex| frame.position(vertex)).collect();
    let Some(ring) = ring.filter(|ring| ring.len() > 3 && ring.first() == ring.last()) else {
        return bins;
    };
    for row in 0..grid.inlines.len {
        let level = row as f64;
        let cut = ring.windows(2).filter(|edge| (edge[0][0] <= level) != (edge[1][0] <= level));
        let mut columns: Vec<_> = cut
            .map(|edge| mix(edge[0], edge[1], (level - edge[0][0]) / (edge[1][0] - edge[0][0]))[1])
            .collect();
        columns.sort_by(f64::total_cmp);
        for [left, right] in columns.as_chunks().0 {
            bins.extend(
                (left.ceil() as usize..(right.ceil() as usize).min(grid.crosslines.len))
                    .map(|column| (row, column)),
            );
        }
    }
    bins
}

/// The first pick of each fault, and the bins along the line through its sticks at the horizon.
pub fn sticks(
    picks: &[Pick],
    frame: Frame<'_>,
    horizon: &Horizon,
    notes: &mut Vec<String>,
) -> Vec<(Pick, Vec<Bin>)> {
    let mut picks = picks.to_vec();
    picks.sort_by_key(|pick| (pick.name, pick.part));
    let same_stick = |a: &Pick, b: &Pick| (a.name, a.part) == (b.name, b.part);
    let cuts = |picks: &[Pick], scale: f64| -> Vec<_> {
        picks.chunk_by(same_stick).filter_map(|stick| cut(stick, scale, frame, horizon)).collect()
    };
    let counted =
        TIME_UNITS.into_iter().rev().map(|(scale, unit)| (cuts(&picks, scale).len(), scale, unit));
    let (found, scale, unit) = counted.max_by_key(|entry| entry.0).unwrap_or_default();
    let missed = picks.chunk_by(same_stick).count() - found;
    notes.extend((scale != 1.0).then(|| format!("its times are taken as {unit}")));
    notes.extend(
        (missed > 0).then(|| {
            format!("{missed} sticks do not cut the horizon on the survey and are left out")
        }),
    );
    let line = |fault: &[Pick]| (fault[0], polyline(&along_strike(cuts(fault, scale)), frame));
    picks.chunk_by(|a, b| a.name == b.name).map(line).collect()
}

/// Where a stick first passes through the horizon.
fn cut(stick: &[Pick], scale: f64, frame: Frame<'_>, horizon: &Horizon) -> Option<[f64; 2]> {
    let below = stick.windows(2).flat_map(|pair| {
        walk(frame.coordinates(&pair[0]), frame.coordinates(&pair[1]), frame).filter_map(
            |(place, share)| {
                let [z] = mix([pair[0].z], [pair[1].z], share);
                Some((place, z * scale - time_near(horizon, frame.bin_at(place)?)?))
            },
        )
    });
    let below: Vec<_> = below.collect();
    let pair =
        below.windows(2).find(|pair| pair[0].1 * pair[1].1 <= 0.0 && pair[0].1 != pair[1].1)?;
    Some(mix(pair[0].0, pair[1].0, pair[0].1 / (pair[0].1 - pair[1].1)))
}

/// The horizon's time at a bin or, since horizons are left unpicked at faults, around it.
pub fn time_near(horizon: &Horizon, (row, column): Bin) -> Option<f64> {
    let times = horizon.times_ms();
    [0, 2, 5].into_iter().find_map(|reach| {
        let around =
            |index: usize, len: usize| index.saturating_sub(reach)..len.min(index + reach + 1);
        let patch =
            times.slice(ndarray::s![around(row, times.nrows()), around(column, times.ncols())]);
        stats::mean(patch.iter().map(|&time| time.into()))
    })
}

/// Sticks are numbered as they were drawn, so they are put in order from one end of the fault.
fn along_strike(mut cuts: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    let farthest =
        cuts.iter().copied().max_by(|a, b| distance(*a, cuts[0]).total_cmp(&distance(*b, cuts[0])));
    if let Some(end) = farthest {
        cuts.sort_by(|a, b| distance(*a, end).total_cmp(&distance(*b, end)));
    }
    cuts
}
