//! Decomposes each row of `signals`. Repeats reuse the thread's last Fourier plan, unless
//! `first_call` displaces it or `shorten` cuts a different number of samples off each row.

use ndarray::{Array2, s};
use peers::Job;
use vmd::VmdBuilder;

fn main() -> anyhow::Result<()> {
    let job = Job::from_arguments()?;
    let (builder, step): (VmdBuilder, isize) = (job.setting("settings")?, job.setting("step")?);
    let signals: Array2<f64> = job.array("signals")?;
    let signals = signals.slice(s![.., ..;step]);
    let shorten: usize = job.setting("shorten")?;
    let rows = || {
        signals.outer_iter().enumerate().map(|(index, row)| row.slice_move(s![index * shorten..]))
    };
    let first_call: bool = job.setting("first_call")?;
    let found = job.time(|| {
        if first_call {
            builder.plan(1)?;
        }
        match (signals.nrows(), shorten) {
            (2.., 0) => builder.decompose_many(rows()),
            _ => rows().map(|row| builder.decompose(row)).collect(),
        }
    })?;
    job.answer("modes", &found[0].modes)
}
