//! Finding and decoding the traces of a file.

use std::io::{Seek, SeekFrom, Write};

use inrush_fault_seismic::{PaperSection, SampleFormat, SegyFile, SegyReader, Survey, TimeAxis};

use crate::fixtures::*;

/// Samples that swing about zero as seismic data does.
fn wavy() -> Segy {
    let mut segy = Segy::cube(5, 8);
    segy.traces
        .iter_mut()
        .flat_map(|trace| &mut trace.samples)
        .for_each(|value| *value = 700.0 * value.sin() * (*value / 9.0).cos());
    segy
}

#[test]
fn every_format_reads_in_both_byte_orders() {
    type Encode = fn(f32) -> Vec<u8>;
    let formats: [(i16, f32, Encode); 13] = [
        (1, -20.0, ibm),
        (2, -20.0, |value| (value as i32).to_be_bytes().into()),
        (3, -20.0, |value| (value as i16).to_be_bytes().into()),
        (5, -20.0, |value| value.to_be_bytes().into()),
        (6, -20.0, |value| f64::from(value).to_be_bytes().into()),
        (7, -20.0, |value| (value as i32).to_be_bytes()[1..].into()),
        (8, -20.0, |value| (value as i8).to_be_bytes().into()),
        (9, -20.0, |value| (value as i64).to_be_bytes().into()),
        (10, 3e6, |value| (value as u32).to_be_bytes().into()),
        (11, 6e4, |value| (value as u16).to_be_bytes().into()),
        (12, 3e6, |value| (value as u64).to_be_bytes().into()),
        (15, 9e6, |value| (value as u32).to_be_bytes()[1..].into()),
        (16, 200.0, |value| vec![value as u8]),
    ];
    for ((code, least, encode), little) in
        formats.into_iter().flat_map(|format| [(format, false), (format, true)])
    {
        let mut segy =
            Segy { little, encode, ..Segy::cube(2, 3) }.binary(|binary| binary.short(3225, code));
        let samples: Vec<_> = (0..SAMPLES).map(|sample| least + sample as f32).collect();
        segy.traces.iter_mut().for_each(|trace| trace.samples.clone_from(&samples));
        let found = segy.open().unwrap().read(1..2, 2..3, 0..SAMPLES as isize).unwrap();
        assert_eq!(found.as_slice().unwrap(), samples, "format {code}, little {little}");
    }
}

#[test]
fn a_format_code_that_the_samples_contradict_is_named_and_can_be_overridden() {
    assert_refused(
        wavy().binary(|binary| binary.short(3225, 1)).open(),
        &["contradict", "--sample-format ieee32"],
    );
    let mislabelled = Segy { encode: ibm, ..wavy() };
    assert_refused(mislabelled.open(), &["contradict", "--sample-format ibm32"]);
    let reader = SegyReader { sample_format: Some(SampleFormat::Ibm32), ..SegyReader::default() };
    let found = mislabelled.open_with(&reader).unwrap().read(0..1, 0..1, 1..2).unwrap();
    assert!((found[(0, 0, 0)] - wavy().traces[0].samples[1]).abs() < 1e-3);
    assert!(
        wavy().open().is_ok() && mislabelled.binary(|binary| binary.short(3225, 1)).open().is_ok()
    );
    assert_refused(wavy().binary(|binary| binary.short(3225, 3)).open(), &["--sample-format"]);
}

#[test]
fn the_interval_may_be_in_one_header_but_is_never_guessed() {
    let (in_traces, in_binary) = (
        Segy::cube(2, 3).binary(|binary| binary.short(3217, 0)),
        Segy::cube(2, 3).headers(|header, _, _| header.short(117, 0)),
    );
    for segy in [&in_traces, &in_binary] {
        assert_eq!(segy.open().unwrap().time(), TimeAxis::new(300.0, 2.0, SAMPLES));
    }
    let nowhere = in_binary.binary(|binary| binary.short(3217, 0));
    assert_refused(nowhere.open(), &["--interval-ms"]);
    assert_eq!(nowhere.describe().interval_us, None);
    assert_eq!(
        nowhere
            .open_with(&SegyReader { interval_ms: Some(0.5), ..SegyReader::default() })
            .unwrap()
            .time()
            .interval_ms,
        0.5
    );
    assert_refused(
        Segy::cube(2, 3).binary(|binary| binary.short(3217, 4000)).open(),
        &["4000", "2000", "--interval-ms"],
    );
}

#[test]
fn start_times_are_scaled_and_late_traces_are_shifted_into_place() {
    let scaled = Segy::cube(2, 3).headers(|header, _, _| header.short(109, -1005).short(215, -10));
    assert_eq!(scaled.open().unwrap().time().start_ms, -100.5);
    let late = Segy::cube(2, 3)
        .headers(|header, row, _| header.short(109, 300 + 10 * row as i16))
        .open()
        .unwrap();
    assert_eq!(
        late.read(1..2, 0..1, 4..7).unwrap().as_slice().unwrap(),
        [0.0, value(1, 0, 0), value(1, 0, 1)]
    );
    assert_refused(
        Segy::cube(2, 3).headers(|header, row, _| header.short(109, 7001 * row as i16)).open(),
        &["--start-ms"],
    );
}

#[test]
fn extended_headers_are_skipped_and_junk_in_their_count_is_not() {
    let extended = Segy {
        extended_text: [stanza("((NOTES))"), stanza("((SEG: EndText))")].concat(),
        ..Segy::cube(3, 4)
    };
    for count in [2, -1] {
        assert_in_place(
            &extended
                .clone()
                .binary(|binary| binary.short(3501, 0x100).short(3505, count))
                .open()
                .unwrap(),
            (3, 4),
        );
    }
    let unstated = extended.headers(|header, _, _| header.short(115, 0).short(117, 0));
    assert_eq!(unstated.binary(|binary| binary.short(3505, 2)).describe().traces, 12);
    for junk in [1, 0x4040, -7] {
        assert_in_place(
            &Segy::cube(3, 4).binary(|binary| binary.short(3505, junk)).open().unwrap(),
            (3, 4),
        );
    }
}

#[test]
fn text_is_read_from_ebcdic_ascii_and_gbk() {
    let first_card = |text: Vec<u8>| Segy { text, ..Segy::cube(2, 2) }.describe().text[0].clone();
    let mut ebcdic = b"\xc3\x40\xf1\x40\xc3\x96\x81\x93".to_vec();
    ebcdic.resize(3200, 0x40);
    assert_eq!(first_card(ebcdic), "C 1 Coal");
    assert_eq!(first_card(b"C 1 Coal\0\0".into()), "C 1 Coal");
    assert_eq!(first_card(b"C 1 \xc3\xba\xb2\xe3\xb5\xd8\xd5\xf0".into()), "C 1 煤层地震");
}

#[test]
fn a_truncated_file_is_named_and_used_only_on_request() {
    let bytes = Segy::cube(3, 4).bytes();
    for cut in [1, 100, 170, 300] {
        assert_refused(
            Survey::open(file(&bytes[..bytes.len() - cut])),
            &["truncated", "--allow-truncated"],
        );
    }
    let cut = file(&bytes[..bytes.len() - 100]);
    assert_eq!(SegyReader::default().describe(&cut).unwrap().traces, 11);
    assert_in_place(
        &SegyReader { allow_truncated: true, ..SegyReader::default() }.open(&cut).unwrap(),
        (3, 4),
    );
    assert_refused(Survey::open(file(&bytes[..3000])), &["truncated"]);
    assert_refused(Survey::open(file(&bytes[..3600])), &["no traces"]);
}

#[test]
fn samples_may_be_in_the_opposite_byte_order_to_the_headers() {
    type Encode = fn(f32) -> Vec<u8>;
    let turned: [(i16, Encode); 2] = [
        (5, |value| value.to_le_bytes().into()),
        (1, |value| ibm(value).into_iter().rev().collect()),
    ];
    for ((code, encode), little) in turned.into_iter().zip([false, true]) {
        let survey = Segy { encode, little, ..wavy() }
            .binary(|binary| binary.short(3225, code))
            .open()
            .unwrap();
        assert!(
            (survey.read(0..1, 0..1, 1..2).unwrap()[(0, 0, 0)] - wavy().traces[0].samples[1]).abs()
                < 1e-3
        );
        assert!(survey.notes().concat().contains("opposite byte order"));
    }
    let mislabelled = Segy { encode: turned[0].1, ..wavy() }.binary(|binary| binary.short(3225, 1));
    assert_refused(mislabelled.open(), &["--sample-format ieee32"]);
    let reader = SegyReader { sample_format: Some(SampleFormat::Ieee32), ..SegyReader::default() };
    assert_eq!(
        mislabelled.open_with(&reader).unwrap().read(0..1, 0..1, 1..2).unwrap()[(0, 0, 0)],
        wavy().traces[0].samples[1]
    );
}

#[test]
fn integers_that_are_really_unsigned_or_turned_are_found_out() {
    let coded = |code: i16, encode: fn(f32) -> Vec<u8>| {
        let mut segy =
            Segy { encode, ..Segy::cube(5, 8) }.binary(|binary| binary.short(3225, code));
        let samples = segy.traces.iter_mut().flat_map(|trace| &mut trace.samples);
        samples.for_each(|value| *value = 0.4 * (*value / 3.0).sin());
        segy
    };
    assert_refused(
        coded(8, |value| vec![(128.0 + 127.0 * value) as u8]).open(),
        &["--sample-format uint8"],
    );
    let offset = coded(3, |value| ((32_768.0 + 3e4 * value) as u16).to_be_bytes().into());
    assert_refused(offset.open(), &["--sample-format uint16"]);

    let read = |segy: Segy| segy.open().unwrap().read(0..5, 0..8, 0..40).unwrap();
    let straight = coded(3, |value| ((3e4 * value) as i16).to_be_bytes().into());
    assert_eq!(read(coded(3, |value| ((3e4 * value) as i16).to_le_bytes().into())), read(straight));
    let widened = coded(3, |value| vec![((127.0 * value) as i8).cast_unsigned(), 0]);
    assert_eq!(
        read(widened),
        read(coded(8, |value| vec![((127.0 * value) as i8).cast_unsigned()])) * 256.0
    );
    // Clipping and rounding to the middle leave other low bytes than zero.
    let clipped = |value: f32| (256.0 * (330.0 * value).round()) as i16;
    assert_eq!(
        read(coded(3, |value| ((256.0 * (330.0 * value).round()) as i16).to_be_bytes().into())),
        read(coded(5, |value| value.to_be_bytes().into())).mapv(|value| f32::from(clipped(value)))
    );
    let centred = read(coded(3, |value| vec![((127.0 * value) as i8).cast_unsigned(), 128]));
    assert!(centred.iter().all(|sample| sample.rem_euclid(256.0) == 128.0));
}

#[test]
fn a_doubtful_start_time_is_pointed_out() {
    let notes = |segy: Segy| segy.open().unwrap().notes().concat();
    let lagged = Segy::cube(2, 3).headers(|header, _, _| header.short(105, -300));
    assert_eq!(notes(lagged.clone()), "");
    assert!(notes(lagged.headers(|header, _, _| header.short(109, 0))).contains("lag of -300 ms"));
    let scaled = Segy::cube(2, 3).headers(|header, _, _| header.short(215, 10));
    assert!(notes(scaled.clone()).contains("scaled to 3000 ms"));
    assert_eq!(notes(scaled.binary(|binary| binary.short(3501, 0x100))), "");

    // Crossline 10, kept in the bytes that later became the scalar, starts with the others.
    let counted =
        Segy::cube(3, 9).headers(|header, _, column| header.short(109, 4).long(213, 5 + column));
    let survey = counted.open().unwrap();
    assert_eq!(survey.time(), TimeAxis::new(4.0, 2.0, SAMPLES));
    assert_in_place(&survey, (3, 9));
}

#[test]
fn samples_that_are_not_finite_read_as_zero_with_a_note() {
    let mut segy = Segy::cube(2, 3);
    segy.traces[1].samples[3..5].copy_from_slice(&[f32::NAN, f32::INFINITY]);
    let survey = segy.open().unwrap();
    assert_eq!(
        survey.read(0..1, 1..2, 2..5).unwrap().as_slice().unwrap(),
        [value(0, 1, 2), 0.0, 0.0]
    );
    assert!(survey.notes().concat().contains("2 samples are not finite"));
}

#[test]
#[cfg(unix)]
fn traces_beyond_four_gigabytes_are_found() {
    const TRACES: u64 = 60_000_000;
    let bytes = Segy::cube(1, 2).bytes();
    // The traces between the first and the last are a hole, which takes no disk.
    let mut sparse = file(&bytes[..4000]);
    sparse.seek(SeekFrom::Start(3600 + 400 * (TRACES - 1))).unwrap();
    sparse.write_all(&bytes[4000..]).unwrap();
    let opened = SegyFile::open(&sparse).unwrap();
    assert_eq!(opened.read(TRACES as usize - 1..opened.traces()).unwrap()[(0, 7)], value(0, 1, 7));
    assert_refused(opened.read(0..opened.traces()), &["traces"]);
}

#[test]
fn windows_are_zero_off_the_record_and_ranges_are_checked() {
    let survey = Segy::cube(3, 4).open().unwrap();
    let tile = survey
        .read_windows(1..2, 0..4, 3, |_, column| {
            [Some(-2), Some(39), None, Some(isize::MAX)][column]
        })
        .unwrap();
    assert_eq!(
        tile.as_slice().unwrap(),
        [0.0, 0.0, value(1, 0, 0), value(1, 1, 39), 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    );
    assert_refused(survey.read(0..4, 0..1, 0..1), &["rows"]);
    assert_refused(survey.read(0..3, 0..4, isize::MIN..isize::MAX), &["len"]);
}

#[test]
fn the_papers_section_reads_back_from_its_files() {
    let (folder, section) = (tempfile::tempdir().unwrap(), PaperSection::default().noise(0.1));
    section.write(&folder).unwrap();
    let (simulated, horizon, labels) = section.simulate().unwrap();
    let survey = Survey::open(folder.path().join("survey.sgy")).unwrap();
    assert_eq!((survey.time(), survey.grid().bin_m()), (simulated.time(), Some([1.0; 2])));
    assert_eq!(
        survey.read(0..1, 0..101, 0..240).unwrap(),
        simulated.read(0..1, 0..101, 0..240).unwrap()
    );
    assert!(
        SegyFile::open(folder.path().join("survey.sgy")).unwrap().text()[0].contains("SIMULATED")
    );
    let read =
        inrush_fault_seismic::Horizon::read(folder.path().join("horizon.txt"), &survey).unwrap();
    approx::assert_abs_diff_eq!(read.times_ms(), horizon.times_ms(), epsilon = 1e-3);
    // The throws add up to 35 m, at 3,200 m/s.
    assert!((read.times_ms()[(0, 100)] - read.times_ms()[(0, 0)] - 21.875).abs() < 0.01);
    assert_eq!(
        inrush_fault_seismic::FaultLabels::read(folder.path().join("faults.csv"), &survey, &read)
            .unwrap()
            .bins(),
        labels.bins()
    );
}

#[test]
fn short_integers_can_be_read_as_they_are_stored() {
    for little in [false, true] {
        let encode = |value: f32| (-value as i16).to_be_bytes().into();
        let stored = file(
            &Segy { little, encode, ..Segy::cube(3, 4) }
                .binary(|binary| binary.short(3225, 3))
                .bytes(),
        );
        let samples = SegyFile::open(&stored).unwrap().read_i16(1..12).unwrap();
        for ((trace, sample), &found) in samples.indexed_iter() {
            assert_eq!(f32::from(found), -value((trace + 1) / 4, (trace + 1) % 4, sample));
        }
    }
    let floats = SegyFile::open(file(&Segy::cube(3, 4).bytes())).unwrap();
    assert_refused(floats.read_i16(0..1), &["ieee32", "`read`"]);
}
