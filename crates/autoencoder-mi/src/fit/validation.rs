use crate::layer::through;
use crate::matrix::Matrix;
use crate::model::BLOCK;
use crate::objective::squared_error;
use crate::softmax::{Labels, cross_entropy};
use crate::stack::Stack;
use crate::{Error, Loss};

/// Watches the loss of the held-out rows, and keeps the stack that did best on them.
pub struct Validation<'a> {
    x: &'a Matrix,
    labels: Option<Labels<'a>>,
    rows: &'a [usize],
    pub losses: Vec<Loss>,
    pub best: Option<Stack>,
    best_check: usize,
}

impl<'a> Validation<'a> {
    pub fn new(x: &'a Matrix, labels: Option<Labels<'a>>, rows: &'a [usize]) -> Self {
        Self { x, labels, rows, losses: Vec::new(), best: None, best_check: 0 }
    }

    pub fn last_step(&self) -> usize {
        self.losses.last().map_or(0, |loss| loss.step)
    }

    /// Records the loss of `stack`, and returns how many checks ago the lowest was.
    pub fn check(&mut self, stack: &Stack, step: usize) -> Result<usize, Error> {
        let value: f32 = self.rows.chunks(BLOCK).map(|rows| self.loss(stack, rows)).sum();
        if !value.is_finite() {
            return Err(Error::Diverged { step });
        }
        if self.losses.get(self.best_check).is_none_or(|best| value < best.value) {
            (self.best, self.best_check) = (Some(stack.clone()), self.losses.len());
        }
        self.losses.push(Loss { step, value });
        Ok(self.losses.len() - 1 - self.best_check)
    }

    fn loss(&self, stack: &Stack, rows: &[usize]) -> f32 {
        let (batch, all) = (self.x.select(rows), self.rows.len());
        if let Some(labels) = self.labels {
            let logits = through(stack.classifier(), batch);
            cross_entropy(&logits, labels, rows, all, &mut logits.zeros_like())
        } else {
            let rebuilt = through(stack.encoder.iter().chain(&stack.decoder), batch.clone());
            squared_error(
                &rebuilt,
                &batch,
                1.0 / batch.columns() as f32,
                all,
                &mut batch.zeros_like(),
            )
        }
    }
}
