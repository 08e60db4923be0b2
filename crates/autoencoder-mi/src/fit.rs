//! The stages of training: each layer alone, then the whole stack.

mod rows;
mod stage;
mod validation;

use inrush_fault_core::seed::{self, Rng};
use inrush_fault_core::{Progress, check};
use ndarray::ArrayView2;

use self::rows::{Batches, Noise, Partition};
use self::stage::{Source, Stage};
use self::validation::Validation;
use crate::builder::{AutoencoderBuilder, Length};
use crate::information::Panel;
use crate::layer::{Layer, through};
use crate::matrix::Matrix;
use crate::model::{BLOCK, Parts, scaled};
use crate::objective::Sparsity;
use crate::softmax::Labels;
use crate::stack::Stack;
use crate::trainer::Objective;
use crate::{Activation, Autoencoder, Error, History};

pub fn fit(
    settings: &AutoencoderBuilder,
    x: ArrayView2<'_, f64>,
    classes: Option<&[usize]>,
    progress: Progress<'_>,
) -> Result<Autoencoder, Error> {
    settings.check()?;
    check::shape(x, 2)?;
    classes.map_or(Ok(()), |classes| check::length("labels", classes.len(), x.nrows()))?;
    let counts = classes.map_or(Ok(Vec::new()), check::class_counts)?;
    let at_once = settings.batch_size.max(Panel::rows(&counts)).max(BLOCK).min(x.nrows());
    settings.check_size(at_once, x.ncols(), counts.len())?;

    let scaler = settings.scaling.map(|scaling| scaling.fit(x)).transpose()?;
    // NaN fails the scaling too, and is then named as what it is.
    let x = &scaled(scaler.as_ref(), x, 0).or_else(|failure| check::finite(x).and(Err(failure)))?;
    let mut rng = seed::stream(settings.seed, 0);
    let held_out = settings.early_stopping.map(|stopping| stopping.held_out);
    let partition = Partition::new(x.rows(), classes, held_out, &mut rng)?;
    let weights = &partition.class_weights(settings.balanced);
    let mut training = Training {
        settings,
        x,
        labels: classes.map(|classes| Labels { classes, weights }),
        panel: Panel::new(x, &partition.by_class),
        batches: Batches::new(partition.by_class.concat(), settings.batch_size),
        history: History::default(),
        rng,
        progress,
    };
    let pretrained = training.pretrain()?;
    let stack = training.train_whole(pretrained, &partition.held_out)?;

    let Training { panel, history, .. } = training;
    let information = if classes.is_some() { panel.information(&stack.encoder) } else { vec![] };
    let collapsed = is_constant(&through(stack.classifier(), panel.x));
    Ok(Autoencoder(Parts { scaler, stack, information, collapsed, history }))
}

/// Whether no output moves by enough to tell one row from another.
fn is_constant(outputs: &Matrix) -> bool {
    let first = outputs.row(0);
    outputs.iter().all(|row| row.iter().zip(first).all(|(a, b)| (a - b).abs() < 0.01))
}

struct Training<'a> {
    settings: &'a AutoencoderBuilder,
    x: &'a Matrix,
    labels: Option<Labels<'a>>,
    panel: Panel,
    batches: Batches,
    history: History,
    rng: Rng,
    progress: Progress<'a>,
}

impl Training<'_> {
    /// Grows the encoder and the decoder by one pair of layers at a time.
    fn pretrain(&mut self) -> Result<Stack, Error> {
        let settings = self.settings;
        let sparsity =
            Sparsity { weight: settings.sparsity as f32, target: settings.sparsity_target as f32 };
        let sparsity = (sparsity.weight > 0.0).then_some(sparsity);
        let objective = Objective { labels: None, reconstruction: 1.0, sparsity };
        let mut stack = Stack { encoder: Vec::new(), head: None, decoder: Vec::new() };
        for (index, &units) in settings.layers.iter().enumerate() {
            let (inputs, output) = match stack.encoder.last() {
                Some(below) => (below.units(), settings.activation),
                None => (self.x.columns(), Activation::Linear),
            };
            let pair = Stack {
                encoder: vec![Layer::random(inputs, units, settings.activation, &mut self.rng)],
                head: None,
                decoder: vec![Layer::random(units, inputs, output, &mut self.rng)],
            };
            let (name, steps) =
                (format!("pre-training layer {}", index + 1), settings.pretraining_steps);
            let source = Source { x: self.x, frozen: &stack.encoder, noise: None };
            let mut stage = Stage::new(settings, source, pair, objective, self.batches.size());
            while stage.steps_taken() < steps {
                self.round(&name, &mut stage, steps)?;
            }
            let Stage { stack: pair, losses, .. } = stage;
            self.history.pretraining.push(losses);
            stack.encoder.extend(pair.encoder);
            stack.decoder.splice(..0, pair.decoder);
            self.mask(&mut stack);
        }
        Ok(stack)
    }

    /// Adds the head and trains every layer together.
    fn train_whole(&mut self, mut stack: Stack, held_out: &[usize]) -> Result<Stack, Error> {
        let (settings, labels) = (self.settings, self.labels);
        stack.head = labels.map(|labels| {
            Layer::random(
                stack.code_width(),
                labels.weights.len(),
                Activation::Linear,
                &mut self.rng,
            )
        });
        if settings.reconstruction == 0.0 {
            stack.decoder.clear();
        }
        let reconstruction = (settings.reconstruction / self.x.columns() as f64) as f32;
        let objective = Objective { labels, reconstruction, sparsity: None };
        let steps = match settings.length {
            Length::Steps(steps) => steps,
            Length::Epochs(epochs) => epochs.saturating_mul(self.batches.per_epoch()),
        };
        let source =
            Source { x: self.x, frozen: &[], noise: Noise::new(self.x, settings.input_noise) };
        let mut stage = Stage::new(settings, source, stack, objective, self.batches.size());
        let mut validation = Validation::new(self.x, labels, held_out);
        while stage.steps_taken() < steps {
            // A few last steps are too few to recover from a change of mask.
            if stage.steps_taken() == 0 || steps - stage.steps_taken() >= settings.round_steps {
                self.mask(&mut stage.stack);
            }
            self.round("training", &mut stage, steps)?;
            let (step, Some(stopping)) = (stage.steps_taken(), settings.early_stopping) else {
                continue;
            };
            let due = step == steps || step >= validation.last_step() + self.batches.per_epoch();
            if due && validation.check(&stage.stack, step)? >= stopping.patience {
                break;
            }
        }
        self.history.stopped_early = stage.steps_taken() < steps;
        self.history.training = stage.losses;
        self.history.validation = validation.losses;
        Ok(validation.best.unwrap_or(stage.stack))
    }

    fn mask(&self, stack: &mut Stack) {
        if self.labels.is_some() {
            self.panel.mask(&mut stack.encoder, self.settings.keep);
        }
    }

    /// One round of a stage of `total` steps.
    fn round(&mut self, name: &str, stage: &mut Stage<'_>, total: usize) -> Result<(), Error> {
        let steps = self.settings.round_steps.min(total - stage.steps_taken());
        stage.advance(steps, &mut self.batches, &mut self.rng)?;
        Ok(self.progress.report(name, stage.steps_taken(), total)?)
    }
}
