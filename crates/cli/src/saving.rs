//! Puts a job's files in place, whole even if the user presses Ctrl-C meanwhile.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use inrush_fault::io::Outputs;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A request to stop acts at once while `is_open`, and is otherwise kept in `waiting`.
#[derive(Default)]
struct Gate {
    is_open: Arc<AtomicBool>,
    waiting: Arc<AtomicUsize>,
}

static GATE: LazyLock<io::Result<Gate>> = LazyLock::new(|| {
    let gate = Gate::default();
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, gate.waiting.clone(), signal as usize)?;
        flag::register_conditional_default(signal, gate.is_open.clone())?;
    }
    Ok(gate)
});

/// Commits `outputs` and returns their paths. A request to stop waits until that is done.
pub fn commit(outputs: Outputs) -> Result<Vec<PathBuf>> {
    let Ok(gate) = &*GATE else { return Ok(outputs.commit()?) };
    gate.is_open.store(false, SeqCst);
    let written = outputs.commit();
    gate.is_open.store(true, SeqCst);
    if let signal @ 1.. = gate.waiting.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32)?;
    }
    Ok(written?)
}
