//! The Rust side of a comparison: takes a case's inputs, times the work and hands back the answers.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use ndarray::{Array, ArrayRef, Dimension};
use ndarray_npy::{ReadableElement, WritableElement};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// One call of `run_rust` in `harness.py`, which passes everything through a folder.
pub struct Job {
    folder: PathBuf,
    settings: Value,
}

impl Job {
    /// The job in the folder that the first argument names.
    pub fn from_arguments() -> Result<Self> {
        let folder = PathBuf::from(
            std::env::args_os().nth(1).context("start this through benches/peers/run")?,
        );
        let settings = serde_json::from_slice(&std::fs::read(folder.join("settings.json"))?)?;
        Ok(Self { folder, settings })
    }

    /// An input that is not an array.
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_value(self.settings[name].clone())
            .with_context(|| format!("the setting `{name}`"))
    }

    /// An input array.
    pub fn array<T: ReadableElement, D: Dimension>(&self, name: &str) -> Result<Array<T, D>> {
        ndarray_npy::read_npy(self.folder.join(format!("{name}.npy")))
            .with_context(|| format!("the array `{name}`"))
    }

    /// Hands back an array for the check of quality.
    pub fn answer<T: WritableElement, D: Dimension>(
        &self,
        name: &str,
        array: &ArrayRef<T, D>,
    ) -> Result<()> {
        Ok(ndarray_npy::write_npy(self.folder.join("answers").join(format!("{name}.npy")), array)?)
    }

    /// Records the fastest of several runs of `work`, by the same rule as `best_time` in `harness.py`.
    pub fn time<T, E: Into<anyhow::Error>>(
        &self,
        mut work: impl FnMut() -> Result<T, E>,
    ) -> Result<T> {
        let (runs, at_least_s, at_most_s): (usize, f64, f64) = self.setting("timing")?;
        let mut times = Vec::new();
        let mut spent = 0.0;
        loop {
            let start = Instant::now();
            let result = std::hint::black_box(work()).map_err(Into::into)?;
            let seconds = start.elapsed().as_secs_f64();
            times.push(seconds);
            spent += seconds;
            if spent >= at_most_s || (times.len() >= runs && spent >= at_least_s) {
                let timing = json!({ "seconds": times.into_iter().reduce(f64::min), "peak_mib": peak_mib() });
                std::fs::write(self.folder.join("timing.json"), timing.to_string())?;
                return Ok(result);
            }
        }
    }
}

/// The most memory that the process or one of its children has held, inputs included, where Linux
/// reports it.
fn peak_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    // SAFETY: the struct is plain numbers, which the call fills.
    let children = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    Some(kib.parse::<f64>().ok()?.max(children.ru_maxrss as f64) / 1024.0)
}
