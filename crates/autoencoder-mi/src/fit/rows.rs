//! Which rows a step sees, and the noise on them.

use inrush_fault_core::seed::Rng;
use inrush_fault_core::{InputError, stats};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use crate::matrix::Matrix;

/// The rows to train on and the rows to hold out.
pub struct Partition {
    /// Each class's training rows, shuffled. Rows without classes count as one class.
    pub by_class: Vec<Vec<usize>>,
    pub held_out: Vec<usize>,
}

impl Partition {
    pub fn new(
        rows: usize,
        classes: Option<&[usize]>,
        held_out_share: Option<f64>,
        rng: &mut Rng,
    ) -> Result<Self, InputError> {
        let mut by_class: Vec<Vec<usize>> = Vec::new();
        for row in 0..rows {
            let class = classes.map_or(0, |classes| classes[row]);
            by_class.resize(by_class.len().max(class + 1), Vec::new());
            by_class[class].push(row);
        }
        let mut held_out = Vec::new();
        for members in by_class.iter_mut().filter(|members| !members.is_empty()) {
            members.shuffle(rng);
            let wanted = (held_out_share.unwrap_or(0.0) * members.len() as f64).ceil() as usize;
            held_out.extend(members.drain(..wanted.min(members.len() - 1)));
        }
        if held_out_share.is_some() && held_out.is_empty() {
            return Err(InputError::TooFewRows { found: rows, needed: rows + 1 });
        }
        Ok(Self { by_class, held_out })
    }

    /// Weights whose mean over the training rows is one.
    pub fn class_weights(&self, balanced: bool) -> Vec<f32> {
        let sizes = || self.by_class.iter().map(Vec::len);
        let even_size = sizes().sum::<usize>() as f32 / sizes().filter(|&n| n > 0).count() as f32;
        sizes().map(|size| if balanced { even_size / size.max(1) as f32 } else { 1.0 }).collect()
    }
}

/// Deals full batches from a deck of rows, which is shuffled whenever it runs out.
pub struct Batches {
    deck: Vec<usize>,
    dealt: usize,
    batch: Vec<usize>,
}

/// The rows of one step, and those that follow them until the next shuffle.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub rows: &'a [usize],
    pub upcoming: &'a [usize],
}

impl Batches {
    pub fn new(deck: Vec<usize>, size: usize) -> Self {
        Self { dealt: deck.len(), batch: vec![0; size.min(deck.len())], deck }
    }

    pub fn size(&self) -> usize {
        self.batch.len()
    }

    pub fn per_epoch(&self) -> usize {
        self.deck.len().div_ceil(self.size())
    }

    pub fn deal(&mut self, rng: &mut Rng) -> Batch<'_> {
        for row in &mut self.batch {
            if self.dealt == self.deck.len() {
                self.deck.shuffle(rng);
                self.dealt = 0;
            }
            *row = self.deck[self.dealt];
            self.dealt += 1;
        }
        Batch { rows: &self.batch, upcoming: &self.deck[self.dealt..] }
    }
}

/// Gaussian noise in proportion to each column's spread.
pub struct Noise {
    deviations: Vec<f32>,
}

impl Noise {
    pub fn new(x: &Matrix, level: f64) -> Option<Self> {
        let deviation = |column: usize| {
            let values = (0..x.rows()).map(|row| f64::from(x.row(row)[column]));
            stats::mean_and_deviation(values).map_or(0.0, |(_, spread)| (level * spread) as f32)
        };
        (level > 0.0).then(|| Self { deviations: (0..x.columns()).map(deviation).collect() })
    }

    pub fn add_to<'a>(&self, batch: &Matrix, noisy: &'a mut Matrix, rng: &mut Rng) -> &'a Matrix {
        for (noisy, clean) in noisy.iter_mut().zip(batch.iter()) {
            for ((noisy, clean), deviation) in noisy.iter_mut().zip(clean).zip(&self.deviations) {
                *noisy = clean + deviation * rng.sample::<f32, _>(StandardNormal);
            }
        }
        noisy
    }
}
