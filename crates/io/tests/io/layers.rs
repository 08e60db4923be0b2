use std::f64::consts::PI;

use inrush_fault_core::geometry::{Point, Shape, length};
use inrush_fault_core::seed;
use inrush_fault_io::{Error, Feature, Layer};
use proptest::prelude::{prop, prop_assert, prop_oneof, proptest};
use rand::RngExt;

fn at(x: f64, y: f64) -> Point {
    Point::new(39_512_345.125 + x, 4_012_345.5 + y)
}

fn sample() -> Layer {
    let outer = vec![at(0.0, 0.0), at(9.0, 0.0), at(9.0, 9.0), at(0.0, 9.0)];
    let hole = vec![at(2.0, 2.0), at(2.0, 4.0), at(4.0, 4.0)];
    let name = "断层 F1 \"a\"\n0\nEOF ^J %%d \\U+0041 ".repeat(9);
    Layer::new([
        Feature::new(Shape::Polygon(vec![outer, hole])).with("layer", "完整"),
        Feature::new(Shape::Line(vec![at(0.0, 0.0), at(3.0, 4.0)]))
            .with("layer", "faults")
            .with("name", name)
            .with("throw_m", f64::NAN),
        Feature::new(Shape::Point(at(1.0, 1.0))).with("layer", "0").with("depth_m", 2.5),
    ])
    .with_crs(Some("4527"))
}

/// A drawing from pairs written `code value` and separated by commas.
fn drawing(blocks: &str, entities: &str) -> String {
    let all = format!(
        "0 SECTION,2 BLOCKS,{blocks},0 ENDSEC,0 SECTION,2 ENTITIES,{entities},0 ENDSEC,0 EOF"
    );
    all.split([',', ' '])
        .filter(|word| !word.is_empty())
        .map(|word| format!("{word}\r\n"))
        .collect()
}

fn parse(text: impl AsRef<[u8]>) -> Result<Layer, Error> {
    Layer::parse("layer", text.as_ref(), None)
}

fn only_shape(entities: &str) -> Shape {
    parse(drawing("", entities)).unwrap().features.remove(0).shape
}

#[test]
fn shapes_holes_text_and_the_crs_survive_both_formats() {
    let layer = sample();
    assert_eq!(layer.crs.as_deref(), Some("EPSG:4527"));
    assert_eq!(parse(layer.to_geojson()).unwrap(), layer);
    let again = parse(layer.to_dxf().unwrap()).unwrap();
    assert_eq!((again.features, again.crs), (layer.features, layer.crs));
}

#[test]
fn multi_part_geometry_is_split_and_missing_geometry_is_reported() {
    let layer = parse(
        r#"{"type":"FeatureCollection","features":[{"type":"Feature","properties":{},"geometry":null},
        {"type":"Feature","properties":{"Throw M":3},"geometry":
        {"type":"MultiLineString","coordinates":[[[0,0,5],[1,1,5]],[[2,2],[3,3]]]}}]}"#,
    )
    .unwrap();
    assert_eq!(layer.features[1].text("throw_m").as_deref(), Some("3"));
    assert!(layer.notes[0].contains("no geometry"));
}

#[test]
fn curves_keep_their_true_size_and_side() {
    let circle = only_shape("0 CIRCLE,10 5,20 5,40 10");
    assert!((circle.area() / (100.0 * PI) - 1.0).abs() < 1e-3);
    let Shape::Line(half) = only_shape("0 LWPOLYLINE,90 2,10 0,20 0,42 1,10 20,20 0") else {
        panic!("an open polyline is a line")
    };
    assert!((length(&half) - 10.0 * PI).abs() < 0.01 && half.iter().all(|point| point.y <= 0.0));
    let parabola = only_shape(
        "0 SPLINE,71 2,40 0,40 0,40 0,40 1,40 1,40 1,10 -1,20 1,30 0,10 0,20 -1,30 0,10 1,20 1,30 0",
    );
    assert!(parabola.points().count() > 9);
    assert!(parabola.points().all(|point| (point.y - point.x * point.x).abs() < 1e-12));
    let mirrored = only_shape("0 CIRCLE,10 -50,20 0,40 1,210 0,220 0,230 -1");
    assert!(mirrored.contains(Point::new(50.0, 0.0)));
}

#[test]
fn blocks_are_placed_and_what_is_skipped_is_counted() {
    let block = "0 BLOCK,2 F,10 1,20 0,0 LINE,8 0,10 1,20 0,11 2,21 0,0 TEXT,1 F1,0 ENDBLK";
    let entities =
        "0 INSERT,8 \\U+65AD层,2 F,10 100,20 200,41 10,50 90,0 HATCH,0 HATCH,0 INSERT,2 G";
    let gbk = encoding_rs::GBK.encode(&drawing(block, entities)).0.into_owned();
    let layer = Layer::parse("plan.dxf", &gbk, "gbk".parse().ok()).unwrap();
    let ends = vec![Point::new(100.0, 200.0), Point::new(100.0, 210.0)];
    assert_eq!(layer.features, [Feature::new(Shape::Line(ends)).with("layer", "断层")]);
    assert!(layer.notes[0].contains("2 HATCH, 1 INSERT of an absent block, 1 TEXT"));
}

#[test]
fn padding_attributes_and_faults_in_unused_parts_change_nothing() {
    let block = "0 BLOCK,2 F,0 POINT,10 1,20 2,0 ENDBLK";
    let entities = "0 INSERT,66 1,2 F,0 ATTRIB,1 F1,10 x,0 SEQEND,0 POINT,10 3,20 4";
    let header = "0\nSECTION\n2\nHEADER\n9\n$TDCREATE\n40\n1e308\n0\nENDSEC\n";
    let layer = parse(header.to_string() + &drawing(block, entities).replace('\r', "  ")).unwrap();
    let places = layer.features.iter().flat_map(|feature| feature.shape.points());
    assert!(places.eq([Point::new(1.0, 2.0), Point::new(3.0, 4.0)]));
    assert!(layer.notes[0].contains("1 ATTRIB"));
}

#[test]
fn damaged_and_foreign_files_are_refused_with_a_remedy() {
    let refusal = |text: &[u8]| parse(text).unwrap_err().to_string();
    let whole = sample().to_dxf().unwrap();
    assert!(refusal(&whole[..whole.len() - 40]).contains("cut short"));
    assert!(refusal(b"AC1032\0\0").contains("ASCII DXF"));
    assert!(refusal(b"x,y\n1,2").contains("neither GeoJSON nor DXF"));
    assert!(refusal(br#"{"type":"Point","coordinates":[1e300,0]}"#).contains("no map has"));
    let endless = drawing("0 BLOCK,2 A,0 INSERT,2 A,0 ENDBLK", "0 INSERT,2 A");
    assert!(refusal(endless.as_bytes()).contains("deep"));
}

proptest! {
    #[test]
    fn no_run_of_dxf_pairs_panics(pairs in prop::collection::vec(prop_oneof![
        "0 (LINE|LWPOLYLINE|POLYLINE|VERTEX|SEQEND|ARC|ELLIPSE|SPLINE|INSERT|MTEXT|LEADER|DIMENSION)",
        "(10|20|30|11|21|31|40|41|42|50|51|70|71|90|230) (0|1|-1|2|3|1e308|nan)",
    ], 0..25)) {
        if let Ok(layer) = parse(drawing("", &pairs.join(","))) {
            let mut points = layer.features.iter().flat_map(|feature| feature.shape.points());
            prop_assert!(points.all(|point| point.x.is_finite() && point.y.is_finite()));
        }
    }
}

/// Damages a sound file a few words at a time. Whatever is still read must be usable.
fn survives_mutation(sound: &str, breaks: &[char], rounds: u64) {
    const WORDS: [&str; 20] = [
        "",
        "0",
        "-1",
        "2",
        "70",
        "1001",
        "1002",
        "32767",
        "99999999999",
        "1e308",
        "-1e308",
        "nan",
        "null",
        "[]",
        "{",
        "\"",
        "断",
        "SECTION",
        "INSERT",
        "POLYLINE",
    ];
    let words: Vec<&str> = sound.split_inclusive(breaks).collect();
    for round in 0..rounds {
        let rng = &mut seed::stream(round, 0);
        let mut damaged: Vec<String> = words.iter().map(|&word| word.into()).collect();
        for _ in 0..rng.random_range(1..4) {
            let (at, other) = (rng.random_range(0..words.len()), rng.random_range(0..words.len()));
            let ending = &words[at][words[at].trim_end_matches(breaks).len()..];
            damaged[at] = match rng.random_range(0..8) {
                0 => String::new(),
                1 | 2 => words[other].into(),
                _ => format!("{}{ending}", WORDS[other % WORDS.len()]),
            };
        }
        if let Ok(layer) = parse(damaged.concat()) {
            let mut points = layer.features.iter().flat_map(|feature| feature.shape.points());
            assert!(
                points.all(|point| point.x.is_finite() && point.y.is_finite()),
                "round {round}"
            );
            assert!(parse(layer.to_geojson()).is_ok(), "round {round}");
        }
    }
}

#[test]
fn no_mutation_of_a_sound_file_panics() {
    let block = "0 BLOCK,2 F,10 1,20 0,0 ARC,10 0,20 0,40 5,50 0,51 90,0 ENDBLK";
    let entities = "0 INSERT,2 F,10 9,20 9,41 2,50 30,0 LWPOLYLINE,90 2,70 1,10 0,20 0,42 1,10 20,20 0,\
        0 POLYLINE,66 1,0 VERTEX,10 0,20 0,0 VERTEX,10 5,20 5,0 SEQEND,0 ELLIPSE,10 0,20 0,11 9,21 0,40 0.5,\
        0 SPLINE,71 1,40 0,40 0,40 1,40 1,10 0,20 0,30 0,10 1,20 1,30 0,0 MTEXT,1 F1,0 HATCH,91 1";
    survives_mutation(&sample().to_geojson(), &[',', ':', '[', ']'], 3000);
    survives_mutation(&drawing(block, entities), &['\n'], 2000);
    survives_mutation(str::from_utf8(&sample().to_dxf().unwrap()).unwrap(), &['\n'], 300);
}

#[test]
fn properties_that_every_part_would_copy_are_limited() {
    let (name, points) = ("x".repeat(100_000), ["[1,2]"; 3000].join(","));
    let geometry = format!(r#"{{"type":"MultiPoint","coordinates":[{points}]}}"#);
    let text =
        format!(r#"{{"type":"Feature","properties":{{"n":"{name}"}},"geometry":{geometry}}}"#);
    let error = Layer::parse("many.geojson", text.as_bytes(), None).unwrap_err();
    assert!(error.to_string().contains("over the limit"));
}
