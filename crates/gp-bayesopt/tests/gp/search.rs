use std::collections::HashSet;
use std::ops::ControlFlow;

use gp_bayesopt::{
    Acquisition, Direction, Error, Outcome, Progress, Search, SearchBuilder, Space, Step, Trial,
};
use inrush_fault_core::{seed, stats};
use proptest::prelude::*;
use rand::RngExt;

pub fn square() -> Space {
    Space::new().real("x", -1.0, 1.0).real("y", -1.0, 1.0)
}

/// Highest, at zero, at (0.3, −0.4).
pub fn dome(trial: &Trial) -> f64 {
    -(trial.values()[0] - 0.3).powi(2) - (trial.values()[1] + 0.4).powi(2)
}

fn best(search: &Search) -> f64 {
    search.best().unwrap().value().unwrap()
}

/// Another processor rounds differently, which sends a search down another path as a new seed would.
/// So a statistic is judged by its median over seeds, or with a margin far beyond their spread.
fn median_over(seeds: u64, statistic: impl Fn(u64) -> f64) -> f64 {
    stats::median((0..seeds).map(statistic)).unwrap()
}

#[test]
fn every_acquisition_beats_blind_sampling_in_both_directions() {
    let thirty = Search::builder().trials(30);
    let highest = |builder: &SearchBuilder, seed| {
        best(&builder.clone().seed(seed).maximize(&square(), dome).unwrap())
    };
    let blind = median_over(101, |seed| highest(&thirty.clone().initial_points(30), seed));
    for acquisition in [
        Acquisition::ExpectedImprovement,
        Acquisition::ProbabilityOfImprovement { margin: 0.01 },
        Acquisition::UpperConfidenceBound { kappa: 2.0 },
        Acquisition::AdaptivePi { ideal: 0.0 },
    ] {
        let builder = thirty.clone().acquisition(acquisition);
        let typical = median_over(7, |seed| highest(&builder, seed));
        assert!(typical > blind / 10.0, "{acquisition:?} reached {typical} against {blind}");
        let lowest = builder.clone().seed(0).minimize(&square(), |trial| -dome(trial)).unwrap();
        assert_eq!(best(&lowest), -highest(&builder, 0));
    }
}

#[test]
fn rosenbrocks_valley_is_followed_to_its_end() {
    let space = Space::new().real("x", -5.0, 5.0).real("y", -5.0, 5.0);
    let search = Search::builder().minimize(&space, |trial| {
        let (x, y) = (trial.real("x")?, trial.real("y")?);
        Some((1.0 - x).powi(2) + 100.0 * (y - x * x).powi(2))
    });
    assert!(best(&search.unwrap()) < 0.01);
}

#[test]
fn a_settled_search_looks_elsewhere_unless_restarts_are_off() {
    let far_and_late = |restarts, seed| {
        let builder = Search::builder().trials(50).restarts(restarts).seed(seed);
        let search = builder.maximize(&square(), dome).unwrap();
        assert!(best(&search) > -1e-4, "{}", best(&search));
        search.trials()[15..].iter().filter(|trial| dome(trial) < -0.1).count() as f64
    };
    let [with, without] = [true, false].map(|on| median_over(5, |seed| far_and_late(on, seed)));
    // Two fresh sets of initial points make it about 19 against 6.
    assert!(with >= without + 7.0, "{with} against {without}");
}

#[test]
fn a_planted_optimum_is_found_among_every_kind_of_parameter() {
    let space = Space::new()
        .log("rate", 1e-6, 1.0)
        .integer("depth", -5, 20)
        .categorical("loss", ["a", "b", "c", "d"])
        .real("fixed", 2.0, 2.0);
    let search = Search::builder().trials(50).minimize(&space, |trial| {
        let wrong_loss = f64::from(trial.category("loss")? != "c");
        Some(
            (trial.real("rate")?.log10() + 4.0).powi(2)
                + (trial.integer("depth")? - 7).pow(2) as f64 / 20.0
                + wrong_loss,
        )
    });
    let found = search.unwrap().best().unwrap().clone();
    assert_eq!(format!("{found:.5}"), "rate = 0.00010, depth = 7, loss = c, fixed = 2.00000");
    assert_eq!(
        (found.real("loss"), found.integer("rate"), found.category("typo")),
        (None, None, None)
    );
}

#[test]
fn failed_trials_do_not_end_the_search_and_their_region_is_avoided() {
    let late_failures = median_over(9, |seed| {
        let builder = Search::builder().trials(40).seed(seed);
        let search = builder.maximize(&square(), |trial| match trial.values() {
            [x, _] if *x < -0.5 => None,
            [x, _] if *x < 0.0 => Some(f64::NAN),
            [_, y] if *y > 0.5 => Some(f64::INFINITY),
            _ => Some(dome(trial)),
        });
        let search = search.unwrap();
        assert!(best(&search) > -2e-3, "{}", best(&search));
        search.trials()[10..].iter().filter(|trial| trial.outcome() == Outcome::Failed).count()
            as f64
    });
    // Blind trials would fail 19 times in those 30.
    assert!(late_failures < 10.0, "{late_failures}");

    let misspelt = Search::builder().trials(15).maximize(&square(), |trial| trial.real("z"));
    assert_eq!(misspelt, Err(Error::NoResult { trials: 15 }));
}

#[test]
fn trials_asked_together_are_apart_and_can_be_told_in_any_order() {
    let mut search =
        Search::builder().initial_points(6).start(&square(), Direction::Maximize).unwrap();
    for round in 0..6 {
        let batch: Vec<Trial> = (0..6).map(|_| search.ask().unwrap()).collect();
        for (index, a) in batch.iter().enumerate().filter(|_| round == 1) {
            for b in &batch[..index] {
                assert!(
                    (a.values()[0] - b.values()[0]).hypot(a.values()[1] - b.values()[1]) > 0.005
                );
            }
        }
        batch.iter().rev().for_each(|trial| search.tell(trial, dome(trial)).unwrap());
        assert_eq!(search.tell(&batch[0], 0.0), Err(Error::NotPending { id: 6 * round }));
    }
    assert!(best(&search) > -1e-3);
}

/// The true value of the recommended and of the luckiest of 50 noisy trials, averaged over seeds.
fn under_noise(initial_points: usize, seeds: u64) -> (f64, f64) {
    let (mut recommended, mut luckiest) = (0.0, 0.0);
    for seed in 0..seeds {
        let mut rng = seed::stream(seed, 0);
        let noisy = |trial: &Trial| dome(trial) + rng.random_range(-0.3..0.3);
        let builder = Search::builder().trials(50).initial_points(initial_points).seed(seed);
        let search = builder.maximize(&square(), noisy).unwrap();
        recommended += dome(search.recommended().unwrap()) / seeds as f64;
        luckiest += dome(search.best().unwrap()) / seeds as f64;
    }
    (recommended, luckiest)
}

#[test]
fn under_noise_the_recommendation_beats_the_luckiest_trial_and_searching_beats_sampling() {
    let ((sampled, luckiest), (searched, _)) = (under_noise(50, 60), under_noise(10, 20));
    assert!(searched > sampled && sampled > luckiest, "{searched}, {sampled} and {luckiest}");
}

#[test]
fn recorded_results_guide_the_search_even_when_there_are_very_many() {
    let mut search = Search::builder().start(&square(), Direction::Minimize).unwrap();
    for point in crate::process::uniform(500, 2, 1).outer_iter() {
        search
            .record(&point.to_vec(), (point[0] - 0.3).powi(2) + (point[1] - 0.6).powi(2))
            .unwrap();
    }
    let next = search.ask().unwrap();
    assert!((next.values()[0] - 0.3).hypot(next.values()[1] - 0.6) < 0.01, "{next}");
}

#[test]
fn a_cancelled_search_keeps_its_trials_and_ends_as_an_unbroken_one_does() {
    let builder = Search::builder().trials(18).seed(3);
    let stop = |step: Step<'_>| {
        if step.done < 13 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut search = builder.start(&square(), Direction::Maximize).unwrap();
    assert!(matches!(
        search.run_with_progress(dome, Progress::new(&stop)),
        Err(Error::Cancelled(_))
    ));
    assert_eq!(search.trials().len(), 13);
    crate::on_threads(3, || search.run(dome)).unwrap();
    assert_eq!(search, crate::on_threads(1, || builder.maximize(&square(), dome)).unwrap());
    assert_ne!(search.trials()[0], builder.seed(4).maximize(&square(), dome).unwrap().trials()[0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_small_space_is_visited_once_at_each_point(seed: u64, high in 1..6i64, kinds in 1..4usize, slope in -1..2) {
        let space = Space::new().log_integer("n", 1, high).integer("sign", -1, 0).categorical("kind", ["a", "b", "c"].into_iter().take(kinds));
        let builder = Search::builder().initial_points(3).seed(seed);
        let mut search = builder.maximize(&space, |trial| f64::from(slope) * trial.values().iter().sum::<f64>()).unwrap();
        let points = high as usize * 2 * kinds;
        let distinct: HashSet<String> = search.trials().iter().map(Trial::to_string).collect();
        prop_assert_eq!((search.trials().len(), distinct.len()), (points, points));
        prop_assert_eq!(search.ask(), Err(Error::Exhausted { points }));
    }
}
