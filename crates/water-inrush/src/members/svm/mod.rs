mod kernel;
mod smo;

use std::collections::{BTreeMap, HashMap};

use fearless_simd::{Level, dispatch};
use inrush_fault_core::{Classifier, InputError, Scaler, check, seed, setters};
use ndarray::{Array2, ArrayView2, AsArray, Axis, Ix2};
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::block::{self, Block, BlockScorer};
use super::training::{Contrasts, Training};
use crate::saved::{Check, checked};

/// The most rows in one machine, whose kernel matrix can then reach 1.6 GB.
const MAX_ROWS: usize = 20_000;

/// Turns a decision value into log-odds, so that a row on the margin scores 0.88.
const SHARPNESS: f64 = 2.0;

/// Support vector machines with a radial kernel, one class against the rest.
///
/// The default averages machines that each see equally many rows of both sides.
/// [`single`](Self::single) is the ordinary machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Svm {
    /// The cost of a row inside the margin, usually called C.
    pub cost: f64,
    /// The kernel's γ in standard units, times the number of columns. 1 is scikit-learn's `auto`.
    pub gamma: f64,
    /// The balanced samples that each get a machine. With 0, one machine sees every row.
    pub bags: usize,
    /// The most rows of one side in a balanced sample.
    pub max_class_rows: usize,
    /// The seed of the samples.
    pub seed: u64,
}

impl Default for Svm {
    fn default() -> Self {
        Self { cost: 3.0, gamma: 1.0, bags: 12, max_class_rows: 256, seed: seed::DEFAULT }
    }
}

impl Svm {
    /// One machine on all rows, unweighted, with C = 1. It takes up to 20,000 rows.
    pub fn single() -> Self {
        Self { cost: 1.0, bags: 0, ..Self::default() }
    }

    setters!(cost: f64, gamma: f64, bags: usize, max_class_rows: usize, seed: u64);

    /// Fits the machines and merges them into one sum of kernels.
    pub fn fit<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
    ) -> Result<SvmModel, InputError> {
        self.fit_to(&Training::new(x.into(), classes.into())?)
    }

    pub(crate) fn fit_to(&self, training: &Training) -> Result<SvmModel, InputError> {
        self.check(training.members.iter().map(Vec::len).sum())?;
        let contrasts = training.contrasts();
        let (bags, width) = (self.bags.max(1), contrasts.classes().len());
        let gamma = (self.gamma / training.z.ncols() as f64) as f32;
        let machine = |item: usize| {
            let class = contrasts.classes()[item / bags];
            let rows = self.sample(training, class, item);
            let cost = self.cost as f32;
            let bounds: Vec<f32> = rows
                .iter()
                .map(|&row| if training.classes[row] == class { cost } else { -cost })
                .collect();
            let z = training.z.select(Axis(0), &rows);
            (smo::solve(&smo::Gram::new(z.view(), gamma), &bounds), rows)
        };
        let machines: Vec<_> = (0..width * bags).into_par_iter().map(machine).collect();

        let mut intercepts = vec![0.0; width];
        let mut merged = BTreeMap::new();
        for (item, ((coefficients, intercept), rows)) in machines.into_iter().enumerate() {
            intercepts[item / bags] += intercept / bags as f32;
            for (row, coefficient) in
                rows.into_iter().zip(coefficients).filter(|pair| pair.1 != 0.0)
            {
                merged.entry(row).or_insert_with(|| vec![0.0; width])[item / bags] +=
                    coefficient / bags as f32;
            }
        }
        let point = |row| training.z.row(row).iter().map(|&value| value as f32).collect();
        let vectors =
            merged.into_iter().map(|(row, coefficients)| (point(row), coefficients)).collect();
        Ok(SvmModel(Parts {
            scaler: training.scaler.clone(),
            contrasts,
            gamma,
            intercepts,
            vectors,
        }))
    }

    fn check(&self, rows: usize) -> Result<(), InputError> {
        for (name, value) in [("cost", self.cost), ("gamma", self.gamma)] {
            check::parameter(name, value, (1e-9..=1e9).contains(&value), "from 1e-9 to 1e9")?;
        }
        check::count("bags", self.bags, 0, 10_000)?;
        let bagged = format_args!("at least 1 for more than {MAX_ROWS} rows");
        check::parameter("bags", self.bags, self.bags > 0 || rows <= MAX_ROWS, bagged)?;
        check::count("max_class_rows", self.max_class_rows, 1, MAX_ROWS / 2)
    }

    fn sample(&self, training: &Training, class: usize, item: usize) -> Vec<usize> {
        if self.bags == 0 {
            return training.rows();
        }
        let rng = &mut seed::stream(self.seed, item as u64);
        let inside = &training.members[class];
        let mut outside = training.draw(|_| self.max_class_rows, rng);
        outside.retain(|&row| training.classes[row] != class);
        let size = inside.len().min(outside.len()).min(self.max_class_rows);
        inside.sample(rng, size).chain(outside.sample(rng, size)).copied().collect()
    }
}

/// A fitted [`Svm`]. A class's log-odds are twice its decision value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SvmModel(#[serde(deserialize_with = "checked")] Parts);

impl SvmModel {
    /// The model whose decisions are the mean of those of `models`, which must have the same
    /// scale, kernel and classes. A support vector that they share is kept once.
    pub(crate) fn mean(models: &[&Self]) -> Option<Self> {
        let (first, count) = (&models.first()?.0, models.len() as f32);
        let add = |sums: &mut [f32], terms: &[f32]| {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term / count);
        };
        let zeros = vec![0.0; first.intercepts.len()];
        let mut mean = Parts { intercepts: zeros.clone(), vectors: Vec::new(), ..first.clone() };
        let mut places = HashMap::new();
        for Self(Parts { intercepts, vectors, .. }) in models {
            add(&mut mean.intercepts, intercepts);
            for (point, coefficients) in vectors {
                let bits = Vec::from_iter(point.iter().map(|value| value.to_bits()));
                let place = *places.entry(bits).or_insert_with(|| {
                    mean.vectors.push((point.clone(), zeros.clone()));
                    mean.vectors.len() - 1
                });
                add(&mut mean.vectors[place].1, coefficients);
            }
        }
        Some(Self(mean))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts {
    scaler: Scaler,
    contrasts: Contrasts,
    gamma: f32,
    intercepts: Vec<f32>,
    /// Each support vector, with its coefficient in each contrast.
    vectors: Vec<(Vec<f32>, Vec<f32>)>,
}

impl Check for Parts {
    fn check(&self) -> Result<(), InputError> {
        let shape = (self.scaler.columns(), self.intercepts.len());
        let sound = self.contrasts.is_sound()
            && shape.1 == self.contrasts.classes().len()
            && self.gamma > 0.0
            && self
                .vectors
                .iter()
                .all(|(point, coefficients)| (point.len(), coefficients.len()) == shape);
        check::saved(sound, "a support vector machine does not fit its columns or classes")
    }
}

impl BlockScorer for SvmModel {
    fn block_scores(&self, block: &Block<f64>) -> Result<Array2<f64>, InputError> {
        let Parts { scaler, contrasts, gamma, intercepts, vectors } = &self.0;
        let z = block.standardise(scaler, |z| z as f32)?;
        let starts = Vec::from_iter(intercepts.iter().map(|&intercept| [intercept; block::ROWS]));
        let mut sums = starts.repeat(z.variants);
        for (variant, sums) in sums.chunks_mut(starts.len()).enumerate() {
            let columns = kernel::columns(&z, variant);
            dispatch!(Level::new(), simd => for (point, coefficients) in vectors {
                let near = kernel::radial(simd, &columns, point, *gamma);
                for (sum, &coefficient) in sums.iter_mut().zip(coefficients) {
                    block::add_scaled(sum, coefficient, &near);
                }
            });
        }
        let width = starts.len();
        let decisions = z.gather(width, |variant, contrast| &sums[variant * width + contrast]);
        Ok(contrasts.scores(&(decisions * SHARPNESS)))
    }
}

impl Classifier for SvmModel {
    fn scores(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>, InputError> {
        block::map_rows(x, |block| self.block_scores(block))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_of_machines_averages_their_decisions_and_shares_their_vectors() {
        let x = Array2::from_shape_fn((40, 2), |(row, column)| (row * (3 + column) % 41) as f64);
        let classes = Vec::from_iter((0..40).map(|row| usize::from(row % 4 == 0)));
        let [a, b] =
            [1, 2].map(|seed| Svm::default().bags(1).seed(seed).fit(&x, &classes).unwrap());
        let mean = SvmModel::mean(&[&a, &b]).unwrap();
        let odds = |model: &SvmModel| {
            model.scores(x.view()).unwrap().mapv(|score| (score / (1.0 - score)).ln())
        };
        approx::assert_abs_diff_eq!(odds(&mean), (odds(&a) + odds(&b)) / 2.0, epsilon = 1e-4);
        assert!(mean.0.vectors.len() < a.0.vectors.len() + b.0.vectors.len());
    }
}
