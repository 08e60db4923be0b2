use inrush_fault_core::geometry::Shape;
use inrush_fault_io::{Feature, Layer};
use inrush_fault_seismic::ndarray::Array2;
use inrush_fault_seismic::synthetic::{Fault, Scene, Simulation};
use inrush_fault_seismic::{FaultBin, FaultLabels, Point, Progress};
use inrush_fault_small_faults::{
    Agreement, Detection, FaultDetector, LabelledSurvey, Pretraining, Refinement, inspected_bins,
};

use crate::scenes::{faulted, quick, unfaulted};

/// A line with 24 clear faults, and labels for only those that throw 12 m.
fn partly_labelled() -> (Simulation, FaultLabels) {
    let fault = |k: u8| Fault {
        reach_m: 150.0,
        ..Fault::new(
            Point::new(100.0 + 200.0 * f64::from(k), 0.0),
            0.0,
            500.0,
            [6.0, 12.0][usize::from(k % 2)],
        )
    };
    let mut scene = Scene { faults: (0..24).map(fault).collect(), ..unfaulted(1, 960) };
    scene.strata.dip_deg = 0.0;
    let simulation = scene.simulate().unwrap();
    let labels = FaultLabels::new(
        simulation.labels.bins().iter().copied().filter(|bin| bin.fault % 2 == 0).collect(),
    );
    (simulation, labels)
}

fn refine(
    simulation: &Simulation,
    labels: &FaultLabels,
    inspected: Option<&Array2<bool>>,
) -> Refinement {
    let data = LabelledSurvey {
        survey: &simulation.survey,
        horizon: &simulation.horizon,
        labels,
        inspected: inspected.map(|bins| bins.view()),
    };
    FaultDetector::pretrained().refine(&[data], 0, Progress::NONE).unwrap()
}

#[test]
fn only_inspected_ground_counts_as_free_of_faults() {
    let (simulation, labels) = partly_labelled();
    let recall = |detector: &FaultDetector| {
        let Simulation { survey, horizon, labels, .. } = &simulation;
        let detection = detector.detect_with(survey, horizon, &quick(), Progress::NONE).unwrap();
        Agreement::new(&detection, labels).recall()
    };
    let undeclared = refine(&simulation, &labels, None);
    assert!(recall(&undeclared.detector) >= recall(&FaultDetector::pretrained()));
    assert!(undeclared.notes[0].contains("inspected"));

    let declared = refine(&simulation, &labels, Some(&Array2::from_elem((1, 960), true)));
    assert!(declared.is_better(), "{} then {}", declared.before, declared.after);
    assert!(recall(&declared.detector) < recall(&undeclared.detector));
}

#[test]
fn labels_that_mean_nothing_score_nothing_on_held_out_blocks() {
    let simulation = unfaulted(1, 1200).simulate().unwrap();
    let bins =
        (0..60).map(|fault| FaultBin { row: 0, column: 10 + 20 * fault, fault, throw_m: None });
    let refinement = refine(
        &simulation,
        &FaultLabels::new(bins.collect()),
        Some(&Array2::from_elem((1, 1200), true)),
    );
    // A pick at random is within three traces of a label 35% of the time.
    assert!(refinement.after.f1() < 0.5, "{}", refinement.after);
}

#[test]
fn a_model_survives_a_file_and_a_damaged_one_is_refused() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    FaultDetector::pretrained().save(&path).unwrap();
    assert!(std::fs::metadata(&path).unwrap().len() <= 2_000_000);
    assert!(FaultDetector::load(&path).unwrap() == FaultDetector::pretrained());

    let mut value = serde_json::to_value(FaultDetector::pretrained()).unwrap();
    value["line"] = value["cube"].clone();
    assert!(serde_json::from_value::<FaultDetector>(value).is_err());
}

fn brief() -> Pretraining {
    Pretraining::default().cubes(2).lines(10).widths([16; 3]).passes(2).rounds(3)
}

#[test]
fn a_brief_pretraining_makes_a_detector_that_loads() {
    let detector = brief().fit(Progress::NONE).unwrap();
    assert!(
        serde_json::from_value::<FaultDetector>(serde_json::to_value(&detector).unwrap()).unwrap()
            == detector
    );
    for recipe in [brief().cubes(0), brief().passes(0), brief().widths([16, 20, 16])] {
        assert!(recipe.fit(Progress::NONE).is_err());
    }
}

#[test]
fn areas_and_roadways_become_inspected_bins() {
    let simulation = unfaulted(10, 10).simulate().unwrap();
    let at = |row, column| simulation.survey.grid().point(row, column).unwrap();
    let bins = |shape| inspected_bins(&Layer::new([Feature::new(shape)]), simulation.survey.grid());
    let count = |shape| bins(shape).unwrap().iter().filter(|&&inspected| inspected).count();
    assert_eq!(
        count(Shape::Polygon(vec![vec![at(0.5, 0.5), at(0.5, 4.5), at(3.5, 4.5), at(3.5, 0.5)]])),
        12
    );
    assert_eq!(count(Shape::Line(vec![at(4.5, -3.0), at(4.5, 13.0)])), 20);
    assert!(bins(Shape::Point(Point::new(0.0, 0.0))).unwrap_err().to_string().contains("38500000"));
}

#[test]
fn agreement_matches_each_crossing_once_within_three_traces() {
    let simulation = faulted(0.0).simulate().unwrap();
    let labels = FaultLabels::new(
        (0..3).map(|row| FaultBin { row, column: 20, fault: 1, throw_m: Some(2.0) }).collect(),
    );
    let picked =
        Array2::from_shape_fn((40, 56), |bin| [(0, 17), (0, 23), (1, 24), (2, 20)].contains(&bin));
    let scores = picked.mapv(f32::from);
    let detection = Detection::from_picks(
        "test",
        &simulation.survey,
        &simulation.horizon,
        scores,
        picked.view(),
        &quick(),
    )
    .unwrap();
    let agreement = Agreement::new(&detection, &labels);
    assert_eq!((agreement.picks, agreement.found(), agreement.recall_of(3.0..5.0)), (4, 2, None));
    assert_eq!(Agreement::within(&detection, &labels, |row, _| row == 0).picks, 3);
}

/// The file is the [`brief`] recipe with 24 cubes, 480 lines, 30 passes and 4 rounds.
#[test]
fn a_model_of_the_first_version_opens_and_scores_as_it_did() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/detector-v1.json");
    let detector = FaultDetector::load(path).unwrap();
    let found = [partly_labelled().0, faulted(8.0).simulate().unwrap()].map(|simulation| {
        let Simulation { survey, horizon, .. } = &simulation;
        let scores =
            detector.detect_with(survey, horizon, &quick(), Progress::NONE).unwrap().scores;
        scores.mean().unwrap()
    });
    approx::assert_relative_eq!(found[..], [0.043892, 0.033925], max_relative = 0.01);
}
