//! `inspect`, `horizon track`, `fault attributes` and the paper's fault method.

use inrush_fault::core::geometry::{Point, Shape};
use inrush_fault::io::{Feature, Layer};
use inrush_fault::seismic::PaperSection;

use crate::sandbox::Sandbox;

fn with_section() -> Sandbox {
    let sandbox = Sandbox::new();
    PaperSection::default().noise(0.01).write(sandbox.path("")).unwrap();
    sandbox
}

#[test]
fn inspect_tells_each_kind_of_file_by_its_content() {
    let sandbox = with_section();
    std::fs::rename(sandbox.path("survey.sgy"), sandbox.path("line.dat")).unwrap();
    let segy = sandbox.json("inspect line.dat --json");
    assert_eq!([&segy["traces"], &segy["samples"]], [101, 240]);
    assert_eq!([&segy["interval_us"], &segy["start_ms"]], [1000.0, 0.0]);
    assert!(sandbox.ok("inspect line.dat").contains("2D line, inlines 1, crosslines 1 to 101"));
    assert_eq!(sandbox.json("inspect horizon.txt --json")["points"], 101);
    assert!(sandbox.ok("inspect faults.csv").contains("crosslines 11 to 71"));
    sandbox.write("cases.csv", "x,y,rock\n1,2,shale\n3,,shale\n4,7,limestone\n");
    let table = sandbox.ok("inspect cases.csv");
    assert!(
        table.contains("y: numbers from 2 to 7, mean 4.5; 1 missing")
            && table.contains("shale (2), limestone (1)"),
        "{table}"
    );
    assert!(sandbox.fails("inspect absent.sgy").contains("absent.sgy"));
}

#[test]
fn inspect_counts_null_values_as_missing_and_lists_only_the_commonest_texts() {
    let sandbox = Sandbox::new();
    let rows = String::from_iter((0..300).map(|row| format!("w{row},{row}\n")));
    sandbox.write("cases.csv", format!("well,depth\n{rows}w7,-9999\nn/a,none\n"));
    let table = sandbox.json("inspect cases.csv --json");
    let [wells, depths] = [0, 1].map(|place| &table["columns"][place]);
    assert_eq!([&wells["different"], &wells["missing"], &depths["missing"]], [300, 1, 2]);
    assert_eq!(wells["values"].as_array().unwrap().len(), 200);
    assert!(sandbox.ok("inspect cases.csv").contains("w7 (2), w0 (1)"));
    assert!(sandbox.ok("inspect cases.csv").contains("and 288 more"));
}

#[test]
fn inspect_does_not_take_a_map_layer_for_a_damaged_model() {
    let sandbox = Sandbox::new();
    let line = Shape::Line(vec![Point::new(0.0, 0.0), Point::new(30.0, 40.0)]);
    let layer = Layer::new([Feature::new(line).with("layer", "fault")]);
    sandbox.write("faults.json", layer.to_geojson());
    sandbox.write("faults.dxf", layer.to_dxf().unwrap());
    for name in ["faults.json", "faults.dxf"] {
        assert!(sandbox.ok(&format!("inspect {name}")).contains("fault (1)"), "{name}");
    }
}

#[test]
fn inspect_describes_a_truncated_file_that_other_commands_refuse() {
    let sandbox = with_section();
    sandbox.write("cut.sgy", &std::fs::read(sandbox.path("survey.sgy")).unwrap()[..50_000]);
    assert!(sandbox.ok("inspect cut.sgy").contains("truncated"));
    assert!(
        sandbox
            .fails("fault attributes cut.sgy --horizon horizon.txt --out a.csv")
            .contains("--allow-truncated")
    );
}

#[test]
fn a_tracked_horizon_in_either_form_can_be_measured() {
    let sandbox = with_section();
    for out in ["seam.csv", "seam.txt"] {
        assert!(
            sandbox
                .ok(&format!("horizon track survey.sgy --seed 1,5,98 --out {out}"))
                .contains("101 of 101")
        );
        sandbox.ok(&format!("fault attributes survey.sgy --horizon {out} --out attributes.csv"));
        let attributes = sandbox.read("attributes.csv");
        assert!(
            attributes.starts_with("inline,crossline,x,y,time_ms,A1,Af,")
                && attributes.lines().count() == 102
        );
    }
    assert_eq!(sandbox.read("seam-confidence.csv"), sandbox.read("seam.csv"));
    sandbox.write("seeds.txt", "1 5 98\n1 90 120\n");
    sandbox.ok("horizon track survey.sgy --seeds seeds.txt --out both.csv");
    assert!(
        sandbox
            .fails("horizon track survey.sgy --seeds seeds.txt --out seeds.txt")
            .contains("overwritten")
    );
}

#[test]
fn a_horizon_of_another_survey_shows_both_ranges() {
    let sandbox = with_section();
    sandbox.write("other.txt", "500 700 98\n500 701 98\n");
    let message = sandbox.fails("fault attributes survey.sgy --horizon other.txt --out a.csv");
    assert!(message.contains("700 to 701") && message.contains("1 to 101"), "{message}");
}

#[test]
fn the_papers_method_trains_is_described_and_detects() {
    let sandbox = with_section();
    sandbox.ok("fault train survey.sgy --horizon horizon.txt --labels faults.csv --method paper --out model.json");
    assert!(sandbox.ok("inspect model.json").contains("small-faults-paper"));
    sandbox.ok("fault detect survey.sgy --horizon horizon.txt --model model.json --out found");
    assert!((4..=8).contains(&sandbox.read("found/picks.csv").lines().count()));
}
