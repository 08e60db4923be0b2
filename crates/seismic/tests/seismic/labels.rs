//! Bins, fault sticks and polygons as labels.

use inrush_fault_seismic::ndarray::Array2;
use inrush_fault_seismic::{Error, FaultLabels, Horizon};

use crate::fixtures::*;
use crate::horizons::{SHAPE, small_survey};

fn read(text: &str) -> Result<FaultLabels, Error> {
    FaultLabels::read(
        file(text.as_bytes()),
        &small_survey(),
        &Horizon::new(Array2::from_elem(SHAPE, 400.0)),
    )
}

fn bins(text: &str) -> Vec<(usize, usize)> {
    read(text).unwrap().bins().iter().map(|bin| (bin.row, bin.column)).collect()
}

/// Sticks on rows 1 and 4 that dip from column 1 to column 5, and so cut 400 ms in column 3.
fn scaled_vertices(pattern: &str, scale: f64) -> String {
    let vertices = [(1.0, 1.0, 380.0), (1.0, 5.0, 420.0), (4.0, 1.0, 380.0), (4.0, 5.0, 420.0)];
    let line = |(row, column, time): (f64, f64, f64)| {
        let place = centre(row, column);
        let values = [("{x}", place.x), ("{y}", place.y), ("{ms}", time * scale), ("{stick}", row)];
        values.iter().fold(format!("{pattern}\n"), |line, (name, value)| {
            line.replace(name, &value.to_string())
        })
    };
    vertices.map(line).concat()
}

fn vertices(pattern: &str) -> String {
    scaled_vertices(pattern, 1.0)
}

fn sticks(scale: f64) -> String {
    scaled_vertices("INLINE- 2147483647 2147483647 {x} {y} {ms} Fault A {stick}", scale)
}

fn polygon() -> String {
    let corners = [(1.0, 1.0), (1.0, 3.0), (3.0, 3.0), (3.0, 1.0), (1.0, 1.0)]
        .map(|(row, column)| centre(row, column));
    corners.map(|place| format!("{} {} 400\n", place.x, place.y)).concat() + "999 999 999\n"
}

pub fn exports() -> Vec<String> {
    vec![
        sticks(1.0),
        polygon(),
        "inline,crossline,throw_m,fault_id\n101,204,2.5,7\n102,204,,7\n".into(),
        vertices("F1 {x} {y} {ms} {stick} 0"),
        "fault,inline,crossline,throw\nF1,100,202,3\nF1,104,202,5\n".into(),
    ]
}

#[test]
fn rows_keep_their_fault_numbers_and_throws() {
    let labels = read(&exports()[2]).unwrap();
    let found: Vec<_> =
        labels.bins().iter().map(|bin| (bin.row, bin.column, bin.fault, bin.throw_m)).collect();
    assert_eq!(found, [(1, 2, 7, Some(2.5)), (2, 2, 7, None)]);
    assert_eq!(bins("断层编号,线号,道号,落差\nF1,101,204,3\n"), [(1, 2)]);
    assert_eq!(bins("101 204\n102 206\n"), [(1, 2), (2, 3)]);
}

#[test]
fn rows_that_are_marked_as_unfaulted_are_not_faults() {
    for header in ["label", "is_fault", "fault", "断层", "throw_m", "picked"] {
        let text = format!("inline,crossline,{header}\n101,202,0\n101,204,1\n101,206,0\n");
        assert_eq!(bins(&text), [(1, 2)], "{header}");
        assert!(read(&text).unwrap().notes().iter().any(|note| note.contains("2 of its 3 rows")));
    }
    assert_eq!(bins("101 202 0\n101 204 1\n"), [(1, 2)]);
    assert_eq!(bins("inline,crossline,time,label\n101,202,400,No\n101,204,400,Yes\n"), [(1, 2)]);
    assert_eq!(bins("inline,crossline,label\n101,202,0\n101,204,０\n101,206,Ｎｏ\n"), []);
    // Zero is also the number of a fault, and the height of points from a drawing.
    assert_eq!(bins("inline,crossline,fault_id\n101,202,0\n101,204,1\n"), [(1, 1), (1, 2)]);
    assert_eq!(bins("101 202 0\n101 204 0\n"), [(1, 1), (1, 2)]);
}

#[test]
fn a_header_alone_is_ground_without_faults() {
    assert_eq!(bins("inline,crossline,throw_m,fault_id\n"), []);
}

#[test]
fn sticks_are_joined_where_they_cut_the_horizon() {
    for scale in [1.0, -1.0, 0.001] {
        assert_eq!(bins(&sticks(scale)), [(1, 3), (2, 3), (3, 3), (4, 3)]);
    }
    assert_refused(read(&sticks(3.0)), &["1140 to 1260", "300 to 498 ms"]);
    assert_refused(Horizon::read(file(sticks(1.0).as_bytes()), &small_survey()), &["--labels"]);
}

#[test]
fn a_closed_polygon_covers_its_inside() {
    assert_eq!(
        bins(&polygon()),
        (1..=3).flat_map(|row| (1..=3).map(move |column| (row, column))).collect::<Vec<_>>()
    );
}

#[test]
fn labels_of_another_survey_show_both_ranges() {
    assert_refused(
        read("inline,crossline\n900,204\n"),
        &["inlines 900 to 900", "inlines 100 to 105"],
    );
}

#[test]
fn sticks_that_are_not_called_so_are_never_taken_for_bins() {
    for text in [
        vertices("{x} {y} {ms} {stick}"),
        vertices("\"F 1\"\t{x}\t{y}\t{ms}\t{stick}\t0"),
        format!(
            "PROFILE F1  TYPE 2  5 By Hand  ms\n{}EOD\n",
            vertices(" {x} {y} {stick} 5 {ms} 0 -9999 0 survey")
        ),
    ] {
        assert_eq!(bins(&text), [(1, 3), (2, 3), (3, 3), (4, 3)], "{text}");
    }
    assert_refused(
        read(&format!("x,y,time,fault\n{}", vertices("{x},{y},{ms},F1"))),
        &["fault sticks", "`stick`"],
    );
}

#[test]
fn the_corners_of_a_faults_line_are_joined() {
    let joined = read(&exports()[4]).unwrap();
    let throws: Vec<_> = joined.bins().iter().map(|bin| (bin.row, bin.throw_m)).collect();
    assert_eq!(throws, [(0, Some(3.0)), (1, None), (2, None), (3, None), (4, Some(5.0))]);

    let across: Vec<_> =
        [1, 4].into_iter().flat_map(|row| (1..=5).map(move |column| (row, column))).collect();
    let zmap = "! Lines\n@faults HEADER, FALT, 80, 1\nX (EASTING), 1, 2, 1, 1, 15, 7, 1E+30, , 15, 7, 0\n@\n";
    for text in [
        vertices("{x} {y} {stick}"),
        vertices("{x} {y} 400.5 {stick}"),
        zmap.to_string() + &vertices("{x} {y} {stick}"),
    ] {
        assert_eq!(bins(&text), across, "{text}");
    }
    assert_eq!(bins(&exports()[4].replace("F1", "")), [(0, 1), (4, 1)]);
    let unjoined = read(&vertices("{x} {y} 0")).unwrap();
    assert!(unjoined.bins().len() == 4 && unjoined.notes().concat().contains("`fault_id`"));
}

#[test]
fn a_fault_is_joined_whatever_its_tips_and_the_other_faults() {
    let table = |rows: &str| bins(&format!("fault_id,inline,crossline,throw\n{rows}"));
    let down = |column: usize| (0..5).map(move |row| (row, column));
    let tapering = "F1,100,202,0\nF1,102,202,3\nF1,104,202,0\n";
    assert_eq!(table(tapering), down(1).collect::<Vec<_>>());

    let dense: String = (100..105).map(|inline| format!("F2,{inline},210,2\n")).collect();
    let mut found = table(&format!("{dense}F1,100,202,3\nF1,104,202,5\n"));
    found.sort_by_key(|&(row, column)| (column, row));
    assert_eq!(found, down(1).chain(down(5)).collect::<Vec<_>>());

    // Places where no fault was met are not a line, under a name or without one.
    for name in ["", "none"] {
        assert_eq!(table(&format!("{name},100,210,0\n{name},104,210,0\n{tapering}")).len(), 5);
    }
}
