use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use inrush_fault_core::seed;
use rand::RngExt;
use rand::seq::SliceRandom;
use vmd::ndarray::{Array1, Axis, s};
use vmd::{Cancelled, Error, Init, Progress, Step, Vmd};

use crate::{TONES, chord, tone};

#[test]
fn planted_tones_are_recovered_at_even_odd_and_prime_lengths() {
    for samples in [420, 1001, 1031, 4096] {
        let signal = chord(samples, &TONES, 0.0, 1);
        let found = Vmd::builder().decompose(&signal).unwrap();
        assert!(found.converged);
        for (mode, (frequency, amplitude)) in TONES.into_iter().enumerate() {
            assert_abs_diff_eq!(found.centre_frequencies[mode], frequency, epsilon = 1e-3);
            // The mirror bends each tone near the ends.
            let error = &found.modes.row(mode) - tone(samples, frequency, amplitude);
            assert!(
                error.slice(s![60..samples - 60]).iter().all(|error| error.abs() < 5e-3),
                "{samples}"
            );
        }
        assert_abs_diff_eq!(
            found.modes.sum_axis(Axis(0)) + found.residual,
            signal,
            epsilon = 1e-14
        );
    }
}

#[test]
fn each_start_finds_two_tones() {
    let signal = chord(2000, &[(0.003, 1.0), (0.05, 1.0)], 0.05, 1);
    for init in [Init::Zero, Init::Peaks, Init::Random { seed: 1 }, Init::Given(vec![0.3, 0.0])] {
        let found = Vmd::builder().modes(2).init(init).decompose(&signal).unwrap();
        assert_abs_diff_eq!(found.centre_frequencies[..], [0.003, 0.05][..], epsilon = 1e-3);
    }
}

#[test]
fn peaks_find_crowded_tones_in_noise() {
    let tones = [(0.4, 1.0), (0.43, 0.6), (0.47, 0.8)];
    let found = Vmd::builder().init(Init::Peaks).decompose(&chord(2000, &tones, 0.5, 1)).unwrap();
    assert_abs_diff_eq!(found.centre_frequencies[..], tones.map(|t| t.0)[..], epsilon = 1e-3);
}

#[test]
fn a_dc_mode_stays_at_zero_and_takes_the_trend() {
    let trend = Array1::linspace(5.0, 7.0, 500);
    for init in [Init::Uniform, Init::Peaks] {
        let builder = Vmd::builder().modes(2).dc(true).init(init);
        let found = builder.decompose(&(tone(500, 0.2, 1.0) + &trend)).unwrap();
        assert_eq!(found.centre_frequencies[0], 0.0);
        assert_abs_diff_eq!(
            found.modes.slice(s![0, 50..450]),
            trend.slice(s![50..450]),
            epsilon = 1e-3
        );
    }
}

#[test]
fn the_multiplier_shrinks_the_residual() {
    let signal = chord(400, &TONES, 0.0, 1);
    let left = |tau| Vmd::builder().tau(tau).decompose(&signal).unwrap().residual.pow2().sum();
    assert!(left(1.0) < 1e-3 * left(0.0));
}

#[test]
fn running_out_of_iterations_is_reported() {
    let found = Vmd::builder().max_iterations(2).decompose(&chord(400, &TONES, 0.1, 1)).unwrap();
    assert_eq!((found.iterations, found.converged), (2, false));
}

#[test]
fn units_do_not_change_the_answer() {
    let signal = chord(300, &TONES, 0.1, 1);
    let plain = Vmd::builder().decompose(&signal).unwrap();
    for unit in [1e-290, 1e-6, 1e290] {
        let found = Vmd::builder().decompose(&(&signal * unit)).unwrap();
        assert_eq!(found.iterations, plain.iterations);
        assert_abs_diff_eq!(found.modes / unit, plain.modes, epsilon = 1e-12);
    }
}

#[test]
fn the_suggested_count_is_the_number_of_planted_tones() {
    let mut wrong = Vec::new();
    for seed in 0..300 {
        let mut rng = seed::stream(seed, 1);
        let (count, samples) = (rng.random_range(0..=4), rng.random_range(200..800));
        let mut places = [0.01, 0.11, 0.21, 0.31, 0.41];
        places.shuffle(&mut rng);
        let tones = places.map(|f| (f + rng.random_range(0.0..0.06), rng.random_range(0.3..1.0)));
        let signal = chord(samples, &tones[..count], [0.0, 0.03, 0.3][seed as usize % 3], seed);
        let found = Vmd::builder().suggest_modes(&signal, 6).unwrap();
        if found.suggested.unwrap_or(0) != count {
            wrong.push((seed, count, found.suggested.map(|n| found.candidates[n - 1].clone())));
        }
    }
    assert!(wrong.is_empty(), "{wrong:.3?}");
}

#[test]
fn a_dc_mode_counts_alone_only_if_there_is_a_level_and_always_beside_a_tone() {
    for seed in 0..10 {
        let noise = chord(600, &[], 1.0, seed);
        let count = |signal| Vmd::builder().dc(true).suggest_modes(&signal, 4).unwrap().suggested;
        assert_eq!(count(&noise + 2.0), Some(1), "{seed}");
        assert_eq!(count(&noise + tone(600, 0.2, 2.0)), Some(2), "{seed}");
        assert_eq!(count(noise), None, "{seed}");
    }
}

#[test]
fn a_faint_tone_counts_as_a_mode() {
    let signal = chord(1000, &[(0.002, 1.0), (0.024, 0.25), (0.288, 0.0625)], 0.02, 1);
    let found = Vmd::builder().suggest_modes(&signal, 6).unwrap();
    assert_eq!(found.suggested, Some(3), "{found:?}");
    assert!(found.candidates[2].residual_share < 0.1 * found.candidates[0].residual_share);
}

#[test]
fn many_signals_a_plan_and_any_thread_count_give_the_same_bits() {
    // The last is long enough to be split among threads.
    let signals = [7, 300, 300, 45_000].map(|samples| chord(samples, &TONES, 0.1, 1));
    let builder = Vmd::builder().max_iterations(12);
    let alone = signals.each_ref().map(|s| builder.plan(s.len()).unwrap().decompose(s).unwrap());
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| builder.decompose_many(&signals)).unwrap() == alone);
    }
}

#[test]
fn the_callback_can_cancel() {
    let stop = |_: Step<'_>| ControlFlow::Break(());
    let outcome = Vmd::builder().decompose_many_with_progress([&[1.0, 2.0]], Progress::new(&stop));
    assert_eq!(outcome, Err(Error::Cancelled(Cancelled)));
}
