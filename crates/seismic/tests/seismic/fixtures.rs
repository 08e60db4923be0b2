//! SEG-Y written byte by byte from the standard, and small surveys whose answers are known.

use std::f64::consts::PI;

use inrush_fault_seismic::ndarray::Array3;
use inrush_fault_seismic::{Axis, Error, Grid, Point, SegyReader, SegySummary, Survey, TimeAxis};
use tempfile::NamedTempFile;

pub const SAMPLES: usize = 40;

/// Header fields: the byte, counted from 1, and the big-endian value.
#[derive(Clone, Default)]
pub struct Fields(Vec<(usize, Vec<u8>)>);

impl Fields {
    pub fn short(&mut self, byte: usize, value: i16) -> &mut Self {
        self.raw(byte, &value.to_be_bytes())
    }

    pub fn long(&mut self, byte: usize, value: i32) -> &mut Self {
        self.raw(byte, &value.to_be_bytes())
    }

    pub fn double(&mut self, byte: usize, value: f64) -> &mut Self {
        self.raw(byte, &value.to_be_bytes())
    }

    pub fn raw(&mut self, byte: usize, value: &[u8]) -> &mut Self {
        self.0.push((byte, value.into()));
        self
    }

    fn bytes(&self, mut header: Vec<u8>, little: bool) -> Vec<u8> {
        for (byte, value) in &self.0 {
            header[byte - 1..][..value.len()].copy_from_slice(&ordered(value.clone(), little));
        }
        header
    }
}

fn ordered(mut bytes: Vec<u8>, little: bool) -> Vec<u8> {
    if little {
        bytes.reverse();
    }
    bytes
}

#[derive(Clone)]
pub struct Trace {
    pub header: Fields,
    pub extensions: Vec<Fields>,
    pub samples: Vec<f32>,
    pub row: i32,
    pub column: i32,
}

#[derive(Clone)]
pub struct Segy {
    pub text: Vec<u8>,
    pub binary: Fields,
    pub extended_text: Vec<u8>,
    pub traces: Vec<Trace>,
    pub little: bool,
    pub encode: fn(f32) -> Vec<u8>,
}

/// Each sample tells where it is.
pub fn value(row: usize, column: usize, sample: usize) -> f32 {
    (10_000 * row + 100 * column + sample) as f32
}

/// The centre of a bin: 10 m bins, turned so that columns run 3 north for every 4 east.
pub fn centre(row: f64, column: f64) -> Point {
    Point::new(500_000.0 + 8.0 * column - 6.0 * row, 4_100_000.0 + 6.0 * column + 8.0 * row)
}

impl Segy {
    /// Inlines from 100 and crosslines from 200 by 2, sampled every 2 ms from 300 ms.
    pub fn cube(rows: i32, columns: i32) -> Self {
        let trace = |row: i32, column: i32| {
            let (mut header, place) = (Fields::default(), centre(row.into(), column.into()));
            header
                .long(189, 100 + row)
                .long(193, 200 + 2 * column)
                .long(21, 1 + row * columns + column);
            header.short(71, -10).long(181, 10 * place.x as i32).long(185, 10 * place.y as i32);
            header.short(109, 300).short(115, SAMPLES as i16).short(117, 2000);
            let samples =
                (0..SAMPLES).map(|sample| value(row as usize, column as usize, sample)).collect();
            Trace { header, extensions: Vec::new(), samples, row, column }
        };
        let mut binary = Fields::default();
        binary.short(3217, 2000).short(3221, SAMPLES as i16).short(3225, 5);
        let traces =
            (0..rows * columns).map(|index| trace(index / columns, index % columns)).collect();
        let encode = |value: f32| value.to_be_bytes().into();
        Self {
            text: b"C 1 A TEST".into(),
            binary,
            extended_text: Vec::new(),
            traces,
            little: false,
            encode,
        }
    }

    pub fn binary(mut self, edit: impl FnOnce(&mut Fields) -> &mut Fields) -> Self {
        edit(&mut self.binary);
        self
    }

    /// Edits each trace's header, given its row and column.
    pub fn headers(mut self, edit: impl Fn(&mut Fields, i32, i32) -> &mut Fields) -> Self {
        for trace in &mut self.traces {
            edit(&mut trace.header, trace.row, trace.column);
        }
        self
    }

    /// Adds an extension to each trace's header, given its row and column.
    pub fn extended(mut self, edit: impl Fn(&mut Fields, i32, i32) -> &mut Fields) -> Self {
        for trace in &mut self.traces {
            trace.extensions.push(edit(&mut Fields::default(), trace.row, trace.column).clone());
        }
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut head = self.text.clone();
        head.resize(3200, b' ');
        head.resize(3600, 0);
        let mut bytes = [self.binary.bytes(head, self.little), self.extended_text.clone()].concat();
        for trace in &self.traces {
            for header in [&trace.header].into_iter().chain(&trace.extensions) {
                bytes.extend(header.bytes(vec![0; 240], self.little));
            }
            bytes.extend(
                trace
                    .samples
                    .iter()
                    .flat_map(|&sample| ordered((self.encode)(sample), self.little)),
            );
        }
        bytes
    }

    pub fn open(&self) -> Result<Survey, Error> {
        self.open_with(&SegyReader::default())
    }

    pub fn open_with(&self, reader: &SegyReader) -> Result<Survey, Error> {
        reader.open(file(&self.bytes()))
    }

    pub fn describe(&self) -> SegySummary {
        SegyReader::default().describe(file(&self.bytes())).unwrap()
    }
}

pub fn ibm(value: f32) -> Vec<u8> {
    let exponent = (-64..64).find(|&power| f64::from(value.abs()) < 16f64.powi(power)).unwrap();
    let fraction = (f64::from(value.abs()) / 16f64.powi(exponent - 6)) as u32;
    (u32::from(value < 0.0) << 31 | ((exponent + 64) as u32) << 24 | fraction).to_be_bytes().into()
}

pub fn stanza(text: &str) -> Vec<u8> {
    format!("{text:3200}").into_bytes()
}

pub fn file(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// Requires every live sample of a survey made by [`Segy::cube`] to be in its place.
#[track_caller]
pub fn assert_in_place(survey: &Survey, shape: (usize, usize)) {
    assert_eq!(survey.grid().shape(), shape);
    for ((row, column, sample), &found) in
        survey.read(0..shape.0, 0..shape.1, 0..SAMPLES as isize).unwrap().indexed_iter()
    {
        assert_eq!(
            found,
            if survey.live()[(row, column)] { value(row, column, sample) } else { 0.0 }
        );
    }
}

/// Requires an error whose text has all of `words`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// A survey in memory on the grid of [`Segy::cube`], whose samples come from a row, column and time.
pub fn survey(
    shape: (usize, usize),
    time: TimeAxis,
    sample: impl Fn(usize, usize, f64) -> f64,
) -> Survey {
    let grid = Grid::new(Axis::new(100, 1, shape.0), Axis::new(200, 2, shape.1));
    let grid = grid.with_bins(centre(0.0, 0.0), Point::new(-6.0, 8.0), Point::new(8.0, 6.0));
    let cube = Array3::from_shape_fn((shape.0, shape.1, time.samples), |(row, column, k)| {
        sample(row, column, time.time_ms(k as f64)) as f32
    });
    Survey::from_cube(grid, time, cube).unwrap()
}

/// A Ricker wavelet of 50 Hz.
pub fn ricker(time_ms: f64) -> f64 {
    let square = (PI * 0.05 * time_ms).powi(2);
    (1.0 - 2.0 * square) * (-square).exp()
}
