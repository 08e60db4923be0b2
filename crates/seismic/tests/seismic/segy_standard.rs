//! The rarer things that revisions 1, 2.0 and 2.1 of the standard allow.

use inrush_fault_seismic::{Point, SegyReader, Survey};

use crate::fixtures::*;

fn revision_2(minor: u8) -> Segy {
    Segy::cube(3, 4).binary(|binary| binary.raw(3501, &[2]).raw(3502, &[minor]))
}

fn with_extension() -> Segy {
    revision_2(0).binary(|binary| binary.long(3507, 1))
}

/// Requires the twelve traces of [`revision_2`], and no others.
#[track_caller]
fn assert_whole(bytes: &[u8]) {
    let saved = file(bytes);
    assert_in_place(&Survey::open(&saved).unwrap(), (3, 4));
    assert_eq!(SegyReader::default().describe(&saved).unwrap().traces, 12);
}

#[test]
fn a_tape_label_is_skipped() {
    let label = format!("{:128}", "   1SY2.0RECORD").into_bytes();
    let stated = revision_2(0).binary(|binary| binary.raw(3521, &3728u64.to_be_bytes()));
    for segy in [Segy::cube(3, 4), stated] {
        assert_whole(&[label.clone(), segy.bytes()].concat());
    }
}

#[test]
fn the_first_trace_is_found_after_any_extended_text() {
    let notes = stanza("((MINE: Notes))");
    for (count, extended_text) in [
        (-1, [notes.repeat(1200), stanza("((SEG: EndText))")].concat()),
        (-1, [notes.clone(), stanza("((EndText))")].concat()),
        (-1, notes.repeat(2)),
        (0, notes.repeat(2)),
    ] {
        let segy = Segy { extended_text, ..revision_2(0) };
        assert_whole(&segy.binary(|binary| binary.short(3505, count)).bytes());
    }
    let offset = Segy { extended_text: vec![7; 777], ..revision_2(0) };
    assert_whole(&offset.binary(|binary| binary.raw(3521, &4377u64.to_be_bytes())).bytes());
}

#[test]
fn a_trailer_is_never_traces_and_traces_are_never_a_trailer() {
    let counted = |trailers: i32, traces: u64| {
        revision_2(0).binary(|binary| binary.long(3529, trailers).raw(3513, &traces.to_be_bytes()))
    };
    // A record is as long as eight of these traces.
    let trailer = [stanza("((MINE: Notes))"), stanza("((SEG: EndText))")].concat();
    for (trailers, traces) in [(2, 0), (2, 12), (-1, 0), (-1, 12), (0, 12)] {
        assert_whole(&[counted(trailers, traces).bytes(), trailer.clone()].concat());
    }
    for (trailers, traces) in [(-1, 0), (0, 4), (1, 12)] {
        assert_whole(&counted(trailers, traces).bytes());
    }
    assert_refused(counted(1, 0).open(), &["truncated", "trailer"]);
    assert_refused(counted(0, 13).open(), &["truncated", "12 of the 13"]);
}

#[test]
fn each_revision_counts_the_extra_headers_in_its_own_way() {
    const LAND_3D: i16 = 25;
    for little in [false, true] {
        let with =
            |segy: Segy| Segy { little, ..segy.extended(|header, _, _| header.short(157, 1)) };
        let surveyed = revision_2(1).binary(|binary| binary.short(3509, LAND_3D));
        assert_whole(&Segy { little, ..surveyed.clone() }.bytes());
        assert_whole(&with(surveyed.binary(|binary| binary.short(3507, 1))).bytes());
        let as_one_number =
            Segy::cube(3, 4).binary(|binary| binary.short(3501, 0x201).short(3507, 1));
        assert_whole(&with(as_one_number).bytes());
        // The binary header gives the most that a trace may have.
        for most in [1, 3] {
            assert_whole(&with(revision_2(0).binary(|binary| binary.long(3507, most))).bytes());
        }
    }
}

#[test]
fn an_extension_overrides_the_standard_header() {
    let blank = with_extension()
        .binary(|binary| binary.short(3221, 0).short(3217, 62))
        .headers(|header, _, _| header.short(115, 0).short(117, 62).long(181, 0).long(185, 0));
    for x_byte in [161, 97, 113] {
        let placed = blank.clone().extended(|header, row, column| {
            header.long(137, SAMPLES as i32).double(145, 62.5);
            header
                .double(x_byte, f64::from(1 + 25 * column))
                .double(x_byte + 8, f64::from(25 * row))
        });
        let survey = placed.open().unwrap();
        assert_in_place(&survey, (3, 4));
        assert_eq!(survey.time().interval_ms, 0.0625);
        assert!(survey.grid().point(0.0, 2.0).unwrap().distance(Point::new(51.0, 0.0)) < 1e-6);
    }
    let line = Segy::cube(1, 9)
        .binary(|binary| binary.short(3501, 0x200).long(3507, 1))
        .headers(|header, _, _| header.long(189, 0).long(193, 0).long(21, 0))
        .extended(|header, _, column| header.raw(25, &i64::from(700 + column).to_be_bytes()));
    assert_eq!(line.open().unwrap().grid().numbers(0, 0), (1, 700));
}

#[test]
fn a_count_of_samples_may_need_four_bytes() {
    const LONG: i32 = 70_000;
    // The second is how segyio 1.9 writes a little-endian file.
    for (little, count) in [(false, LONG), (true, LONG.swap_bytes()), (true, LONG)] {
        let mut segy = Segy { little, ..revision_2(0) }
            .binary(|binary| binary.long(3269, count).short(3221, LONG as i16))
            .headers(|header, _, _| header.short(115, LONG as i16));
        segy.traces.iter_mut().for_each(|trace| trace.samples.resize(LONG as usize, 0.0));
        let survey = segy.open().unwrap();
        assert_eq!(survey.time().samples, LONG as usize);
        assert_in_place(&survey, (3, 4));
    }
}

#[test]
fn a_count_of_samples_past_the_limit_is_named() {
    let segy = revision_2(0).binary(|binary| binary.long(3269, 10_000_001).short(3221, 0));
    assert_refused(segy.headers(|header, _, _| header.short(115, 0)).open(), &["limit"]);
}

#[test]
fn traces_that_differ_in_their_interval_are_refused() {
    let last_row = |us: fn(i32) -> i16| {
        Segy::cube(3, 4).headers(|header, row, column| {
            header.short(117, if row < 2 { 2000 } else { us(column) })
        })
    };
    assert_refused(last_row(|_| 1000).open(), &["trace 9 has 1000 µs", "--interval-ms"]);
    let reader = SegyReader { interval_ms: Some(2.0), ..SegyReader::default() };
    assert!(last_row(|_| 1000).open_with(&reader).is_ok());
    assert!(last_row(|column| 1000 + 77 * column as i16).open().is_ok());
}

#[test]
fn auxiliary_traces_are_not_data_and_depth_is_not_time() {
    let coded = |segy: Segy, code| {
        segy.headers(|header, _, column| header.short(29, if column == 0 { code } else { 1 }))
    };
    let live = |segy: Segy, code| coded(segy, code).open().unwrap().live()[(1, 0)];
    assert_eq!(
        [-1, 0, 4, 6, 11, 21].map(|code| live(revision_2(0), code)),
        [true, true, false, false, true, false]
    );
    assert_eq!([4, 21, 25].map(|code| live(Segy::cube(3, 4), code)), [false, true, true]);
    const INTERPOLATED: i16 = 16_384;
    assert_eq!(
        [26, INTERPOLATED + 1, INTERPOLATED + 3].map(|code| live(revision_2(0), code)),
        [false, true, false]
    );
    for code in [25, INTERPOLATED + 25] {
        assert_refused(coded(revision_2(0), code).open(), &["in depth"]);
    }
}

#[test]
fn a_scalar_that_is_no_power_of_ten_is_pointed_out() {
    for byte in [71, 215] {
        let survey =
            Segy::cube(3, 4).headers(|header, _, _| header.short(byte, -4)).open().unwrap();
        assert!(survey.notes().concat().contains(&format!("byte {byte} is -4")));
    }
    assert!(Segy::cube(3, 4).open().unwrap().notes().is_empty());
}

/// Line numbers at bytes 13 and 17 and coordinates at 73 and 77, as a stanza of these `entries` may say.
pub fn laid_out(entries: &str) -> Segy {
    let xml = format!(
        "((SEG:LAYOUT:text/xml:))<segy-layout>\n<desc>{:3000}</desc>{entries}\
         <extension name='SEG00001'><entry name='cdp_x' byte='161' type='ieee64'/></extension></segy-layout>",
        "long enough for two records"
    );
    let extended_text = [format!("{xml:6400}").into_bytes(), stanza("((SEG:EndText))")].concat();
    let segy = Segy { extended_text, ..revision_2(1) }.binary(|binary| binary.short(3505, -1));
    segy.headers(|header, row, column| {
        header.long(189, 0).long(193, 0).long(13, 100 + row).long(17, 200 + 2 * column);
        let place = centre(row.into(), column.into());
        header.short(71, 1).raw(73, &ibm(place.x as f32)).raw(77, &ibm(place.y as f32))
    })
}

pub const ENTRIES: &str = "<entry name='iline' byte='13' type='int4'/><entry name='xline' byte='17' type='int4'/>\
    <entry name='cdp_x' byte='73' type='ibmfp'/><entry name='cdp_y' byte='77' type='ibmfp'/>";

#[test]
fn a_layout_stanza_says_where_the_line_numbers_and_coordinates_are() {
    let survey = laid_out(ENTRIES).open().unwrap();
    assert_in_place(&survey, (3, 4));
    assert!(survey.grid().point(2.0, 3.0).unwrap().distance(centre(2.0, 3.0)) < 1e-6);

    let chosen = SegyReader { line_bytes: Some([17, 13]), ..SegyReader::default() };
    assert_eq!(laid_out(ENTRIES).open_with(&chosen).unwrap().grid().shape(), (4, 3));
    let notes = |entries: &str| laid_out(entries).describe().notes.concat();
    assert!(
        notes("<entry name='delay' byte='105' type='time2'/>")
            .contains("`delay` as time2 at byte 105")
    );
    assert!(notes(&ENTRIES.replace("'13'", "'240'")).contains("not followed"));
    assert!(notes("<entry name='iline'/>").contains("damaged"));
}
