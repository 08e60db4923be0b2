//! The steps of one stage of the training.

use inrush_fault_core::seed::{self, Rng};
use rand::RngExt;
use rayon::prelude::*;

use super::rows::{Batch, Batches, Noise};
use crate::layer::Layer;
use crate::matrix::Matrix;
use crate::optimizer::Descent;
use crate::stack::Stack;
use crate::trainer::{Objective, Trainer};
use crate::{AutoencoderBuilder, Error, Loss};

const MAX_SHARDS: usize = 8;
/// With fewer rows, or fewer rows times weights, a shard costs more than its thread saves.
const MIN_SHARD_ROWS: usize = 96;
const MIN_SHARD_WORK: usize = 1 << 16;
/// Each shard has its own gradients, so larger networks thread their products instead.
const MAX_SHARDED_WEIGHTS: usize = 1 << 20;

/// Where a stage's input comes from.
pub struct Source<'a> {
    pub x: &'a Matrix,
    /// The finished layers that lie between the rows and the stack in training.
    pub frozen: &'a [Layer],
    pub noise: Option<Noise>,
}

/// What one stage of the training keeps from step to step.
pub struct Stage<'a> {
    /// As of the last round. Its masks may be changed between rounds.
    pub stack: Stack,
    pub losses: Vec<Loss>,
    source: Source<'a>,
    workers: Vec<Worker<'a>>,
    /// The gradient of each shard in the last step and in this one, unless there is just one shard.
    parts: [Vec<Vec<f32>>; 2],
}

impl<'a> Stage<'a> {
    /// Batches are split by their size alone, so the thread count cannot change the result.
    pub fn new(
        settings: &AutoencoderBuilder,
        source: Source<'a>,
        stack: Stack,
        objective: Objective<'a>,
        batch: usize,
    ) -> Self {
        let weights: usize = stack.layers().map(|layer| layer.inputs() * layer.units()).sum();
        // The sparsity penalty needs the mean of the whole batch.
        let divisible = objective.sparsity.is_none() && weights <= MAX_SHARDED_WEIGHTS;
        let most = batch / MIN_SHARD_ROWS.max(MIN_SHARD_WORK / weights);
        let count = if divisible { 1 << most.clamp(1, MAX_SHARDS).ilog2() } else { 1 };
        let shard = |index: usize| {
            let (first, end) = (index * batch / count, (index + 1) * batch / count);
            let widths =
                [source.x.columns()].into_iter().chain(source.frozen.iter().map(Layer::units));
            Shard {
                first,
                trainer: Trainer::new(&stack, objective, end - first, batch),
                signals: widths.map(|width| Matrix::zeros(end - first, width)).collect(),
                noisy: Matrix::zeros(end - first, stack.inputs()),
                loss: 0.0,
            }
        };
        let each = count >> rayon::current_num_threads().min(count).ilog2();
        let worker = |first: usize| Worker {
            shards: (first..first + each).map(&shard).collect(),
            stack: stack.clone(),
            descent: Descent::new(settings.optimizer, settings.learning_rate),
            weight_decay: settings.weight_decay as f32,
        };
        let mut workers: Vec<_> = (0..count).step_by(each).map(worker).collect();
        let len = workers[0].shards[0].trainer.packed_len();
        let parts = [(); 2].map(|()| if count > 1 { vec![vec![0.0; len]; count] } else { vec![] });
        Self { workers, parts, losses: Vec::new(), stack, source }
    }

    pub fn steps_taken(&self) -> usize {
        self.losses.last().map_or(0, |loss| loss.step)
    }

    /// Takes `steps` steps and records their mean loss.
    pub fn advance(
        &mut self,
        steps: usize,
        batches: &mut Batches,
        rng: &mut Rng,
    ) -> Result<(), Error> {
        self.workers.iter_mut().for_each(|worker| worker.stack.mask_like(&self.stack));
        if self.parts[0].is_empty() {
            let whole = &mut self.workers[0];
            for _ in 0..steps {
                whole.shards[0].differentiate(&self.source, &whole.stack, batches.deal(rng), rng);
                whole.descend();
            }
        } else {
            // From inside the pool, each step finds the threads still awake.
            rayon::scope(|_| self.share_steps(steps, batches, rng));
        }
        self.stack = self.workers[0].stack.clone();
        let shards = self.workers.iter_mut().flat_map(|worker| &mut worker.shards);
        let total: f64 = shards.map(|shard| std::mem::take(&mut shard.loss)).sum();
        let (step, value) = (self.steps_taken() + steps, (total / steps as f64) as f32);
        if !(value.is_finite() && self.stack.layers().all(Layer::is_finite)) {
            return Err(Error::Diverged { step });
        }
        self.losses.push(Loss { step, value });
        Ok(())
    }

    /// One pass over the workers finishes a step and starts the next, so they meet once a step.
    fn share_steps(&mut self, steps: usize, batches: &mut Batches, rng: &mut Rng) {
        let (source, each) = (&self.source, self.workers[0].shards.len());
        let [mut last, mut next] = self.parts.each_mut().map(Vec::as_mut_slice);
        for step in 0..=steps {
            let batch = (step < steps).then(|| (batches.deal(rng), rng.random()));
            self.workers.par_iter_mut().zip(next.par_chunks_mut(each)).for_each(
                |(worker, next)| {
                    if step > 0 {
                        worker.shards[0].trainer.absorb(last);
                        worker.descend();
                    }
                    let Some((batch, seed)) = batch else { return };
                    for (shard, part) in worker.shards.iter_mut().zip(next) {
                        let rng = &mut seed::stream(seed, shard.first as u64);
                        shard.differentiate(source, &worker.stack, batch, rng);
                        shard.trainer.hand_in(part);
                    }
                },
            );
            (last, next) = (next, last);
        }
    }
}

/// One thread's shards. Every worker makes the same update to weights of its own, which costs less
/// than sending new weights from one core to the others.
#[repr(align(128))]
struct Worker<'a> {
    shards: Vec<Shard<'a>>,
    stack: Stack,
    descent: Descent,
    weight_decay: f32,
}

impl Worker<'_> {
    fn descend(&mut self) {
        self.shards[0].trainer.descend(&mut self.stack, &mut self.descent, self.weight_decay);
    }
}

/// The working space for some rows of each batch, on cache lines of its own.
#[repr(align(128))]
struct Shard<'a> {
    first: usize,
    trainer: Trainer<'a>,
    /// The rows, and then the output of each frozen layer.
    signals: Vec<Matrix>,
    noisy: Matrix,
    /// The sum over the steps of this round.
    loss: f64,
}

impl Shard<'_> {
    fn differentiate(&mut self, source: &Source, stack: &Stack, batch: Batch, rng: &mut Rng) {
        let rows = &batch.rows[self.first..][..self.noisy.rows()];
        self.signals[0].gather(source.x, rows);
        // The next step's rows arrive from memory while this one is computed.
        batch
            .upcoming
            .iter()
            .skip(self.first)
            .take(rows.len())
            .for_each(|&row| source.x.prefetch(row));
        for (index, layer) in source.frozen.iter().enumerate() {
            let (below, above) = self.signals.split_at_mut(index + 1);
            layer.forward(&below[index], &mut above[0]);
        }
        let clean = &self.signals[source.frozen.len()];
        let input =
            source.noise.as_ref().map_or(clean, |noise| noise.add_to(clean, &mut self.noisy, rng));
        self.loss += f64::from(self.trainer.differentiate(stack, input, clean, rows));
    }
}
