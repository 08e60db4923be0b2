use approx::assert_abs_diff_eq;
use inrush_fault_water_inrush::autoencoder_mi::Autoencoder;
use inrush_fault_water_inrush::members::{Forest, Logistic, Svm};
use inrush_fault_water_inrush::{Classifier, Ensemble, Learner, Lens, Member, Pipeline};
use ndarray::{Array1, Array2};
use serde::Deserialize;

use crate::clouds;

/// Made by `scikit_learn.py` beside it.
#[derive(Deserialize)]
struct Reference {
    x: Vec<[f64; 3]>,
    classes: Vec<usize>,
    logistic_scores: Vec<f64>,
    svm_decisions: Vec<f64>,
}

#[test]
fn the_linear_model_and_the_machine_match_scikit_learn() {
    let reference: Reference =
        serde_json::from_str(include_str!("../fixtures/scikit_learn.json")).unwrap();
    let (x, classes) = (Array2::from(reference.x), reference.classes);
    let scores = Logistic::default().fit(&x, &classes).unwrap().scores(x.view()).unwrap();
    assert_abs_diff_eq!(scores.column(1), Array1::from(reference.logistic_scores), epsilon = 1e-4);
    let scores = Svm::single().fit(&x, &classes).unwrap().scores(x.view()).unwrap();
    let decisions = scores.column(1).mapv(|score| (score / (1.0 - score)).ln() / 2.0);
    // The solver stops within 0.001 of the optimum's conditions.
    assert_abs_diff_eq!(decisions, Array1::from(reference.svm_decisions), epsilon = 5e-3);
}

#[test]
fn a_full_grown_tree_gives_each_training_row_its_class() {
    let (x, classes) = clouds(&[70, 70, 70], 0.0, 1);
    let tree = Forest::default().trees(1).fit(&x, &classes).unwrap();
    assert_eq!(tree.classify(x.view()).unwrap().to_vec(), classes);
}

#[test]
fn both_methods_come_near_the_best_possible_recall_of_every_class() {
    // No rule finds more than 0.933 of the outer classes and 0.866 of the middle one at once.
    let ((x, classes), (fresh, truth)) =
        (clouds(&[200, 60, 30], 3.0, 2), clouds(&[500; 3], 3.0, 3));
    let models: [Box<dyn Classifier>; 2] = [
        Box::new(Ensemble::default().fit(&x, &classes).unwrap()),
        Box::new(Pipeline::default().fit(&x, &classes).unwrap()),
    ];
    for model in models {
        let found = model.classify(fresh.view()).unwrap();
        let right = found.iter().zip(&truth).filter(|(a, b)| a == b).count();
        assert!(right > 1290, "{right} of 1500");
    }
}

/// The weights of a tree that learns its rows by heart, and of a linear model.
fn weights(ensemble: Ensemble, x: &Array2<f64>, classes: &[usize]) -> Vec<f64> {
    let members =
        [Learner::Forest(Forest::default().trees(4)), Learner::Logistic(Logistic::default())]
            .map(|learner| Member { learner, lens: Lens::Plain, weight: 1.0 });
    ensemble.members(members.into()).fit(x, classes).unwrap().weights()
}

#[test]
fn a_member_is_weighed_by_the_rows_that_it_did_not_see() {
    let (x, classes) = clouds(&[100, 100], 1.0, 5);
    assert!(weights(Ensemble::default(), &x, &classes)[1] > 0.9);
    let outer = Vec::from_iter(x.column(1).iter().map(|value| usize::from(value.abs() > 0.7)));
    assert_eq!(weights(Ensemble::default(), &x, &outer), [1.0, 0.0]);
    for unjudged in [Ensemble::default().folds(1), Ensemble::default().selectivity(0.0)] {
        assert_eq!(weights(unjudged, &x, &outer), [0.5, 0.5]);
    }
}

#[test]
fn the_settings_that_rebuild_held_out_rows_best_are_chosen() {
    let (x, classes) = clouds(&[40, 20], 3.0, 4);
    let (narrow, wide) = (Autoencoder::builder().layers([1]), Autoencoder::builder().layers([8]));
    let model = Pipeline::default()
        .network(narrow)
        .alternatives(vec![wide.clone()])
        .fit(&x, &classes)
        .unwrap();
    assert_eq!(model.settings(), &wide);
}
