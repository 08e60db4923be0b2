//! Putting traces on a grid and on the map.

use inrush_fault_core::seed;
use inrush_fault_seismic::{Numbering, SampleFormat, SegyReader, Survey};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::fixtures::*;

fn unnumbered(rows: i32, columns: i32) -> Segy {
    Segy::cube(rows, columns).headers(|header, _, _| header.long(189, 0).long(193, 0))
}

#[track_caller]
fn assert_on_map(survey: &Survey) {
    assert!(survey.grid().point(3.0, 4.0).unwrap().distance(centre(3.0, 4.0)) < 1e-6);
}

#[test]
fn a_rotated_grid_is_recovered_from_scaled_coordinates() {
    let survey = Segy::cube(5, 7).open().unwrap();
    assert_in_place(&survey, (5, 7));
    assert_on_map(&survey);
    assert_eq!(
        survey.grid().nearest(survey.grid().locate(centre(2.3, 5.6)).unwrap()),
        Some((2, 6))
    );
    assert!(survey.grid().bin_m().unwrap().iter().all(|side| (side - 10.0).abs() < 1e-6));
    assert!(survey.notes().is_empty());
}

#[test]
fn shuffled_missing_dead_and_repeated_traces_fall_into_place() {
    let mut segy = Segy::cube(8, 9);
    segy.traces
        .retain(|trace| trace.column <= trace.row + 3 && (trace.row, trace.column) != (4, 4));
    segy.traces[5].header.short(29, 2);
    segy.traces[6].samples.fill(0.0);
    segy.traces.push(segy.traces[20].clone());
    segy.traces.shuffle(&mut seed::stream(1, 0));
    let survey = segy.open().unwrap();
    assert_in_place(&survey, (8, 9));
    assert_on_map(&survey);
    assert_eq!(survey.live().iter().filter(|&&live| live).count(), segy.traces.len() - 3);
    assert!(survey.notes().concat().contains("1 traces repeat"));
}

#[test]
fn line_numbers_are_found_at_other_bytes_only_where_that_is_clear() {
    for [inline, crossline] in [[9, 21], [17, 13], [13, 17], [221, 21], [5, 21]] {
        let moved = unnumbered(6, 7).headers(|header, row, column| {
            header.long(inline, 100 + row).long(crossline, 200 + 2 * column)
        });
        let survey = moved.open().unwrap();
        assert_in_place(&survey, (6, 7));
        assert_eq!(survey.numbering(), Some(Numbering::Bytes([inline, crossline])));
    }
    let twice = unnumbered(6, 7).headers(|header, row, column| {
        header.long(9, 100 + row).long(21, 200 + column).long(13, 1 + column)
    });
    assert_refused(twice.open(), &["could be", "--line-bytes"]);
    let odd =
        unnumbered(6, 12).headers(|header, row, column| header.long(51, row).long(63, column));
    assert_refused(odd.open(), &["--line-bytes"]);
    assert_in_place(
        &odd.open_with(&SegyReader { line_bytes: Some([51, 63]), ..SegyReader::default() })
            .unwrap(),
        (6, 12),
    );
    assert_refused(
        odd.open_with(&SegyReader { line_bytes: Some([0, 240]), ..SegyReader::default() }),
        &["line_bytes"],
    );
}

#[test]
fn a_2d_line_needs_only_cdp_numbers_or_nothing() {
    let by_cdp = unnumbered(1, 30)
        .headers(|header, _, column| header.long(21, 501 + column))
        .open()
        .unwrap();
    assert_eq!(
        (by_cdp.numbering(), by_cdp.grid().numbers(0, 29)),
        (Some(Numbering::Cdp), (1, 530))
    );
    assert_in_place(&by_cdp, (1, 30));
    let bare = unnumbered(1, 30).headers(|header, _, _| header.long(21, 0)).open().unwrap();
    assert_eq!(bare.numbering(), Some(Numbering::Order));
}

#[test]
fn a_line_cut_aslant_from_a_cube_is_a_line() {
    let aslant = Segy::cube(1, 60).headers(|header, _, column| header.long(189, 100 + column / 4));
    let survey = aslant.open().unwrap();
    assert_eq!((survey.numbering(), survey.grid().shape()), (Some(Numbering::Cdp), (1, 60)));
}

#[test]
fn junk_in_unused_fields_changes_nothing() {
    for case in 0..20 {
        let (mut segy, mut rng) = (Segy::cube(5, 7), seed::stream(2, case));
        for byte in (3261..=3600).filter(|byte| !(3501..=3502).contains(byte)) {
            segy.binary.raw(byte, &[rng.random()]);
        }
        for trace in &mut segy.traces {
            (1..=20)
                .chain(31..=70)
                .chain(119..=180)
                .chain(197..=214)
                .chain(217..=240)
                .for_each(|byte| _ = trace.header.raw(byte, &[rng.random()]));
        }
        let survey = segy.open().unwrap();
        assert_in_place(&survey, (5, 7));
        assert_on_map(&survey);
        assert_eq!((survey.time().start_ms, survey.time().interval_ms), (300.0, 2.0));
    }
}

#[test]
fn gathers_are_named_and_still_described() {
    let gathers = Segy::cube(4, 12).headers(|header, row, column| {
        header
            .long(193, 200 + column / 4)
            .long(21, 3 * row + column / 4)
            .long(37, 50 * (column % 4))
    });
    assert_refused(gathers.open(), &["prestack"]);
    let shots = unnumbered(4, 12)
        .headers(|header, row, column| header.long(21, 0).long(9, row).long(13, column));
    assert_refused(shots.open(), &["prestack", "--line-bytes 9,13"]);
    let summary = gathers.describe();
    assert!(
        summary.traces == 48
            && summary.geometry.is_none()
            && summary.problems[0].contains("prestack")
    );
}

#[test]
fn coordinates_may_be_at_the_source_in_feet_or_useless() {
    let blank =
        || Segy::cube(5, 7).headers(|header, _, _| header.long(181, 0).long(185, 0).short(71, 1));
    let at_source = blank().headers(|header, row, column| {
        let place = centre(row.into(), column.into());
        header.long(73, place.x as i32).long(77, place.y as i32)
    });
    assert_on_map(&at_source.open().unwrap());
    let in_feet = at_source.binary(|binary| binary.short(3255, 2)).open().unwrap();
    assert!((in_feet.grid().bin_m().unwrap()[0] - 3.048).abs() < 1e-6);
    let scattered = blank()
        .headers(|header, row, column| {
            header
                .long(181, (row * 7919 + column * column * 104_729) % 1000)
                .long(185, row * column * 613 % 997)
        })
        .open()
        .unwrap();
    assert!(
        scattered.grid().bin_m().is_none()
            && scattered.notes().concat().contains("--coordinate-bytes")
    );
}

#[test]
fn a_blank_or_wild_header_costs_one_trace_and_not_the_grid() {
    for (inline, crossline) in [(i32::MAX, i32::MIN), (0, 0), (102, 9001)] {
        let mut segy = Segy::cube(5, 7);
        segy.traces[9].header.long(189, inline).long(193, crossline);
        let survey = segy.open().unwrap();
        assert_in_place(&survey, (5, 7));
        assert!(survey.notes().concat().contains("1 traces have blank or wild"));
    }
}

#[test]
fn a_written_survey_reads_back() {
    let mut bytes = Vec::new();
    Segy::cube(5, 7).open().unwrap().write_segy(&mut bytes, &["A COPY"]).unwrap();
    let survey = Survey::open(file(&bytes)).unwrap();
    assert_in_place(&survey, (5, 7));
    assert_on_map(&survey);
}

#[test]
fn coordinates_that_are_floats_are_never_taken_for_integers() {
    let floats = |encode: fn(f32) -> Vec<u8>| {
        Segy::cube(5, 7).headers(|header, row, column| {
            let place = centre(row.into(), column.into());
            header.short(71, 1).raw(181, &encode(place.x as f32)).raw(185, &encode(place.y as f32))
        })
    };
    assert_on_map(&floats(|value| value.to_be_bytes().into()).open().unwrap());
    let doubtful = floats(ibm).open().unwrap();
    assert!(
        doubtful.grid().bin_m().is_none()
            && doubtful.notes().concat().contains("--coordinate-format")
    );
    let reader = |format| SegyReader { coordinate_format: Some(format), ..SegyReader::default() };
    assert_on_map(&floats(ibm).open_with(&reader(SampleFormat::Ibm32)).unwrap());
    assert_refused(floats(ibm).open_with(&reader(SampleFormat::Int16)), &["coordinate_format"]);
}

#[test]
fn line_numbers_may_take_two_bytes_but_floats_are_not_line_numbers() {
    let short = unnumbered(6, 7).headers(|header, row, column| {
        header.short(189, 100 + row as i16).short(191, 200 + column as i16)
    });
    let reader = SegyReader { line_bytes: Some([189, 191]), ..SegyReader::default() };
    assert_eq!(short.open_with(&reader).unwrap().grid().numbers(5, 6), (105, 206));

    let floats = Segy::cube(6, 12).headers(|header, row, column| {
        header
            .raw(189, &(1.0 + row as f32).to_be_bytes())
            .raw(193, &(1.0 + column as f32).to_be_bytes())
    });
    assert_refused(floats.open(), &["--line-bytes"]);
}

#[test]
fn an_unrotated_grid_with_only_coordinates_keeps_them() {
    let bare = unnumbered(6, 7).headers(|header, row, column| {
        header.short(71, 1).long(181, 500_000 + 5 * column).long(185, 4_100_000 + 10 * row)
    });
    let [rows, columns] = bare.open().unwrap().grid().bin_m().unwrap();
    assert!((rows - 5.0).abs() < 1e-6 && (columns - 10.0).abs() < 1e-6);
}

#[test]
fn a_large_cube_is_placed_from_a_sample_of_its_headers() {
    // A sample at a fixed stride would see one column of the first, and too few rows of the second.
    for (rows, columns) in [(2048, 5), (5, 2048), (97, 101)] {
        let mut segy = Segy::cube(rows, columns);
        for trace in segy.traces.iter_mut().skip(7).step_by(23) {
            trace.header.long(181, 12_345);
        }
        segy.traces[5000].header.long(189, 7_000_000);
        let survey = segy.open().unwrap();
        assert_eq!(survey.grid().shape(), (rows as usize, columns as usize));
        assert_on_map(&survey);
        assert!(survey.notes().concat().contains("1 traces have blank or wild line numbers"));
    }
}

#[test]
fn a_large_cube_is_placed_by_however_few_traces_have_coordinates() {
    let corners = Segy::cube(90, 90).headers(|header, row, column| match (row % 89, column % 89) {
        (0, 0) => header,
        _ => header.long(181, 0).long(185, 0),
    });
    assert_on_map(&corners.open().unwrap());
    let junk_where_dead = Segy::cube(90, 90).headers(|header, row, _| match row < 55 {
        true => header.short(29, 2).long(181, 0x4512_3456).long(185, 0x4512_3456),
        false => header,
    });
    assert_on_map(&junk_where_dead.open().unwrap());
}

#[test]
fn just_under_one_in_a_hundred_wild_line_numbers_are_left_out_wherever_they_are() {
    let mut segy = Segy::cube(90, 90);
    for round in 0..8 {
        segy.traces.shuffle(&mut seed::stream(round, 0));
        let mut damaged = segy.clone();
        for (trace, wild) in damaged.traces.iter_mut().step_by(102).zip(1..) {
            trace.header.long(189, wild * 1_000_003);
        }
        assert_eq!(damaged.open().unwrap().grid().shape(), (90, 90));
    }
}
