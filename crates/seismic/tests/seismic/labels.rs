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
fn sticks(scale: f64) -> String {
    let vertices = [(1.0, 1.0, 380.0), (1.0, 5.0, 420.0), (4.0, 1.0, 380.0), (4.0, 5.0, 420.0)];
    let line = |(row, column, time): (f64, f64, f64)| {
        let place = centre(row, column);
        format!(
            "INLINE- 2147483647 2147483647 {} {} {} Fault A {row}\n",
            place.x,
            place.y,
            time * scale
        )
    };
    vertices.map(line).concat()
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
