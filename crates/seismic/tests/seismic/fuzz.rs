//! Seeded mutation of sound files: a reader may refuse one, but never panics or hangs.
//!
//! `INRUSH_FAULT_FUZZ_CASES` sets the number of cases for a longer run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use inrush_fault_core::seed::{self, Rng};
use inrush_fault_seismic::ndarray::Array2;
use inrush_fault_seismic::{Attributes, Horizon, PickReader, Seed, SegyReader, Tracker};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::fixtures::*;
use crate::{horizons, labels, segy_standard, segy_uneven};

fn fuzz(samples: &[Vec<u8>], mutate: fn(&mut Vec<u8>, &mut Rng), read: impl Fn(&[u8])) {
    let cases =
        std::env::var("INRUSH_FAULT_FUZZ_CASES").map_or(1500, |cases| cases.parse().unwrap());
    let fails = |&case: &u64| {
        let mut rng = seed::stream(8, case);
        let mut bytes = samples.choose(&mut rng).unwrap().clone();
        (0..rng.random_range(1..6)).for_each(|_| mutate(&mut bytes, &mut rng));
        catch_unwind(AssertUnwindSafe(|| read(&bytes))).is_err()
    };
    assert_eq!((0..cases).filter(fails).take(10).collect::<Vec<_>>(), [0u64; 0]);
}

fn mutate_segy(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const BINARY: [usize; 13] =
        [3217, 3221, 3225, 3255, 3269, 3273, 3297, 3501, 3505, 3507, 3513, 3521, 3529];
    const TRACE: [usize; 15] = [9, 21, 29, 37, 71, 73, 89, 109, 115, 117, 181, 189, 193, 215, 261];
    const VALUES: [i64; 12] =
        [0, 1, -1, 2, 4, 6, 0x200, 0x7fff, -0x8000, 0x7fff_ffff, -0x8000_0000, i64::MAX];
    let field = 3599 + TRACE.choose(rng).unwrap();
    let places = match rng.random_range(0..10) {
        0..4 => vec![BINARY.choose(rng).unwrap() - 1],
        4..6 => vec![field + 400 * rng.random_range(0..12)],
        6..8 => (field..bytes.len()).step_by(400).collect(),
        8 => vec![rng.random_range(0..=bytes.len())],
        _ => return bytes.truncate(rng.random_range(bytes.len() / 2..=bytes.len())),
    };
    let (width, fixed) = (
        *[2, 4, 8].choose(rng).unwrap(),
        rng.random_bool(0.7).then(|| *VALUES.choose(rng).unwrap()),
    );
    for place in places {
        let value = fixed.unwrap_or_else(|| rng.random()).to_be_bytes();
        bytes.iter_mut().skip(place).zip(&value[8 - width..]).for_each(|(byte, new)| *byte = *new);
    }
}

fn mutate_text(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const WORDS: [&str; 24] = [
        "",
        " ",
        "\n",
        "\t",
        ",",
        ";",
        "\"",
        "#",
        "@",
        "-",
        ".",
        ":",
        "0",
        "1e308",
        "1e14",
        "-1e14",
        "1e-320",
        "nan",
        "inf",
        "999 999 999\n",
        "EOD",
        "I",
        "煤",
        "\u{feff}",
    ];
    // Headers are short, so the start of a file gets more than its share.
    let end = if rng.random() { bytes.len().min(150) } else { bytes.len() };
    let start = rng.random_range(0..=end);
    let word_end =
        start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    match rng.random_range(0..10) {
        0 => bytes.truncate(start),
        1 => drop(bytes.drain(start..rng.random_range(start..=end))),
        2 => bytes.insert(start, rng.random()),
        3 => bytes.extend_from_within(start..end),
        _ => drop(bytes.splice(start..word_end, WORDS.choose(rng).unwrap().bytes())),
    }
}

#[test]
fn damaged_segy_never_panics() {
    let revision_2 = Segy::cube(3, 4).binary(|binary| binary.short(3501, 0x200));
    let line = Segy::cube(1, 12).headers(|header, _, _| header.long(189, 0).long(193, 0));
    let (uneven, laid_out) =
        (segy_uneven::cut(|index| 35 + index % 7), segy_standard::laid_out(segy_standard::ENTRIES));
    let samples = [
        Segy::cube(3, 4),
        Segy { little: true, ..Segy::cube(4, 3) },
        revision_2,
        line,
        uneven,
        laid_out,
    ]
    .map(|segy| segy.bytes());
    fuzz(&samples, mutate_segy, |bytes| {
        let (file, reader) =
            (file(bytes), SegyReader { allow_truncated: true, ..SegyReader::default() });
        let described = reader.describe(&file);
        let Ok(survey) = reader.open(&file) else { return };
        assert!(described.unwrap().problems.is_empty());
        let (grid, time) = (survey.grid(), survey.time());
        let tile = survey
            .read(0..grid.inlines.len, 0..grid.crosslines.len, -2..time.samples as isize + 2)
            .unwrap();
        assert!(tile.iter().all(|sample| sample.is_finite()));
        let middle = time.time_ms(time.samples as f64 / 2.0);
        let _ = (
            grid.to_string(),
            grid.locate(centre(1.0, 1.0)),
            survey.write_segy(std::io::sink(), &[]),
        );
        let _ = Attributes::measure(
            &survey,
            &Horizon::new(Array2::from_elem(grid.shape(), middle as f32)),
        );
        let _ = Tracker::default()
            .track(&survey, &[Seed::new(grid.inlines.first, grid.crosslines.first, middle)]);
    });
}

#[test]
fn damaged_horizons_and_labels_never_panic() {
    let samples: Vec<_> =
        horizons::exports().into_iter().chain(labels::exports()).map(String::into_bytes).collect();
    let (survey, flat) =
        (horizons::small_survey(), Horizon::new(Array2::from_elem(horizons::SHAPE, 400.0)));
    fuzz(&samples, mutate_text, |bytes| {
        PickReader::default().recognises(bytes);
        let Ok(picks) = PickReader::default().parse("picks.txt", bytes) else { return };
        let _ = (picks.summary().extent(), picks.labels(&survey, &flat));
        if let Ok(horizon) = picks.horizon(&survey, None) {
            assert!(
                horizon
                    .times_ms()
                    .iter()
                    .all(|&time| time.is_nan() || survey.time().contains(time.into()))
            );
        }
    });
}
