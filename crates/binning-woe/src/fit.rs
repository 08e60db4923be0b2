//! From the rows to each column's prebins, which ignore the labels, and on to its bins.

use inrush_fault_core::{InputError, Progress, check};
use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

use crate::classes;
use crate::evidence::{Counts, Evidence};
use crate::layout::{Layout, Ordinary, interval};
use crate::prebin::{self, Group};
use crate::rules::{Rules, Run};
use crate::{BinningBuilder, ColumnBins, Error, Method, Trend};

/// Rows, labels and settings that fit one another.
pub struct Table<'a> {
    pub settings: &'a BinningBuilder,
    pub x: ArrayView2<'a, f64>,
    y: Vec<bool>,
    pub totals: Counts,
}

impl<'a> Table<'a> {
    pub fn new<'x: 'a>(
        settings: &'a BinningBuilder,
        x: ArrayView2<'x, f64>,
        y: ArrayView1<'_, bool>,
    ) -> Result<Self, InputError> {
        check::shape(x, 2)?;
        settings.check(x.ncols())?;
        check::length("labels", y.len(), x.nrows())?;
        let y = y.to_vec();
        let totals: Counts = y.iter().copied().map(Counts::of).sum();
        if totals.negatives.min(totals.positives) == 0 {
            return Err(InputError::OneClass { rows: y.len() });
        }
        Ok(Self { settings, x: x.reborrow(), y, totals })
    }

    /// Hands `work` the number and the prebins of each column, in parallel.
    pub fn each_column<T: Send>(
        &self,
        stage: &str,
        progress: Progress<'_>,
        work: impl Fn(usize, Start) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let finished = progress.counter(stage, self.x.ncols());
        let mut turned = classes::turn(self.x, &self.y)?;
        let one = |(column, values)| {
            let result = work(column, self.start(column, values));
            Ok(finished().map(|()| result)?)
        };
        let cells = turned.as_slice_mut().expect("the turned table is in one piece");
        cells.par_chunks_mut(self.y.len()).enumerate().map(one).collect()
    }

    fn start(&self, column: usize, values: &mut [f64]) -> Start {
        let settings = self.settings;
        let special = settings.column_special_values.get(&column);
        let mut special = special.unwrap_or(&settings.special_values).clone();
        special.sort_by(f64::total_cmp);
        special.dedup();

        let (rows, apart) = classes::ordinary(values, self.totals.negatives, &special);
        let max_prebins = settings.prebins_for(rows[0].len() + rows[1].len());
        let (ordinary, mut counts) = match settings.method {
            _ if settings.categorical.contains(&column) => {
                categories(&prebin::distinct(rows), settings.min_category_rows)
            }
            Method::ChiMerge | Method::Optimal => intervals(&prebin::prebins(rows, max_prebins)),
            Method::EqualFrequency => {
                intervals(&prebin::equal_frequency(prebin::distinct(rows), settings.max_bins))
            }
            Method::EqualWidth => {
                let cuts = prebin::equal_width_cuts(&rows, settings.max_bins);
                let mut counts = vec![Counts::default(); cuts.len() + 1];
                rows[0].iter().for_each(|&value| counts[interval(&cuts, value)].negatives += 1);
                rows[1].iter().for_each(|&value| counts[interval(&cuts, value)].positives += 1);
                (Ordinary::Cuts(cuts), counts)
            }
        };
        // A column with no ordinary value still has one ordinary bin, which is empty.
        counts.resize(counts.len().max(1), Counts::default());
        counts.extend(apart);
        let (layout, rules) = (Layout { ordinary, special }, self.rules(column));
        Start { layout, counts, rules, max_prebins }
    }

    fn rules(&self, column: usize) -> Rules {
        let BinningBuilder { method, max_bins, smoothing, .. } = *self.settings;
        let settings = self.settings;
        let trend = settings.column_trends.get(&column).unwrap_or(&settings.trend);
        Rules {
            method,
            max_bins,
            // Without the allowance, 0.07 × 100 would round up to 8.
            min_rows: (settings.min_bin_share * self.y.len() as f64 - 1e-9).ceil() as usize,
            threshold: if method == Method::ChiMerge { settings.chi_square_threshold } else { 0.0 },
            trend: if settings.categorical.contains(&column) { Trend::Any } else { *trend },
            evidence: Evidence { totals: self.totals, smoothing },
        }
    }
}

fn intervals(groups: &[Group]) -> (Ordinary, Vec<Counts>) {
    let cuts = groups.windows(2).map(|pair| pair[0].cut_before(pair[1])).collect();
    (Ordinary::Cuts(cuts), groups.iter().map(|group| group.counts).collect())
}

/// A prebin for each category, except that the rare ones share one.
fn categories(groups: &[Group], min_rows: usize) -> (Ordinary, Vec<Counts>) {
    let (mut known, mut counts, mut pool) = (Vec::new(), Vec::new(), None);
    for group in groups {
        let fresh = counts.len();
        let prebin =
            if group.counts.rows() < min_rows { *pool.get_or_insert(fresh) } else { fresh };
        counts.resize(fresh.max(prebin + 1), Counts::default());
        counts[prebin] += group.counts;
        known.push((group.low, prebin));
    }
    (Ordinary::Categories(known), counts)
}

/// One column in its prebins.
pub struct Start {
    pub layout: Layout,
    pub counts: Vec<Counts>,
    rules: Rules,
    max_prebins: usize,
}

impl Start {
    pub fn finish(self) -> ColumnBins {
        let (prebins, apart) = self.split(&self.counts);
        let (order, runs) = self.join(prebins);
        let counts: Vec<_> =
            runs.iter().map(|run| run.counts).chain(apart.iter().copied()).collect();
        let ordinary = match self.layout.ordinary {
            Ordinary::Cuts(cuts) => {
                Ordinary::Cuts(runs[1..].iter().map(|run| cuts[run.first - 1]).collect())
            }
            Ordinary::Categories(mut known) => {
                let mut bins = vec![0; order.len()];
                for (rank, &prebin) in order.iter().enumerate() {
                    bins[prebin] = runs.partition_point(|run| run.first <= rank) - 1;
                }
                known.iter_mut().for_each(|entry| entry.1 = bins[entry.1]);
                Ordinary::Categories(known)
            }
        };
        let layout = Layout { ordinary, special: self.layout.special };
        ColumnBins::new(layout, &counts, self.rules.evidence.smoothing)
    }

    /// What the finished column would have if its prebins held `counts`.
    pub fn information_value(&self, counts: &[Counts]) -> f64 {
        let (prebins, apart) = self.split(counts);
        let bins =
            self.join(prebins).1.into_iter().map(|run| run.counts).chain(apart.iter().copied());
        bins.map(|counts| self.rules.evidence.information_value(counts)).sum()
    }

    /// The ordinary prebins, and the bins of special and missing values.
    fn split<'c>(&self, counts: &'c [Counts]) -> (&'c [Counts], &'c [Counts]) {
        counts.split_at(counts.len() - self.layout.special.len() - 1)
    }

    /// The order in which categories were put, and the runs along that order.
    fn join(&self, prebins: &[Counts]) -> (Vec<usize>, Vec<Run>) {
        if let Ordinary::Cuts(_) = self.layout.ordinary {
            return (Vec::new(), self.rules.join(prebins));
        }
        let mut order: Vec<usize> = (0..prebins.len()).collect();
        order.sort_by(|&a, &b| prebins[a].rate().total_cmp(&prebins[b].rate()));
        // Ranks stand in for values, so that many categories are prebinned as numbers are.
        let ranked = order.iter().enumerate().map(|(rank, &prebin)| Group {
            low: rank as f64,
            high: rank as f64,
            counts: prebins[prebin],
        });
        let groups = prebin::equal_frequency(ranked.collect(), self.max_prebins);
        let mut runs =
            self.rules.join(&groups.iter().map(|group| group.counts).collect::<Vec<_>>());
        runs.iter_mut().for_each(|run| run.first = groups[run.first].low as usize);
        (order, runs)
    }
}
