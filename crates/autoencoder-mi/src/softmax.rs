//! From logits to scores, and to their loss. A row has few classes, so each lane takes a row.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

use crate::activation::exp;
use crate::matrix::{LANES, Matrix};

/// The class of each row, and the weight of each class.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub classes: &'a [usize],
    pub weights: &'a [f32],
}

/// Up to a vector's worth of rows. Spare lanes repeat the last one.
struct Band<'a, S: Simd> {
    cells: &'a [f32],
    starts: [usize; LANES],
    /// The highest logit of each row.
    top: f32x16<S>,
}

impl<'a, S: Simd> Band<'a, S> {
    #[inline(always)]
    fn new(simd: S, logits: &'a Matrix, first: usize) -> Self {
        let starts =
            std::array::from_fn(|lane| (first + lane).min(logits.rows() - 1) * logits.stride());
        let mut band = Self { cells: logits.padded(), starts, top: f32x16::splat(simd, f32::MIN) };
        for class in 0..logits.columns() {
            band.top = band.top.max(band.logits(class));
        }
        band
    }

    #[inline(always)]
    fn logits(&self, class: usize) -> f32x16<S> {
        f32x16::from_fn(
            self.top.token(),
            #[inline(always)]
            |lane| self.cells[self.starts[lane] + class],
        )
    }

    /// Against the likeliest class, so that none overflows.
    #[inline(always)]
    fn odds(&self, class: usize) -> f32x16<S> {
        exp(self.logits(class) - self.top)
    }
}

/// Fills `cells` with the softmax of each row, which adds up to one in double precision.
pub fn scores(logits: &Matrix, cells: &mut [f64]) {
    let classes = logits.columns();
    dispatch!(Level::new(), simd => {
        for (first, cells) in (0..).step_by(LANES).zip(cells.chunks_mut(LANES * classes)) {
            let (band, mut totals) = (Band::new(simd, logits, first), [0.0; LANES]);
            for class in 0..classes {
                let odds = band.odds(class).to_array().map(f64::from);
                totals.iter_mut().zip(odds).for_each(|(total, odds)| *total += odds);
                cells.chunks_exact_mut(classes).zip(odds).for_each(|(row, odds)| row[class] = odds);
            }
            for class in 0..classes {
                cells.chunks_exact_mut(classes).zip(totals).for_each(|(row, total)| row[class] /= total);
            }
        }
    });
}

/// The part that the listed `rows` have in the mean weighted cross-entropy of a batch of `batch`.
/// Its derivative by their `logits` goes to `delta`.
pub fn cross_entropy(
    logits: &Matrix,
    labels: Labels,
    rows: &[usize],
    batch: usize,
    delta: &mut Matrix,
) -> f32 {
    let (share, delta) = (1.0 / batch as f32, delta.padded_mut());
    dispatch!(Level::new(), simd => {
        let (zero, mut loss) = (f32x16::splat(simd, 0.0), 0.0);
        for (first, rows) in (0..).step_by(LANES).zip(rows.chunks(LANES)) {
            let band = Band::new(simd, logits, first);
            let mut total = zero;
            for class in 0..logits.columns() {
                total += band.odds(class);
            }
            let truth: [_; LANES] = std::array::from_fn(|lane| labels.classes[rows[lane.min(rows.len() - 1)]]);
            let weights = f32x16::from_fn(simd, |lane| labels.weights[truth[lane]]) * share;
            for class in 0..logits.columns() {
                let slopes = (band.odds(class) * weights / total).to_array();
                band.starts.iter().zip(slopes).for_each(|(start, slope)| delta[start + class] = slope);
            }
            let [weights, total, top] = [weights.to_array(), total.to_array(), band.top.to_array()];
            for lane in 0..rows.len() {
                let cell = band.starts[lane] + truth[lane];
                delta[cell] -= weights[lane];
                loss += weights[lane] * (top[lane] - band.cells[cell] + total[lane].ln());
            }
        }
        loss
    })
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn scores_loss_and_slopes_match_the_definition_in_full_and_short_bands() {
        for (count, classes) in [(1, 2), (16, 3), (37, 19)] {
            // The offset would overflow an exponential.
            let logits =
                Matrix::from_fn(count, classes, |i, j| 500.0 + ((5 * i + 3 * j) % 11) as f32);
            let truth: Vec<_> = (0..count).map(|row| row % classes).collect();
            let weights: Vec<_> = (0..classes).map(|class| 1.0 + class as f32).collect();
            let labels = Labels { classes: &truth, weights: &weights };
            let rows: Vec<_> = (0..count).rev().collect();
            let (mut found, mut delta) = (vec![0.0; count * classes], logits.zeros_like());
            scores(&logits, &mut found);
            let mut loss = f64::from(cross_entropy(&logits, labels, &rows, 50, &mut delta));
            for (place, row) in rows.into_iter().enumerate() {
                let odds = |class: usize| f64::from(logits.row(place)[class]).exp();
                let total: f64 = (0..classes).map(odds).sum();
                let weight = f64::from(weights[truth[row]]) / 50.0;
                loss += weight * (odds(truth[row]) / total).ln();
                for class in 0..classes {
                    let score = odds(class) / total;
                    assert_abs_diff_eq!(found[place * classes + class], score, epsilon = 1e-6);
                    let slope = weight * (score - f64::from(class == truth[row]));
                    assert_abs_diff_eq!(f64::from(delta.row(place)[class]), slope, epsilon = 1e-6);
                }
            }
            assert_abs_diff_eq!(loss, 0.0, epsilon = 1e-4);
        }
    }
}
