use inrush_fault::core::geometry::{Point, Shape};
use inrush_fault::io::{Feature, Layer};
use inrush_fault::simulate::mine::MineSimulator;

use crate::sandbox::Sandbox;

/// Five boreholes whose x is the northing, and a drawing of a fault and a haulage road.
fn survey_office() -> Sandbox {
    let sandbox = Sandbox::new();
    let holes = [(0, 0), (400, 0), (0, 400), (400, 400), (200, 200)];
    let rows = holes
        .map(|(east, north)| format!("\n<b>ZK,{},{},2,50", 4_000_000 + north, 39_500_000 + east));
    sandbox.write("holes.csv", format!("孔号,X,Y,水压,隔水层厚度{}", rows.concat()));
    let drawn = |layer: &str, east: f64| {
        let ends = [4_000_000.0, 4_000_400.0].map(|north| Point::new(39_500_000.0 + east, north));
        Feature::new(Shape::Line(ends.into())).with("layer", layer).with("name", "<script>")
    };
    sandbox.write(
        "mine.dxf",
        Layer::new([drawn("断层", 100.0), drawn("roads", 300.0)]).to_dxf().unwrap(),
    );
    sandbox
}

#[test]
fn a_chinese_table_and_one_drawing_give_a_map() {
    let sandbox = survey_office();
    let said = sandbox.ok("risk map --boreholes holes.csv --faults mine.dxf#断层 --plan mine.dxf#roads --crs 4527 --out map");
    for words in [
        "x is the northing",
        "zone prefix 39",
        "low     roadway <script>",
        "pillar's width was not assessed",
    ] {
        assert!(said.contains(words), "{said}");
    }
    let cells = sandbox.read("map/cells.csv");
    assert!(cells.starts_with("x,y,coefficient,limit,fault_distance_m,zone,"));
    assert!(cells.contains("\n39500102.5,4000202.5,0.04,0.06,2.5,high,fault band,"));
    assert!(sandbox.read("map/zones.geojson").contains("EPSG::4527"));

    let (report, picture) = (sandbox.read("map/report.html"), sandbox.read("map/map.svg"));
    for part in ["scale-bar", "north-arrow", "Low: does not mean safe", "&lt;script&gt;"] {
        assert!(report.contains(part) && picture.contains(part), "{part}");
    }
    assert!(
        report.contains("type='checkbox'")
            && !report.contains("<script")
            && !report.contains("<b>ZK")
    );
}

#[test]
fn a_refused_run_writes_nothing_and_no_input_is_overwritten() {
    let sandbox = survey_office();
    let run = "risk map --boreholes holes.csv --out map";
    assert!(
        sandbox
            .fails(&format!("{run} --faults mine.dxf#faults"))
            .contains("its layers are: roads, 断层")
    );
    assert!(sandbox.fails(&format!("{run} --cell 0")).contains("cell_m"));
    assert!(!sandbox.path("map").exists());
    sandbox.write("cells.csv", sandbox.read("holes.csv"));
    assert!(
        sandbox.fails("risk map --boreholes cells.csv --out .").contains("would be overwritten")
    );
}

#[test]
fn the_simulated_mine_has_all_four_zones() {
    let sandbox = Sandbox::new();
    for (name, bytes) in MineSimulator::default().simulate().unwrap().files().unwrap() {
        sandbox.write(name, bytes);
    }
    let result = sandbox.json(
        "risk map --boreholes boreholes.csv --faults mine-faults.geojson --structures structures.geojson \
         --intact intact.geojson --plan plan.geojson --cell 20 --out map --json",
    );
    let workings = result["workings"].as_array().unwrap();
    for zone in ["low", "medium", "unknown", "high"] {
        assert!(result["area_m2"][zone].as_f64().unwrap() > 50_000.0, "{zone}");
        assert!(workings.iter().any(|working| working["zone"] == zone), "{zone}");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_leaves_one_whole_set_of_files_and_no_litter() {
    use std::process::{Command, Stdio};

    let sandbox = survey_office();
    let files = || {
        let entries = sandbox.path("map").read_dir().unwrap().map(Result::unwrap);
        entries.map(|entry| entry.file_name().into_string().unwrap()).collect::<Vec<_>>()
    };
    sandbox.ok("risk map --boreholes holes.csv --out map");
    let names = files();
    let is_interrupted = |signal: &str| {
        let mut sent = false;
        names.iter().for_each(|name| sandbox.write(&format!("map/{name}"), "earlier"));
        let mut command = sandbox.command("risk map --boreholes holes.csv --out map");
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while run.try_wait().unwrap().is_none() {
            if files().len() > names.len() {
                let kill = format!("kill {signal} {}", run.id());
                Command::new("sh").args(["-c", &kill]).status().unwrap();
                run.wait().unwrap();
                sent = true;
            }
            std::thread::yield_now();
        }
        assert_eq!(files().len(), names.len());
        let is_new =
            |name| std::fs::read(sandbox.path(&format!("map/{name}"))).unwrap() != b"earlier";
        assert!(names.iter().all(is_new));
        sent
    };
    // A run may write its files between two looks.
    for signal in ["-INT", "-TERM"] {
        assert!((0..200).any(|_| is_interrupted(signal)), "{signal} was never sent");
    }
}
