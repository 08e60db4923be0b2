use inrush_fault_core::seed::{self, Rng};
use inrush_fault_core::{Classifier, InputError, Scaler, check, setters, stats};
use inrush_fault_water_inrush::members::{Training, standardise};
use ndarray::{Array2, ArrayRef2, ArrayView1, ArrayView2, AsArray, Axis, Ix2};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::algebra::squared_distance;
use super::scores;

const MAX_ROUNDS: usize = 300;

/// k-means as a classifier. The clusters are found without the labels, and each then stands for the
/// class that has the largest share of its own rows there, so that a rare class can have one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KMeans {
    /// The number of clusters; with `None`, the number of classes.
    pub clusters: Option<usize>,
    /// The k-means++ starts, of which the tightest result is kept.
    pub starts: usize,
    /// The seed of the starts.
    pub seed: u64,
}

impl Default for KMeans {
    fn default() -> Self {
        Self { clusters: None, starts: 10, seed: seed::DEFAULT }
    }
}

impl KMeans {
    setters!(clusters: Option<usize>, starts: usize, seed: u64);

    /// Runs Lloyd's algorithm from each start, on all threads.
    pub fn fit<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
    ) -> Result<KMeansModel, InputError> {
        let Training { scaler, z, members, .. } = Training::new(x.into(), classes.into())?;
        let clusters =
            self.clusters.unwrap_or_else(|| members.iter().filter(|rows| !rows.is_empty()).count());
        check::count("clusters", clusters, 1, z.nrows())?;
        check::count("starts", self.starts, 1, 1000)?;
        let run = |start| {
            settle(&z, spread_centres(&z, clusters, &mut seed::stream(self.seed, start as u64)))
        };
        let mut runs: Vec<_> = (0..self.starts).into_par_iter().map(run).collect();
        let tightest = stats::argmax(runs.iter().map(|(_, inertia)| -inertia)).unwrap_or(0);
        let (centres, _) = runs.swap_remove(tightest);

        let mut shares = Array2::<f64>::zeros((centres.nrows(), members.len()));
        for (class, rows) in members.iter().enumerate() {
            for &row in rows {
                shares[(nearest(&centres, z.row(row)).0, class)] += 1.0 / rows.len() as f64;
            }
        }
        let label = |shares: ArrayView1<'_, f64>| {
            stats::argmax(shares.iter().copied()).filter(|&class| shares[class] > 0.0)
        };
        let labels = shares.outer_iter().map(label).collect();
        Ok(KMeansModel { scaler, centres, labels, classes: members.len() })
    }
}

/// The centre nearest to `row`, and its squared distance.
fn nearest(centres: &Array2<f64>, row: ArrayView1<'_, f64>) -> (usize, f64) {
    let distances = centres.outer_iter().map(|centre| squared_distance(centre, row)).enumerate();
    distances.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

/// k-means++. There are fewer centres if there are fewer different rows.
fn spread_centres(z: &ArrayRef2<f64>, clusters: usize, rng: &mut Rng) -> Array2<f64> {
    let mut chosen = vec![rng.random_range(0..z.nrows())];
    let mut gaps = vec![f64::INFINITY; z.nrows()];
    while chosen.len() < clusters {
        let latest = z.row(chosen[chosen.len() - 1]);
        for (gap, row) in gaps.iter_mut().zip(z.outer_iter()) {
            *gap = gap.min(squared_distance(row, latest));
        }
        let Ok(by_gap) = WeightedIndex::new(&gaps) else { break };
        chosen.push(rng.sample(by_gap));
    }
    z.select(Axis(0), &chosen)
}

/// The centres where Lloyd's algorithm ends, and the sum of squared distances to them.
fn settle(z: &ArrayRef2<f64>, mut centres: Array2<f64>) -> (Array2<f64>, f64) {
    let mut inertia = f64::INFINITY;
    for _ in 0..MAX_ROUNDS {
        let (mut sums, mut sizes) = (Array2::zeros(centres.dim()), vec![0.0; centres.nrows()]);
        let before = std::mem::replace(&mut inertia, 0.0);
        for row in z.outer_iter() {
            let (cluster, distance) = nearest(&centres, row);
            sums.row_mut(cluster).scaled_add(1.0, &row);
            sizes[cluster] += 1.0;
            inertia += distance;
        }
        if inertia >= before {
            break;
        }
        for (cluster, &size) in sizes.iter().enumerate().filter(|&(_, &size)| size > 0.0) {
            centres.row_mut(cluster).assign(&(&sums.row(cluster) / size));
        }
    }
    (centres, inertia)
}

/// A fitted [`KMeans`]. A class's score falls as the squared distance to its nearest centre grows.
#[derive(Clone, Debug, PartialEq)]
pub struct KMeansModel {
    scaler: Scaler,
    centres: Array2<f64>,
    /// The class of each cluster that has rows.
    labels: Vec<Option<usize>>,
    classes: usize,
}

impl Classifier for KMeansModel {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        Ok(scores::from_costs(&standardise(&self.scaler, x)?, self.classes, |row, costs| {
            for (centre, label) in self.centres.outer_iter().zip(&self.labels) {
                if let &Some(class) = label {
                    costs[class] = costs[class].min(squared_distance(centre, row));
                }
            }
        }))
    }
}
