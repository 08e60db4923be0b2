//! Times a whole run of the command line. Started from here, its peak memory is not Python's.

use std::process::Command;

use anyhow::{Result, ensure};
use ndarray::Array1;
use peers::Job;

fn main() -> Result<()> {
    let job = Job::from_arguments()?;
    let mut command = Command::new(job.setting::<String>("program")?);
    command.args(job.setting::<Vec<String>>("arguments")?);
    command.current_dir(job.setting::<String>("folder")?);
    let printed = job.time(|| {
        let output = command.output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    })?;
    job.answer("printed", &Array1::from(printed))
}
