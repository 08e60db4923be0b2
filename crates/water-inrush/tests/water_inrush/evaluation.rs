use approx::assert_abs_diff_eq;
use inrush_fault_core::metrics::{Confusion, Curves};
use inrush_fault_core::{seed, stats};
use inrush_fault_water_inrush::{
    CaseReader, Cases, Error, Estimate, Folds, InrushModel, Metric, OutOfFold, Predictions,
    Progress,
};
use ndarray::{Array2, Axis, concatenate, s};
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{cloud_cases, clouds, history, linear, memoriser, table};

#[test]
fn shuffled_labels_score_as_chance() {
    for recipe in [InrushModel::builder(), InrushModel::paper()] {
        let evaluations = Vec::from_iter((0..8).map(|draw| {
            let (x, mut classes) = clouds(&[60, 20], 3.0, draw);
            classes.shuffle(&mut seed::stream(draw, 1));
            recipe
                .cross_validate(&Cases::from_matrix(&x, &classes).unwrap(), &Folds::stratified(3))
                .unwrap()
        }));
        // One area of 20 cases against 60 has a standard error near 0.09, and the mean of eight 0.03.
        assert_abs_diff_eq!(
            stats::mean(evaluations.iter().map(|e| e.roc_auc)).unwrap(),
            0.5,
            epsilon = 0.08
        );
        assert!(stats::mean(evaluations.iter().map(|e| e.g_mean)).unwrap() < 0.56);
        assert!(evaluations.iter().filter(|e| !e.warnings().is_empty()).count() >= 7);
    }
}

#[test]
fn duplicated_rows_do_not_leak() {
    let (x, classes) = clouds(&[100, 100], 0.0, 1);
    let cases = Cases::from_matrix(&concatenate![Axis(0), x, x, x], &classes.repeat(3)).unwrap();
    assert!(memoriser().cross_validate(&cases, &Folds::stratified(5)).unwrap().roc_auc < 0.62);
}

#[test]
fn the_requested_recall_is_met_on_average() {
    for (recipe, recall, draws) in
        [(linear(), 0.95, 150), (memoriser(), 0.9, 60), (InrushModel::builder(), 0.9, 10)]
    {
        let recalls = Vec::from_iter((0..draws).map(|draw| {
            let model =
                recipe.clone().min_recall(recall).fit(&cloud_cases(&[56, 24], 1.5, draw)).unwrap();
            let (fresh, _) = clouds(&[0, 300], 1.5, 1000 + draw);
            model.predict(&fresh).unwrap().classes.iter().sum::<usize>() as f64 / 300.0
        }));
        let (mean, deviation) = stats::mean_and_deviation(recalls).unwrap();
        assert!(
            mean + 2.0 * deviation / (draws as f64).sqrt() >= recall && mean < 0.99,
            "{mean} for {recall}"
        );
    }
}

#[test]
fn too_few_hazards_for_a_recall_are_counted() {
    let recipe = linear().min_recall(0.95);
    assert!(matches!(
        recipe.fit(&cloud_cases(&[40, 18], 2.0, 0)),
        Err(Error::TooFewHazards { needed: 19, found: 18, .. })
    ));
    let enough = cloud_cases(&[40, 19], 2.0, 0);
    let set = recipe.fit(&enough).unwrap().calibration().unwrap();
    assert!(set.threshold < 0.5 && set.false_alarm_rate > set.usual_false_alarm_rate);
    assert!(matches!(
        recipe.cross_validate(&enough, &Folds::stratified(5)),
        Err(Error::TooFewHazards { needed: 24, .. })
    ));
}

#[test]
fn the_intervals_cover_the_truth_about_as_often_as_they_say() {
    let (fresh, truth) = clouds(&[2000, 2000], 1.5, 999);
    let truth: Vec<bool> = truth.iter().map(|&class| class == 1).collect();
    let covered = (0..60).filter(|&draw| {
        let cases = cloud_cases(&[56, 24], 1.5, draw);
        let tested =
            linear().out_of_fold(&cases, &Folds::stratified(5).repeats(2), Progress::NONE).unwrap();
        let alarms: Vec<bool> = linear()
            .fit(&cases)
            .unwrap()
            .predict(&fresh)
            .unwrap()
            .classes
            .iter()
            .map(|&class| class == 1)
            .collect();
        let estimate = tested.estimate(Metric::GMean);
        (estimate.low..=estimate.high).contains(&Confusion::new(&truth, &alarms).unwrap().g_mean())
    });
    assert!(covered.count() >= 53);
}

/// The recall of a rule that finds each mine's ten hazard cases with that mine's chance.
fn recall_of_mines(chances: &[f64], draw: u64, reader: CaseReader) -> Estimate {
    let rng = &mut seed::stream(draw, 0);
    let row = |case: usize| {
        let (mine, hazard) = (case / 12, case % 12 < 10);
        let alarm = u8::from(hazard && rng.random_bool(chances[mine]));
        format!("{alarm},{case}.5,m{mine},{}\n", u8::from(hazard))
    };
    let rows = String::from_iter((0..12 * chances.len()).map(row));
    let cases = reader.read(&table(&format!("alarm,depth,mine,inrush\n{rows}"))).unwrap();
    let echo = |_: &Cases, test: &Cases, _| {
        let alarms = test.values().slice_move(s![.., ..1]);
        Ok::<_, Error>(Predictions::from(concatenate![Axis(1), 1.0 - &alarms, alarms]))
    };
    OutOfFold::new(&cases, &Folds::stratified(2), Progress::NONE, echo)
        .unwrap()
        .estimate(Metric::Recall)
}

#[test]
fn the_intervals_of_a_few_groups_cover_the_truth_and_are_never_narrower_than_without() {
    let reader = CaseReader::new("inrush");
    let covered = (0..60).filter(|&draw| {
        let rng = &mut seed::stream(draw, 1);
        let chances = [(); 4].map(|()| rng.random_range(0.3..1.0));
        let [grouped, plain] = [reader.clone().group("mine"), reader.clone()]
            .map(|reader| recall_of_mines(&chances, draw, reader));
        assert!(grouped.low <= plain.low && plain.high <= grouped.high);
        (grouped.low..=grouped.high).contains(&0.65)
    });
    assert!(covered.count() >= 55);
}

#[test]
fn the_planted_factor_ranks_first_and_the_planted_miss_is_listed() {
    let (mut x, classes) = clouds(&[50, 20], 5.0, 2);
    x[[60, 0]] = -1.0;
    let evaluation = linear()
        .cross_validate(
            &Cases::from_matrix(&x, &classes).unwrap(),
            &Folds::stratified(5).repeats(3),
        )
        .unwrap();
    assert_eq!(evaluation.importance[0].factor, "x1");
    assert_eq!((&*evaluation.missed[0].id, evaluation.missed[0].passes), ("row 60", 3));
    assert!(
        evaluation.coefficient.is_none()
            && evaluation.notes.iter().any(|note| note.contains("was not computed"))
    );
}

#[test]
fn the_coefficient_is_scored_as_a_baseline() {
    let cases = CaseReader::new("outcome").read(&history()).unwrap();
    let baseline =
        linear().cross_validate(&cases, &Folds::stratified(5)).unwrap().coefficient.unwrap();
    assert_eq!(baseline.metrics[&Metric::GMean].value, 1.0);
    assert!(baseline.metrics[&Metric::Recall].low < 0.9);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_weighted_metrics_agree_with_the_plain_ones(tenths in prop::collection::vec(0..=10u8, 30)) {
        let x = Array2::from_shape_fn((30, 1), |(row, _)| f64::from(tenths[row]) / 10.0);
        let truth = Vec::from_iter((0..30).map(|row| row % 3 == 0));
        let cases = Cases::from_matrix(&x, &Vec::from_iter(truth.iter().map(|&hazard| usize::from(hazard)))).unwrap();
        let echo = |_: &Cases, test: &Cases, _| Ok::<_, Error>(Predictions::from(concatenate![Axis(1), 1.0 - &test.values(), test.values()]));
        let tested = OutOfFold::new(&cases, &Folds::stratified(2), Progress::NONE, echo).unwrap();
        let curves = Curves::new(&truth, &x.column(0).to_vec()).unwrap();
        let confusion = Confusion::new(&truth, &Vec::from_iter(tenths.iter().map(|&score| score > 5))).unwrap();
        for (metric, expected) in [
            (Metric::RocAuc, curves.roc_auc()),
            (Metric::AveragePrecision, curves.average_precision()),
            (Metric::GMean, confusion.g_mean()),
            (Metric::F1, confusion.f1()),
            (Metric::Precision, confusion.precision()),
            (Metric::Accuracy, confusion.accuracy()),
        ] {
            assert_abs_diff_eq!(tested.value(metric), expected, epsilon = 1e-12);
        }
    }
}
