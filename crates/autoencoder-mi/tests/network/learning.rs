use std::ops::ControlFlow;

use autoencoder_mi::ndarray::{Array1, Array2, Axis, s};
use autoencoder_mi::{
    Activation, Autoencoder, Cancelled, Classifier, Error, Optimizer, Progress, Scaling, Step,
};
use inrush_fault_core::seed;
use rand::RngExt;

use crate::clusters;

fn accuracy(model: &Autoencoder, (x, classes): &(Array2<f64>, Array1<usize>)) -> f64 {
    let found = model.classify(x.view()).unwrap();
    found.iter().zip(classes).filter(|(a, b)| a == b).count() as f64 / classes.len() as f64
}

#[test]
fn each_kind_of_network_classifies_new_rows_of_four_classes() {
    let ((x, classes), unseen) = (clusters(200, 4, 1), clusters(400, 4, 2));
    for builder in [
        Autoencoder::builder(),
        Autoencoder::builder().keep(1.0),
        Autoencoder::builder().scaling(Scaling::MinMax),
        Autoencoder::builder().optimizer(Optimizer::Sgd { momentum: 0.9 }),
        Autoencoder::back_propagation(),
    ] {
        let model = builder.fit(&x, &classes).unwrap();
        assert!(accuracy(&model, &unseen) > 0.95 && !model.collapsed(), "{builder:?}");
        let scores = model.scores(unseen.0.view()).unwrap();
        assert!(scores.sum_axis(Axis(1)).iter().all(|sum| (sum - 1.0).abs() < 1e-12));
    }
}

#[test]
fn exclusive_or_is_learnt() {
    let mut rng = seed::stream(3, 0);
    let x = Array2::from_shape_fn((400, 2), |_| rng.random_range(-1.0..1.0));
    let classes = x.map_axis(Axis(1), |row| usize::from(row[0] * row[1] > 0.0));
    let model = Autoencoder::back_propagation().fit(&x, &classes).unwrap();
    assert!(accuracy(&model, &(x, classes)) > 0.95);
}

#[test]
fn decoding_returns_new_rows_in_their_own_units() {
    let ((x, classes), (unseen, _)) = (clusters(200, 3, 1), clusters(200, 3, 2));
    let model = Autoencoder::builder().fit(&x, &classes).unwrap();
    let rebuilt = model.decode(&model.encode(&unseen).unwrap()).unwrap();
    let squares = ((&rebuilt - &unseen) / x.std_axis(Axis(0), 0.0)).pow2();
    assert!(squares.mean().unwrap() < 0.12, "{:?}", squares.mean());
    let errors = model.reconstruction_errors(&unseen).unwrap();
    approx::assert_abs_diff_eq!(errors, squares.mean_axis(Axis(1)).unwrap(), epsilon = 1e-5);
}

#[test]
fn without_classes_a_row_off_the_plane_has_the_highest_error() {
    let ((x, _), (mut unseen, _)) = (clusters(300, 3, 1), clusters(100, 3, 2));
    unseen[[17, 0]] += 12.0;
    let model = Autoencoder::builder().early_stopping(0.1, 5).fit_unlabelled(&x).unwrap();
    let errors = model.reconstruction_errors(&unseen).unwrap();
    assert!(errors.iter().all(|&error| error <= errors[17]));
    assert!(model.scores(x.view()).unwrap_err().to_string().contains("fit_unlabelled"));
}

#[test]
fn the_mask_keeps_the_informative_units_and_silences_the_rest() {
    let (x, classes) = clusters(200, 2, 1);
    // So slow a rate leaves the weights as they were when the mask was made.
    let model = Autoencoder::builder().keep(0.6).learning_rate(1e-12).fit(&x, &classes).unwrap();
    let kept = model.kept_units();
    for ((kept, information), count) in kept.iter().zip(model.mutual_information()).zip([8, 5, 4]) {
        let of = |state| kept.iter().zip(information).filter(move |unit| *unit.0 == state);
        assert_eq!(of(true).count(), count);
        assert!(of(true).all(|on| of(false).all(|off| on.1 >= off.1)));
    }
    let codes = model.encode(&x).unwrap();
    let live: Vec<_> = codes.columns().into_iter().map(|unit| unit.pow2().sum() > 0.0).collect();
    assert_eq!(live, kept[2]);
}

#[test]
fn balancing_lifts_the_score_of_a_rare_class_from_its_share_to_a_half() {
    let (x, classes) = (Array2::ones((100, 1)), Array1::from_shape_fn(100, |row| row / 90));
    for (balanced, expected) in [(false, 0.1), (true, 0.5)] {
        let builder = Autoencoder::builder().balanced(balanced).batch_size(100).steps(1000);
        let model = builder.fit(&x, &classes).unwrap();
        assert!((model.scores(x.view()).unwrap()[[0, 1]] - expected).abs() < 0.01);
    }
}

#[test]
fn every_stage_records_a_falling_loss() {
    let (x, classes) = clusters(100, 2, 1);
    let model = Autoencoder::builder().epochs(20).fit(&x, &classes).unwrap();
    let history = model.history();
    assert_eq!(history.training.iter().map(|loss| loss.step).collect::<Vec<_>>(), [25, 50, 75, 80]);
    assert_eq!(history.pretraining.len(), 3);
    for losses in history.pretraining.iter().chain([&history.training]) {
        assert!(losses[losses.len() - 1].value < 0.7 * losses[0].value, "{losses:?}");
    }
}

#[test]
fn early_stopping_returns_the_best_weights_before_noise_is_memorised() {
    let mut rng = seed::stream(3, 0);
    let x = Array2::from_shape_fn((120, 20), |_| rng.random::<f64>());
    let classes = Array1::from_shape_fn(120, |row| row % 2);
    let builder = Autoencoder::back_propagation().early_stopping(0.3, 4);
    let model = builder.clone().steps(5000).fit(&x, &classes).unwrap();
    let checks = &model.history().validation;
    let best = checks[checks.len() - 5];
    assert!(model.history().stopped_early && checks.iter().all(|loss| loss.value >= best.value));
    let stopped_there = builder.steps(best.step).fit(&x, &classes).unwrap();
    assert_eq!(model.scores(x.view()), stopped_there.scores(x.view()));
}

#[test]
fn a_collapse_to_one_output_is_reported() {
    let (x, classes) = clusters(100, 2, 1);
    let builder = Autoencoder::builder().activation(Activation::Sigmoid).weight_decay(0.3);
    assert!(builder.fit(&x, &classes).unwrap().collapsed());
}

#[test]
fn a_seed_gives_the_same_bits_at_any_thread_count() {
    let (x, classes) = clusters(2100, 2, 1);
    // Large enough for the batches to be split, and for the products to use threads.
    let builder = Autoencoder::back_propagation()
        .layers([160, 160])
        .input_noise(0.1)
        .pretraining_steps(1)
        .steps(3);
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| builder.clone().seed(seed).fit(&x, &classes).unwrap().scores(x.view()))
    };
    assert_eq!(on(1, 5), on(3, 5));
    // Eight shards, of which each thread takes eight, four or one.
    let sharded = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            builder.clone().layers([40, 33]).keep(0.8).batch_size(800).fit(&x, &classes)
        })
    };
    assert!([3, 8].iter().all(|&threads| sharded(threads).unwrap() == sharded(1).unwrap()));
    assert_ne!(on(1, 5), on(1, 6));
}

#[test]
fn a_row_scores_the_same_alone_and_among_others() {
    let (x, classes) = clusters(300, 3, 1);
    let model = Autoencoder::builder().fit(&x, &classes).unwrap();
    let together = model.scores(x.view()).unwrap();
    for row in [0, 127, 128, 299] {
        let alone = s![row..=row, ..];
        assert_eq!(model.scores(x.slice(alone)).unwrap(), together.slice(alone));
    }
}

#[test]
fn the_callback_can_cancel() {
    let (x, classes) = clusters(40, 2, 1);
    let stop = |step: Step<'_>| match step.stage {
        "training" => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let outcome = Autoencoder::builder().fit_with_progress(&x, &classes, Progress::new(&stop));
    assert_eq!(outcome, Err(Error::Cancelled(Cancelled)));
}
