use std::fmt;

use serde::Serialize;

/// Evenly spaced line numbers, rising.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Axis {
    /// The lowest number.
    pub first: i32,
    /// The difference between neighbours: 1 or more.
    pub step: i32,
    /// How many lines there are.
    pub len: usize,
}

impl Axis {
    /// `len` lines numbered `first`, `first + step` and so on.
    pub const fn new(first: i32, step: i32, len: usize) -> Self {
        Self { first, step, len }
    }

    /// The shortest axis that holds all of `numbers`.
    pub(crate) fn spanning(numbers: impl Iterator<Item = i32> + Clone) -> Option<Self> {
        let ends = numbers.clone().map(|number| (number, number));
        let (first, last) =
            ends.reduce(|(low, high), (number, _)| (low.min(number), high.max(number)))?;
        let step = common_step(numbers.map(|number| number.abs_diff(first) as usize));
        Some(Self::new(first, step.try_into().ok()?, last.abs_diff(first) as usize / step + 1))
    }

    /// The number of the line at `index`.
    pub fn number(self, index: usize) -> i32 {
        self.first.wrapping_add(self.step.wrapping_mul(index as i32))
    }

    /// The index of the line `number`, if there is one.
    #[inline]
    pub fn index(self, number: i32) -> Option<usize> {
        let distance = usize::try_from(i64::from(number) - i64::from(self.first)).ok()?;
        // Most axes step by one, and a division would take longer than all the rest.
        let index = match usize::try_from(self.step).ok()? {
            1 => distance,
            step => distance.checked_div(step).filter(|index| index * step == distance)?,
        };
        (index < self.len).then_some(index)
    }

    /// Where `number` falls, in lines from the first. It may lie between lines or beyond them.
    pub fn position(self, number: f64) -> f64 {
        (number - f64::from(self.first)) / f64::from(self.step)
    }

    pub(crate) fn is_sound(self) -> bool {
        let last = f64::from(self.first) + f64::from(self.step) * (self.len as f64 - 1.0);
        self.step > 0 && self.len > 0 && last <= f64::from(i32::MAX)
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last = self.number(self.len.saturating_sub(1));
        match (self.len, self.step) {
            (1, _) => write!(f, "{last}"),
            (_, 1) => write!(f, "{} to {last}", self.first),
            (_, step) => write!(f, "{} to {last} by {step}", self.first),
        }
    }
}

/// The greatest common divisor of `distances`, or 1 if all are zero.
fn common_step(distances: impl Iterator<Item = usize>) -> usize {
    let mut step = 0;
    for mut distance in distances {
        while distance > 0 {
            (step, distance) = (distance, step % distance);
        }
        if step == 1 {
            break;
        }
    }
    step.max(1)
}

/// The two-way times of a trace's samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TimeAxis {
    /// The time of the first sample.
    pub start_ms: f64,
    /// The time between samples.
    pub interval_ms: f64,
    /// The samples in a trace.
    pub samples: usize,
}

impl TimeAxis {
    /// `samples` samples, `interval_ms` apart, from `start_ms`.
    pub const fn new(start_ms: f64, interval_ms: f64, samples: usize) -> Self {
        Self { start_ms, interval_ms, samples }
    }

    /// The time at `position`, in samples from the first.
    pub fn time_ms(self, position: f64) -> f64 {
        self.start_ms + position * self.interval_ms
    }

    /// Where `time_ms` falls, in samples from the first.
    pub fn position(self, time_ms: f64) -> f64 {
        (time_ms - self.start_ms) / self.interval_ms
    }

    /// The time of the last sample.
    pub fn end_ms(self) -> f64 {
        self.time_ms(self.samples as f64 - 1.0)
    }

    /// Whether `time_ms` is within the record.
    pub fn contains(self, time_ms: f64) -> bool {
        (self.start_ms..=self.end_ms()).contains(&time_ms)
    }
}

impl fmt::Display for TimeAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {} ms", self.start_ms as f32, self.end_ms() as f32)
    }
}
