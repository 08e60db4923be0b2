//! Reads every trace of a SEG-Y file, `batch` traces at a time.

use std::ops::Range;

use anyhow::Result;
use inrush_fault_seismic::{Error, SegyFile};
use ndarray::{Array1, Array2, s};
use peers::Job;

fn main() -> Result<()> {
    let job = Job::from_arguments()?;
    let path: String = job.setting("path")?;
    let (batch, stride): (usize, usize) = (job.setting("batch")?, job.setting("stride")?);
    let kept = match job.setting("shorts")? {
        true => job.time(|| sample(&path, batch, stride, SegyFile::read_i16))?,
        false => job.time(|| sample(&path, batch, stride, SegyFile::read))?,
    };
    job.answer("kept", &kept)
}

fn sample<T: Copy + Into<f32>>(
    path: &str,
    batch: usize,
    stride: usize,
    read: fn(&SegyFile, Range<usize>) -> Result<Array2<T>, Error>,
) -> Result<Array1<f32>> {
    let (file, mut kept) = (SegyFile::open(path)?, Vec::new());
    for first in (0..file.traces()).step_by(batch) {
        let samples = read(&file, first..file.traces().min(first + batch))?;
        kept.extend(samples.slice(s![..;stride, ..]).iter().map(|&sample| sample.into()));
    }
    Ok(kept.into())
}
