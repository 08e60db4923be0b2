//! The rule that a new row must lie closer on average to its own class than to the other rows.

use ndarray::{Array2, ArrayView1, Axis};

use crate::Error;
use crate::crowd::Crowd;
use crate::metric::{Metric, row_of, select};
use crate::resample::Job;

pub(crate) struct Acceptance<'a> {
    metric: &'a Metric,
    own: Crowd,
    others: Crowd,
}

impl<'a> Acceptance<'a> {
    pub fn new(job: &'a Job<'a>, kept: &[usize], class: usize) -> Self {
        let (own, others): (Vec<_>, Vec<_>) = kept.iter().partition(|&&row| job.y[row] == class);
        Self {
            metric: job.metric,
            own: Crowd::new(select(job.space, &own)),
            others: Crowd::new(select(job.space, &others)),
        }
    }

    /// The margin of `row`, measured closely enough to tell whether it is accepted.
    pub fn margin(&self, row: &[f64]) -> Result<Margin, Error> {
        let point = self.metric.embed(ArrayView1::from(row).insert_axis(Axis(0)))?.into_owned();
        let mut margin = Margin { point, level: 0, middle: 0.0, doubt: f64::MAX };
        while margin.doubt.is_normal() && margin.middle.abs() <= margin.doubt {
            self.refine(&mut margin);
        }
        Ok(margin)
    }

    /// Whether `a` is the larger.
    pub fn exceeds(&self, a: &mut Margin, b: &mut Margin) -> bool {
        while (a.doubt + b.doubt).is_normal() && (a.middle - b.middle).abs() <= a.doubt + b.doubt {
            self.refine(if a.doubt > b.doubt { a } else { b });
        }
        a.middle > b.middle
    }

    fn refine(&self, margin: &mut Margin) {
        let [others, own] = [&self.others, &self.own]
            .map(|crowd| crowd.mean_distance(row_of(margin.point.view(), 0), margin.level));
        (margin.middle, margin.doubt) = (others.middle - own.middle, others.doubt + own.doubt);
        margin.level += 1;
    }
}

/// How much closer a row is to its own class: within `doubt` of `middle`.
pub(crate) struct Margin {
    point: Array2<f64>,
    level: usize,
    middle: f64,
    doubt: f64,
}

impl Margin {
    pub fn is_accepted(&self) -> bool {
        self.middle > 0.0
    }
}

#[cfg(test)]
mod tests {
    use inrush_fault_core::seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn margins_among_many_rows_have_the_signs_and_the_order_of_the_exact_ones() {
        let mut rng = seed::stream(4, 0);
        let mut draw =
            |rows| Array2::from_shape_simple_fn((rows, 3), || rng.random_range(-1.0..1.0f64));
        let (own, others, rows) = (draw(1500) + 0.02, draw(9000), draw(60));
        let mean = |all: &Array2<f64>, row: usize| {
            (all - &rows.row(row)).pow2().sum_axis(Axis(1)).sqrt().mean().unwrap()
        };
        let exact = Vec::from_iter((0..60).map(|row| mean(&others, row) - mean(&own, row)));
        let metric = Metric::new(rows.view(), &[false; 3], None).unwrap();
        let rule = Acceptance { metric: &metric, own: Crowd::new(own), others: Crowd::new(others) };
        let margin = |row| rule.margin(row_of(rows.view(), row)).unwrap();
        for row in 1..60 {
            assert_eq!(margin(row).is_accepted(), exact[row] > 0.0);
            assert_eq!(
                rule.exceeds(&mut margin(row), &mut margin(row - 1)),
                exact[row] > exact[row - 1]
            );
        }
    }
}
