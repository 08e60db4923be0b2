use std::ops::ControlFlow;

use inrush_fault_core::geometry::Shape;
use inrush_fault_io::{Layer, TableReader};
use inrush_fault_seismic::ndarray::{Array2, Array3, s};
use inrush_fault_seismic::synthetic::{CollapseColumn, Fault, Imaging, Scene};
use inrush_fault_seismic::{Axis, Grid, Horizon, Point, Progress, Step, Survey, TimeAxis};
use inrush_fault_small_faults::{
    Agreement, Coverage, DetectOptions, Error, FaultDetector, SuspectKind, detect_by_semblance,
};

use crate::scenes::{cube, detect, edited, faulted, quick, run, unfaulted};

#[test]
fn a_planted_fault_comes_back_with_its_strike_side_and_throw() {
    let (simulation, detection) = run(&faulted(6.0));
    let (fault, agreement) = (&detection.faults[0], Agreement::new(&detection, &simulation.labels));
    assert!(agreement.f1() > 0.9, "{agreement}");
    assert!((fault.throw_m.unwrap() / 6.0 - 1.0).abs() < 0.5, "{:?}", fault.throw_m);
    assert!((fault.strike_deg.unwrap() - 10.0).abs() < 4.0 && fault.length_m.unwrap() > 170.0);
    assert_eq!(fault.downthrown_side(), Some("E"));
    let section = &detection.sections[0];
    assert!(section.is_inline && section.crossings.iter().any(|crossing| crossing.0 == 1));
    assert_eq!(section.amplitudes.dim(), (section.traces.len, section.time.samples));
}

#[test]
fn throws_are_near_the_truth_on_faults_whose_tips_are_out_of_sight() {
    // One scene's statics alone can shift a throw by 2 m, so it is the mean that counts.
    let scenes =
        [4.0, 6.0, 10.0].into_iter().flat_map(|throw_m| (1..=8).map(move |seed| (throw_m, seed)));
    let errors = scenes.map(|(throw_m, seed)| {
        let mut scene = Scene { seed, ..faulted(throw_m) };
        // The default dims the fault more than nine in ten do, which passes for more throw.
        scene.faults[0].damage_per_m = 0.015;
        let (simulation, detection) = run(&scene);
        Agreement::new(&detection, &simulation.labels).throw_error_m().unwrap()
    });
    let errors: Vec<_> = errors.collect();
    let mean_m = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(mean_m < 1.0 && errors.iter().all(|&error_m| error_m < 2.5), "{errors:?}");
}

#[test]
fn a_line_longer_than_a_tile_has_its_faults_on_both_sides_of_the_join() {
    let columns = [150.0, 399.6, 640.0];
    let fault = |column: f64| Fault::new(Point::new(5.0 * column, 0.0), 0.0, 600.0, 9.0);
    let mut scene = Scene { faults: columns.map(fault).into(), ..unfaulted(1, 700) };
    scene.strata.dip_deg = 0.0;
    let (simulation, detection) = run(&scene);
    let agreement = Agreement::new(&detection, &simulation.labels);
    assert!(agreement.found() == 3 && agreement.picks <= 4, "{agreement}");
}

#[test]
fn unfaulted_ground_gets_next_to_no_picks() {
    let (simulation, detection) = run(&unfaulted(48, 64));
    assert!(Agreement::new(&detection, &simulation.labels).picks < 10);
    assert!(detection.suspects.is_empty());
}

#[test]
fn polarity_scale_and_thread_count_change_nothing() {
    let (simulation, plain) = run(&faulted(5.0));
    for scale in [-1.0, 2f32.powi(100), 2f32.powi(-80)] {
        assert_eq!(
            detect(&edited(&simulation.survey, |cube| *cube *= scale), &simulation.horizon).faults,
            plain.faults
        );
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(
        pool.install(|| detect(&simulation.survey, &simulation.horizon)).faults,
        plain.faults
    );
}

#[test]
fn it_adapts_to_sampling_bins_frequency_and_a_smoothed_horizon() {
    let edits: [fn(&mut Scene); 4] = [
        |scene| {
            (scene.layout.interval_ms, scene.layout.samples, scene.imaging.peak_hz) =
                (4.0, 50, 35.0)
        },
        |scene| scene.layout.bin_m = [5.0, 10.0],
        |scene| scene.imaging.phase_deg = 90.0,
        |scene| scene.picking.smoothing_bins = 5.0,
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let mut scene = faulted(8.0);
        edit(&mut scene);
        let (simulation, detection) = run(&scene);
        assert!(Agreement::new(&detection, &simulation.labels).f1() > 0.8, "edit {index}");
    }
}

#[test]
fn a_line_gives_the_same_fault_whichever_way_it_is_numbered() {
    let scene = Scene {
        faults: vec![Fault::new(Point::new(400.0, 0.0), 180.0, 600.0, 9.0)],
        ..unfaulted(1, 200)
    };
    let (simulation, inline) = run(&scene);
    assert!(inline.faults[0].picks[0].column.abs_diff(80) <= 2);
    assert_eq!(inline.faults[0].downthrown_side(), Some("W"));

    let grid = Grid::new(Axis::new(1, 1, 200), Axis::new(7, 1, 1));
    let survey = Survey::from_cube(
        grid,
        simulation.survey.time(),
        cube(&simulation.survey).permuted_axes([1, 0, 2]),
    )
    .unwrap();
    let crossline = detect(&survey, &Horizon::new(simulation.horizon.times_ms().t().to_owned()));
    assert_eq!(crossline.faults[0].picks[0].row, inline.faults[0].picks[0].column);
    assert_eq!(crossline.faults[0].downthrown_side(), Some("lower inlines"));
    assert!(crossline.layer().is_none());
}

#[test]
fn dead_traces_and_gaps_are_not_assessed_and_make_no_faults() {
    let simulation = faulted(6.0).simulate().unwrap();
    let survey = edited(&simulation.survey, |cube| {
        cube.slice_mut(s![.., 10, ..]).fill(0.0);
        cube.slice_mut(s![..6, ..6, 50..150]).fill(0.0);
    });
    let mut picks = simulation.horizon.times_ms().to_owned();
    picks.slice_mut(s![10..20, 42..52]).fill(f32::NAN);
    picks[(30, 45)] = 9999.0;
    let detection = detect(&survey, &Horizon::new(picks));
    let counts = [Coverage::NoTrace, Coverage::NoHorizon, Coverage::OffRecord]
        .map(|why| detection.bins(why));
    assert_eq!(counts, [40, 100, 1]);
    assert!(detection.scores[(2, 2)].is_nan() && detection.scores[(15, 42)].is_nan());
    assert!(Agreement::new(&detection, &simulation.labels).f1() > 0.85);
}

#[test]
fn a_collapse_column_is_a_suspect_whether_it_dims_or_sags() {
    for (loss, sag_m, kind) in
        [(0.9, 0.0, SuspectKind::LostReflection), (0.0, 8.0, SuspectKind::Sag)]
    {
        let column =
            CollapseColumn { centre: Point::new(150.0, 120.0), radius_m: 35.0, sag_m, loss };
        let (_, detection) = run(&Scene { collapse_columns: vec![column], ..unfaulted(48, 64) });
        assert!(
            detection
                .suspects
                .iter()
                .any(|suspect| suspect.kind == kind
                    && suspect.outline.contains(Point::new(30.0, 24.0))),
            "{kind}"
        );
    }
}

#[test]
fn a_large_fault_is_reported_however_the_horizon_crosses_it() {
    for (throw_m, smoothing_bins) in [(25.0, 0.0), (50.0, 0.0), (28.0, 6.0), (45.0, 3.0)] {
        let mut scene = faulted(throw_m);
        scene.picking.smoothing_bins = smoothing_bins;
        let (simulation, detection) = run(&scene);
        let flagged = detection
            .suspects
            .iter()
            .any(|suspect| suspect.outline.distance(Point::new(28.0, 20.0)) < 4.0);
        assert!(
            flagged || Agreement::new(&detection, &simulation.labels).recall() > 0.9,
            "{throw_m} m"
        );
    }
}

#[test]
fn noise_and_a_cut_record_do_not_pass_for_clear_ground() {
    let simulation = unfaulted(24, 48).simulate().unwrap();
    let noise = Scene {
        imaging: Imaging { snr: 0.1, unmigrated_noise: 1.0, ..Imaging::default() },
        ..unfaulted(24, 48)
    };
    let noise = cube(&noise.simulate().unwrap().survey) * 0.05;
    let half = edited(&simulation.survey, |cube| {
        cube.slice_mut(s![.., 30.., ..]).assign(&noise.slice(s![.., 30.., ..]))
    });
    let suspects = detect(&half, &simulation.horizon).suspects;
    assert!(suspects.iter().any(|suspect| suspect.kind == SuspectKind::LostReflection
        && suspect.outline.contains(Point::new(40.0, 12.0))));

    let mut cut = unfaulted(1, 200);
    cut.layout.samples = 112;
    let (_, detection) = run(&cut);
    assert!(
        detection.bins(Coverage::OffRecord) > 0
            && detection.notes.iter().any(|note| note.contains("record ends"))
    );
}

#[test]
fn a_horizon_that_misses_the_seam_gets_a_caution() {
    let simulation = unfaulted(1, 200).simulate().unwrap();
    let notes = |shift_ms: f32| {
        let horizon = Horizon::new(&simulation.horizon.times_ms() + shift_ms);
        detect(&simulation.survey, &horizon).notes.concat()
    };
    assert!(!notes(0.0).contains("stronger reflection"));
    assert!(notes(-45.0).contains("ms below the horizon"), "{}", notes(-45.0));
    assert!(notes(55.0).contains("ms above the horizon"), "{}", notes(55.0));
}

#[test]
fn the_limit_of_detection_rises_with_noise() {
    let limit = |snr: f64| {
        let mut scene = unfaulted(1, 300);
        scene.imaging.snr = snr;
        let simulation = scene.simulate().unwrap();
        let limit = FaultDetector::pretrained()
            .detect(&simulation.survey, &simulation.horizon)
            .unwrap()
            .limit
            .unwrap();
        assert!(limit.trials[0].throw_m.is_none());
        (limit.trials[0].found, limit.reliable().map_or(f64::INFINITY, |trial| trial.throw_ms))
    };
    let [(_, clean_ms), (smallest_found, noisy_ms)] = [30.0, 3.0].map(limit);
    assert!(smallest_found < 0.5 && clean_ms < noisy_ms);
}

#[test]
fn the_exports_carry_the_fault_and_the_assessed_area() {
    let (_, detection) = run(&faulted(6.0));
    let picks = TableReader::default().parse("picks.csv", &detection.picks_csv().unwrap()).unwrap();
    let column = |name| picks.column(name).unwrap().numbers().unwrap();
    assert_eq!(column("x")[0], 38_500_000.0 + 5.0 * (column("crossline")[0] - 1.0));
    assert!((column("throw_m")[0] - 1.6 * column("throw_ms")[0]).abs() < 0.02);

    let layer = detection.layer().unwrap();
    for bytes in [layer.to_geojson().into_bytes(), layer.to_dxf().unwrap()] {
        let read = Layer::parse("faults", &bytes, None).unwrap();
        let of_kind = |kind| {
            read.features
                .iter()
                .find(|feature| feature.text("kind").as_deref() == Some(kind))
                .unwrap()
        };
        assert!(
            matches!(of_kind("fault").shape, Shape::Line(_))
                && of_kind("fault").get("throw_m").is_some()
        );
        assert!((of_kind("assessed").shape.area() - 25.0 * 40.0 * 56.0).abs() < 1.0);
    }
}

#[test]
fn semblance_finds_a_clear_fault() {
    let simulation = faulted(10.0).simulate().unwrap();
    let detection =
        detect_by_semblance(&simulation.survey, &simulation.horizon, &quick(), Progress::NONE)
            .unwrap();
    assert!(Agreement::new(&detection, &simulation.labels).recall() > 0.8);
}

#[test]
fn bad_options_a_horizon_in_seconds_and_cancelling_are_errors() {
    let simulation = unfaulted(1, 60).simulate().unwrap();
    let attempt = |horizon, options: DetectOptions, progress| {
        FaultDetector::pretrained()
            .detect_with(&simulation.survey, horizon, &options, progress)
            .unwrap_err()
    };
    for options in [quick().velocity_m_per_s(3.2), quick().threshold(f64::NAN)] {
        assert!(matches!(attempt(&simulation.horizon, options, Progress::NONE), Error::Input(_)));
    }
    let seconds = Horizon::new(&simulation.horizon.times_ms() / 1000.0);
    let message = attempt(&seconds, quick(), Progress::NONE).to_string();
    assert!(message.contains("0.4") && message.contains("300 to 499 ms"), "{message}");
    let stop = |_: Step<'_>| ControlFlow::Break(());
    assert!(matches!(
        attempt(&simulation.horizon, quick(), Progress::new(&stop)),
        Error::Cancelled(_)
    ));
}

#[test]
fn odd_surveys_give_a_result_or_an_error() {
    let fills: [fn(usize, usize) -> f32; 3] = [
        |_, sample| (sample as f32).sin(),
        |trace, sample| inrush_fault_core::seed::derive(trace as u64, sample as u64) as i32 as f32,
        |trace, sample| if (trace + sample) % 7 == 0 { f32::MAX } else { -1e-40 },
    ];
    for (rows, columns, samples) in [(1, 1, 50), (1, 9, 2), (2, 2, 9), (3, 20, 40), (9, 9, 30)] {
        for fill in fills {
            let cube = Array3::from_shape_fn((rows, columns, samples), |(row, column, sample)| {
                fill(row * columns + column, sample)
            });
            let grid = Grid::new(Axis::new(1, 1, rows), Axis::new(1, 1, columns));
            let survey = Survey::from_cube(grid, TimeAxis::new(0.0, 2.0, samples), cube).unwrap();
            let horizon = Horizon::new(Array2::from_shape_fn((rows, columns), |(row, column)| {
                (row * column % samples) as f32
            }));
            if let Ok(detection) = FaultDetector::pretrained().detect(&survey, &horizon) {
                assert!(
                    detection
                        .scores
                        .iter()
                        .all(|score| score.is_nan() || (0.0..=1.0).contains(score))
                );
                detection.picks_csv().unwrap();
            }
        }
    }
}

#[test]
fn a_fault_on_a_line_keeps_its_side_and_throw_where_the_horizon_skips_a_cycle() {
    let mut scene = Scene {
        faults: vec![Fault::new(Point::new(500.0, 0.0), 0.0, 600.0, 8.0)],
        ..unfaulted(1, 200)
    };
    scene.imaging.snr = 30.0;
    let (simulation, plain) = run(&scene);
    let cycle_ms = (1000.0 / plain.dominant_hz.unwrap()) as f32;
    let mut picks = simulation.horizon.times_ms().to_owned();
    picks.slice_mut(s![.., 101..]).mapv_inplace(|pick| pick - 0.85 * cycle_ms);
    let skipped = detect(&simulation.survey, &Horizon::new(picks));
    let [plain, skipped] = [&plain.faults[0], &skipped.faults[0]];
    assert!(skipped.picks[0].column.abs_diff(100) <= 2, "{skipped:?}");
    assert_eq!((plain.downthrown_side(), skipped.downthrown_side()), (Some("E"), Some("E")));
    assert!((skipped.throw_m.unwrap() / plain.throw_m.unwrap() - 1.0).abs() < 0.3, "{skipped:?}");
}

#[test]
fn a_step_the_size_of_a_ripple_on_a_line_is_only_a_possible_fault() {
    let fault = |east_m, throw_m| Fault::new(Point::new(east_m, 0.0), 0.0, 600.0, throw_m);
    let mut scene =
        Scene { faults: vec![fault(750.0, 3.0), fault(1750.0, 14.0)], ..unfaulted(1, 200) };
    // An eighth of this period is a throw of about 6 m.
    (scene.imaging.snr, scene.imaging.peak_hz, scene.imaging.aperture_deg) = (40.0, 25.0, 45.0);
    (scene.layout.bin_m, scene.layout.interval_ms, scene.layout.start_ms) = ([12.5; 2], 4.0, 0.0);
    scene.imaging.smooth_statics_ms = 0.0;
    let (simulation, detection) = run(&scene);
    let near = |faults: &[inrush_fault_small_faults::Fault], column: usize| {
        faults.iter().any(|fault| fault.picks[0].column.abs_diff(column) <= 3)
    };
    assert!(near(&detection.faults, 140) && !near(&detection.faults, 60));
    assert!(near(&detection.possible_faults, 60) && detection.notes.concat().contains("ripple"));
    let at = |threshold: f64| {
        let (survey, horizon) = (&simulation.survey, &simulation.horizon);
        let options = quick().threshold(threshold);
        FaultDetector::pretrained().detect_with(survey, horizon, &options, Progress::NONE).unwrap()
    };
    assert!(near(&at(0.3).faults, 60) && near(&at(0.95).possible_faults, 60));
}
