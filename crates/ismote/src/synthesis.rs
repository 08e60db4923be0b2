//! Places the new rows of one class between their parents.

use inrush_fault_core::seed::{self, Rng};
use rand::RngExt;
use rayon::prelude::*;

use crate::acceptance::Acceptance;
use crate::metric::row_of;
use crate::resample::Job;
use crate::seeds::Seeds;
use crate::{Error, Parents};

/// The rows that share one random stream.
const BLOCK: usize = 64;
/// Without the acceptance rule, fewer blocks are not worth another thread.
const QUICK_BLOCKS: usize = 32;

pub(crate) struct Synthesis<'a> {
    pub job: &'a Job<'a>,
    pub class: usize,
    pub seeds: Seeds,
    pub acceptance: Option<Acceptance<'a>>,
}

impl Synthesis<'_> {
    /// Fills in rows and their parents, and counts those that the acceptance rule refused.
    pub fn fill(&self, values: &mut [f64], parents: &mut [Parents]) -> Result<usize, Error> {
        let streams = seed::derive(self.job.settings.seed, self.class as u64);
        let chosen = self.seeds.share_out(parents.len(), &mut seed::stream(streams, 0));
        let columns = self.job.x.ncols();
        let block_done = self.job.progress.counter("making rows", parents.len().div_ceil(BLOCK));
        (
            values.par_chunks_mut(BLOCK * columns),
            parents.par_chunks_mut(BLOCK),
            chosen.par_chunks(BLOCK),
        )
            .into_par_iter()
            .enumerate()
            .with_min_len(if self.acceptance.is_some() { 1 } else { QUICK_BLOCKS })
            .map(|(block, (values, parents, chosen))| {
                let mut rng = seed::stream(streams, 1 + block as u64);
                let mut refused = 0;
                for ((row, parents), &seed) in
                    values.chunks_exact_mut(columns).zip(parents).zip(chosen)
                {
                    *parents = self.draw(seed, row, &mut rng);
                    if let Some(acceptance) = &self.acceptance {
                        refused += usize::from(!self.redraw(acceptance, row, parents, &mut rng)?);
                    }
                }
                block_done()?;
                Ok(refused)
            })
            .try_reduce(|| 0, |a, b| Ok(a + b))
    }

    /// Draws again from any seed until `row` is accepted, and says whether it was. The best draw stays.
    fn redraw(
        &self,
        acceptance: &Acceptance<'_>,
        row: &mut [f64],
        parents: &mut Parents,
        rng: &mut Rng,
    ) -> Result<bool, Error> {
        let mut best = acceptance.margin(row)?;
        let mut candidate = row.to_vec();
        for _ in 1..self.job.settings.tries {
            if best.is_accepted() {
                break;
            }
            let drawn = self.draw(rng.random_range(0..self.seeds.len()), &mut candidate, rng);
            let mut margin = acceptance.margin(&candidate)?;
            if acceptance.exceeds(&mut margin, &mut best) {
                (best, *parents) = (margin, drawn);
                row.copy_from_slice(&candidate);
            }
        }
        Ok(best.is_accepted())
    }

    fn draw(&self, seed: usize, row: &mut [f64], rng: &mut Rng) -> Parents {
        let parents = self.seeds.parents(seed, rng);
        let values = |parent| row_of(self.job.x, parent);
        let step: f64 = rng.random();
        let nearest_parent = match parents {
            Parents::Line([seed, partner]) => {
                for ((value, &from), &to) in row.iter_mut().zip(values(seed)).zip(values(partner)) {
                    *value = between(from, to, step);
                }
                nearer(seed, partner, step)
            }
            Parents::Triangle([seed, first, second]) => {
                let across: f64 = rng.random();
                let ends = values(first).iter().zip(values(second));
                for ((value, &from), (&a, &b)) in row.iter_mut().zip(values(seed)).zip(ends) {
                    *value = between(from, between(a, b, across), step);
                }
                nearer(seed, nearer(first, second, across), step)
            }
            Parents::Box([seed, corner]) => {
                for ((value, &from), &to) in row.iter_mut().zip(values(seed)).zip(values(corner)) {
                    *value = between(from, to, rng.random());
                }
                nearer(seed, corner, step)
            }
        };
        for &column in &self.job.settings.categorical {
            row[column] = values(nearest_parent)[column];
        }
        parents
    }
}

/// The value a share `step` of the way along. Rounding never takes it past the end.
#[inline]
fn between(from: f64, to: f64, step: f64) -> f64 {
    let value = from + step * (to - from);
    if (value > to) == (to > from) { to } else { value }
}

fn nearer(from: usize, to: usize, step: f64) -> usize {
    if step < 0.5 { from } else { to }
}
