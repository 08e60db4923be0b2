//! Traces of different lengths.

use inrush_fault_seismic::{SegyFile, SegyReader, Survey};

use crate::fixtures::*;

/// A cube of 4 by 5 traces, each cut to the length that its index gives.
pub fn cut(length: impl Fn(usize) -> usize) -> Segy {
    let mut segy = Segy::cube(4, 5);
    for (index, trace) in segy.traces.iter_mut().enumerate() {
        trace.samples.resize(length(index), 7.0);
        trace.header.short(115, length(index) as i16);
    }
    segy
}

#[track_caller]
fn assert_padded(bytes: &[u8], segy: &Segy) {
    let saved = file(bytes);
    let (survey, stored) = (Survey::open(&saved).unwrap(), SegyFile::open(&saved).unwrap());
    let longest = segy.traces.iter().map(|trace| trace.samples.len()).max().unwrap();
    let (rows, window) =
        (stored.read(0..20).unwrap(), survey.read(0..4, 0..5, 3..longest as isize).unwrap());
    for (index, trace) in segy.traces.iter().enumerate() {
        let mut padded = trace.samples.clone();
        padded.resize(longest, 0.0);
        assert_eq!(rows.row(index).to_vec(), padded);
        assert_eq!(window.as_slice().unwrap()[index * (longest - 3)..][..longest - 3], padded[3..]);
    }
    assert!(survey.notes().concat().contains("differ in length"));
}

#[test]
fn short_traces_are_padded_to_the_longest() {
    let lengths: [fn(usize) -> usize; 6] = [
        |index| 25 + index * 7 % 23,
        |index| if index == 0 { 30 } else { 40 },
        |index| if index == 19 { 55 } else { 40 },
        |index| if index == 7 { 0 } else { 40 },
        // These two take the room of a whole number of 40-sample traces.
        |index| if index < 10 { 40 } else { 30 },
        |index| 40 + 9 * usize::from(index == 4) - 9 * usize::from(index == 12),
    ];
    for (length, little) in lengths.into_iter().flat_map(|length| [(length, false), (length, true)])
    {
        let segy = Segy { little, ..cut(length) };
        assert_padded(&segy.bytes(), &segy);
        let samples = || segy.traces.iter().flat_map(|trace| &trace.samples);
        let mean = samples().map(|&value| f64::from(value)).sum::<f64>() / samples().count() as f64;
        assert!((segy.describe().mean.unwrap() - mean).abs() < 1e-6);
    }
}

#[test]
fn extensions_may_vary_in_number_and_give_the_length() {
    let mut segy = Segy::cube(4, 5)
        .binary(|binary| binary.short(3501, 0x200).long(3507, 2).long(3529, 1))
        .extended(|header, _, _| header.short(157, 1));
    segy.traces[5].extensions[0].short(157, 2);
    segy.traces[5].extensions.push(Fields::default());
    segy.traces[8].samples.push(1.0);
    segy.traces[8].extensions[0].long(137, SAMPLES as i32 + 1);
    assert_padded(&[segy.bytes(), stanza("((SEG: EndText))")].concat(), &segy);
    assert_refused(segy.open(), &["truncated", "trailer"]);
}

#[test]
fn a_cut_is_told_from_padding() {
    let segy = cut(|index| 30 + index);
    let bytes = segy.bytes();
    assert_padded(&[&bytes[..], &[0; 100]].concat(), &segy);
    for lost in [50, 300] {
        let cut = file(&bytes[..bytes.len() - lost]);
        assert_refused(Survey::open(&cut), &["truncated", "19 whole traces"]);
        let survey =
            SegyReader { allow_truncated: true, ..SegyReader::default() }.open(&cut).unwrap();
        assert_eq!(survey.read(3..4, 3..4, 39..40).unwrap()[(0, 0, 0)], value(3, 3, 39));
    }
}

#[test]
fn wrong_counts_in_traces_of_one_length_are_junk() {
    for wrong in [1, 30, 140, 30_000] {
        for index in [0, 1, 10, 19] {
            let mut segy = Segy::cube(4, 5);
            segy.traces[index].header.short(115, wrong);
            let survey = segy.open().unwrap();
            assert_in_place(&survey, (4, 5));
            assert!(survey.live().iter().all(|&live| live) && survey.time().samples == SAMPLES);
        }
    }
}

#[test]
fn one_huge_trace_cannot_swell_a_file() {
    let mut segy = Segy::cube(10, 10);
    segy.traces[3].samples.resize(30_000, 1.0);
    segy.traces[3].header.short(115, 30_000);
    assert_refused(segy.open(), &["differ in length", "limit"]);
}
