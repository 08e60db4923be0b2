//! The `inrush-fault` command line.

mod console;
mod demo;
mod fault;
mod horizon;
mod inrush;
mod inspect;
mod options;
mod risk;
mod saving;
mod seismic_options;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Floor water inrush and small faults in coal seams.
///
/// The results support the statutory assessment and do not replace it. "Not detected" never means "safe".
#[derive(Parser)]
#[command(name = "inrush-fault", version, arg_required_else_help = true, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run every job on one simulated mine, and leave its files as templates
    Demo(demo::Demo),
    #[command(subcommand)]
    Inrush(inrush::Command),
    /// Describe a SEG-Y file, a horizon, fault labels, a table, a map layer or a model
    Inspect(inspect::Inspect),
    /// Pick a seam in seismic data
    #[command(subcommand)]
    Horizon(horizon::Command),
    /// Find small faults in seismic data
    #[command(subcommand)]
    Fault(fault::Command),
    #[command(subcommand)]
    Risk(risk::Command),
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Demo(command) => command.run(),
            Self::Inrush(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Horizon(command) => command.run(),
            Self::Fault(command) => command.run(),
            Self::Risk(command) => command.run(),
        }
    }
}

fn main() -> ExitCode {
    // Working beside the pool spares small jobs a wait for it at each step. If the pool cannot
    // start, its first use says so.
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    match Arguments::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
