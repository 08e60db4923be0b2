//! Every member is fitted several times, each time without some rows, and is judged on those.

use inrush_fault_core::seed::Rng;
use inrush_fault_core::{InputError, metrics, stats};
use ndarray::ArrayView2;
use rand::seq::SliceRandom;

use crate::members::Training;

/// A smaller class has no row to spare.
const FEWEST_ROWS: usize = 3;

/// The most rows of one class that a round holds out.
const MOST_HELD: usize = 128;

/// More held-out rows of the smallest class than this sharpen the weights no further, because a
/// mean of good members beats the best one.
const FULL_EVIDENCE: usize = 100;

/// A table with more cells than this gets at most three rounds, which spares a third of the time.
const MANY_CELLS: usize = 25_000;

/// Deals each class's rows into `folds`, and gives the rising rows that each round holds out,
/// a fold for each until the evidence is full.
pub(super) fn deal(training: &Training, folds: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut spare = training.members.clone();
    spare.retain(|rows| folds > 1 && rows.len() >= FEWEST_ROWS);
    spare.iter_mut().for_each(|rows| rows.shuffle(rng));
    let round = |fold: usize| {
        let of_class = spare.iter().map(|rows| rows.iter().skip(fold).step_by(folds));
        let mut held: Vec<usize> =
            of_class.flat_map(|rows| rows.take(MOST_HELD)).copied().collect();
        held.sort_unstable();
        held
    };
    let needed = (FULL_EVIDENCE * folds).div_ceil(training.smallest_class()).max(2);
    let affordable = if training.z.len() > MANY_CELLS { 3 } else { folds };
    (0..folds.min(needed).min(affordable)).map(round).collect()
}

/// The mean ROC area of each class against the rest, times the root of the smallest class's rows,
/// by which its standard error falls. It is 0 for fewer than two classes.
pub(super) fn merit(scores: ArrayView2<'_, f64>, classes: &[usize]) -> Result<f64, InputError> {
    let count = |class: usize| classes.iter().filter(|&&other| other == class).count();
    let mut areas = Vec::new();
    let mut evidence = FULL_EVIDENCE;
    for class in (0..scores.ncols()).filter(|&class| (1..classes.len()).contains(&count(class))) {
        let truth: Vec<bool> = classes.iter().map(|&other| other == class).collect();
        areas.push(metrics::roc_auc(&truth, &scores.column(class).to_vec())?);
        evidence = evidence.min(count(class));
    }
    Ok(stats::mean(areas).map_or(0.0, |area| area * (evidence as f64).sqrt()))
}

#[cfg(test)]
mod tests {
    use inrush_fault_core::seed;
    use ndarray::{Array1, Array2, array};

    use super::*;

    fn dealt(counts: &[usize], folds: usize) -> (Training, Vec<Vec<usize>>) {
        let classes: Array1<usize> =
            counts.iter().enumerate().flat_map(|(class, &count)| vec![class; count]).collect();
        let training =
            Training::new(Array2::zeros((classes.len(), 1)).view(), classes.view()).unwrap();
        let rounds = deal(&training, folds, &mut seed::stream(0, 0));
        (training, rounds)
    }

    #[test]
    fn each_row_is_held_out_once_unless_its_class_is_tiny() {
        let (training, rounds) = dealt(&[11, 3, 2], 5);
        let mut held: Vec<usize> = rounds.concat();
        held.sort_unstable();
        assert_eq!(held, Vec::from_iter(0..14));
        for held in rounds {
            let seen = training.without(&held).rows();
            assert!(seen.len() + held.len() == 16 && held.iter().all(|row| !seen.contains(row)));
        }
        assert!(dealt(&[11, 3], 1).1[0].is_empty());
    }

    #[test]
    fn a_large_table_takes_few_rounds_that_hold_out_little() {
        let (training, rounds) = dealt(&[5000, 2000], 5);
        assert_eq!(rounds.len(), 2);
        assert_eq!(training.counts(&rounds[1]), [MOST_HELD; 2]);
        assert_eq!(dealt(&[MANY_CELLS, 30], 5).1.len(), 3);
    }

    #[test]
    fn merit_is_the_area_times_the_root_of_the_rarer_count() {
        let scores = array![[0.9, 0.1], [0.4, 0.6], [0.7, 0.3], [0.5, 0.5], [0.2, 0.8]];
        let found = merit(scores.view(), &[0, 0, 0, 1, 1]).unwrap();
        approx::assert_abs_diff_eq!(found, 5.0 / 6.0 * 2f64.sqrt(), epsilon = 1e-12);
        assert_eq!(merit(scores.view(), &[0; 5]).unwrap(), 0.0);
    }
}
