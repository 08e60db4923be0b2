use std::sync::LazyLock;

use inrush_fault_core::seed;
use inrush_fault_risk_map::{Layer, Reason, Zone};
use inrush_fault_water_inrush::{CaseReader, InrushModel};
use proptest::prelude::*;
use rand::RngExt;

use crate::site::*;
use crate::zones::{assert_never_lowered, hazards};

/// It floods beside large faults and under high faces, and knows nothing of T.
static MODEL: LazyLock<InrushModel> = LazyLock::new(|| {
    let rng = &mut seed::stream(0, 0);
    let case = |_| {
        let [throw, distance, height, karst] =
            [14.0, 320.0, 7.0, 1.0].map(|most| rng.random_range(0.0..most));
        let floods = (throw > 7.0 && distance < 180.0) || height > 5.5;
        format!(
            "\n{throw:.2},{distance:.1},{height:.2},{karst:.2},{}",
            if floods { "yes" } else { "no" }
        )
    };
    let cases = format!(
        "fault_throw_m,fault_distance_m,mining_height_m,karst,inrush{}",
        (0..150).map(case).collect::<String>()
    );
    InrushModel::builder().fit(&CaseReader::new("inrush").read(&table(&cases)).unwrap()).unwrap()
});

#[test]
fn the_model_sees_throw_and_distance_and_an_unknown_throw_is_large() {
    for (throw_m, zone) in
        [(Some(1.0), Zone::Low), (Some(12.0), Zone::Medium), (None, Zone::Medium)]
    {
        let fault = Layer::new([line(&[(0.0, 0.0), (0.0, 600.0)]).with("throw_m", throw_m)]);
        let site = uniform(2.0, 50.0).faults("f", fault).model(MODEL.clone());
        let map = coarse().cell_m(40.0).value("mining_height_m", 3.0).map(&site).unwrap();
        assert_eq!(
            [10.0, 100.0, 500.0].map(|east| cell(&map, east, 300.0).zone()),
            [Zone::High, zone, Zone::Low]
        );
        assert!(says(map.not_assessed(), "factors `karst` are missing"));
    }
}

#[test]
fn the_model_takes_the_plans_values_and_never_lowers_a_zone() {
    let face = |west: f64, height: f64| {
        block((west, 0.0), (west + 30.0, 30.0)).with("mining_height_m", height)
    };
    let plan = Layer::new([face(0.0, 2.0), face(100.0, 6.8)]);
    let builder = coarse().cell_m(40.0);
    let map =
        builder.map(&uniform(2.0, 50.0).plan("p", plan.clone()).model(MODEL.clone())).unwrap();
    assert!(
        map.workings()[0].reasons.contains(Reason::ModelAlarm)
            && map.workings()[1].zone == Zone::Low
    );
    let over = builder.map(&uniform(4.0, 50.0).plan("p", plan).model(MODEL.clone())).unwrap();
    assert!(over.workings().iter().any(|face| face.model_score < 0.5));
    assert!(over.cells().iter().all(|cell| cell.zone() == Zone::High));
}

#[test]
fn the_model_is_given_p_and_m_under_the_names_that_it_was_trained_with() {
    let cases = "P,M,inrush\n1.1,52,no\n1.4,47,no\n1.2,58,no\n3.4,31,yes\n2.9,26,yes\n4.1,40,yes";
    let mut reader = CaseReader::new("inrush");
    (reader.rule.pressure, reader.rule.thickness) = (Some("p".into()), Some("m".into()));
    let model = InrushModel::builder().fit(&reader.read(&table(cases)).unwrap()).unwrap();
    let map = coarse().cell_m(100.0).map(&uniform(2.0, 50.0).model(model)).unwrap();
    assert!(!says(map.not_assessed(), "are missing"));
}

#[test]
fn a_category_comes_from_the_working_or_else_from_the_mine() {
    let case = |case: usize| {
        let (floor, outcome) = [("karst", "yes"), ("shale", "no")][case % 2];
        format!("\n{floor},{},{outcome}", (7 * case % 11) as f64 / 3.0)
    };
    let cases = table(&format!("Floor,noise,inrush{}", (0..30).map(case).collect::<String>()));
    let model = InrushModel::builder().fit(&CaseReader::new("inrush").read(&cases).unwrap());
    let site = uniform(2.0, 50.0).model(model.unwrap());
    let face = block((0.0, 0.0), (200.0, 200.0)).with("floor", "Karst");
    let planned = site.clone().plan("p", Layer::new([face]));
    let builder = || coarse().cell_m(100.0).value("noise", 1.5);

    let map = builder().category("floor", "shale").map(&planned).unwrap();
    assert_eq!([100.0, 400.0].map(|at| cell(&map, at, at).zone()), [Zone::Medium, Zone::Low]);
    assert!(map.workings()[0].reasons.contains(Reason::ModelAlarm));
    assert!(!says(map.not_assessed(), "are missing"));
    assert!(says(builder().map(&site).unwrap().not_assessed(), "`Floor` are missing"));
    for (name, text, cause) in
        [("floor", "sand", "`karst`, `shale`"), ("noise", "x", "not a number")]
    {
        let error = builder().category(name, text).map(&site).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(6))]

    #[test]
    fn with_a_model_too_adding_a_hazard_never_lowers_a_zone(hazards in hazards()) {
        assert_never_lowered(&uniform(2.0, 50.0).model(MODEL.clone()), &hazards);
    }
}
