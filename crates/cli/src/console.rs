//! What the commands print. Results go to standard output; notes, errors and progress to standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use inrush_fault::core::{Progress, Step};
use inrush_fault::io::Outputs;
use serde::Serialize;

/// Prints a result. A closed pipe is no failure: the job still has its files to write.
pub fn say(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a result as one JSON object.
pub fn json(value: &impl Serialize) -> Result<()> {
    say(serde_json::to_string_pretty(value)?)
}

/// Tells the user of things that did not stop the job.
pub fn notes(notes: impl IntoIterator<Item = impl Display>) {
    notes.into_iter().for_each(|note| aside("note", note));
}

pub fn error(message: impl Display) {
    aside("error", message);
}

fn aside(kind: &str, text: impl Display) {
    // There is nowhere left to report a failure of standard error itself.
    let _ = writeln!(io::stderr(), "{kind}: {text}");
}

/// Puts a job's files in place and names them.
pub fn commit(outputs: Outputs) -> Result<()> {
    crate::saving::commit(outputs)?
        .iter()
        .try_for_each(|path| say(format_args!("Wrote {}", path.display())))
}

/// Runs `work` under a progress bar, which shows only on a terminal.
pub fn with_progress<T>(work: impl FnOnce(Progress<'_>) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
    let bar =
        ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let show = |step: Step<'_>| {
        if bar.message() != step.stage {
            bar.set_message(step.stage.to_string());
        }
        bar.update(|state| state.set_len(step.total as u64));
        bar.set_position(step.done as u64);
        ControlFlow::Continue(())
    };
    let result = work(Progress::new(&show));
    bar.finish_and_clear();
    result
}
