//! Reads windows of a file's traces by their bins.

use ndarray::Array2;

use super::file::BLOCK_BYTES;
use super::scan::zero_non_finite;
use super::{Numbering, SegyFile};
use crate::Error;
use crate::survey::Window;

#[derive(Debug)]
pub(crate) struct BinnedFile {
    pub numbering: Numbering,
    pub(super) file: SegyFile,
    pub(super) traces: Array2<Option<u32>>,
    /// How many samples after the survey's first each trace starts; empty if none is late.
    pub(super) delays: Vec<u32>,
}

impl BinnedFile {
    /// Fills the windows, with one read for each run of them that lie close together in the file.
    pub fn fill<'a>(
        &self,
        windows: impl Iterator<Item = ((usize, usize), Window<'a>)>,
    ) -> Result<(), Error> {
        // Copying this many unwanted bytes costs about as much as another system call.
        const MAX_GAP_BYTES: u64 = 4096;
        let layout = self.file.layout;
        let width = layout.format.bytes();
        let located = windows.filter_map(|(bin, mut window)| {
            let trace = self.traces[bin]? as usize;
            window.first = window
                .first
                .saturating_sub_unsigned(self.delays.get(trace).map_or(0, |&late| late as usize));
            let (stored, out) = window.overlap(layout.samples);
            let start =
                layout.position(trace) + (layout.header_bytes + stored.start * width) as u64;
            (!out.is_empty()).then_some((start..start + (stored.len() * width) as u64, out))
        });
        let mut parts: Vec<_> = located.collect();
        parts.sort_unstable_by_key(|part| part.0.start);
        let block = |position: u64| position / BLOCK_BYTES as u64;
        let mut buffer = Vec::new();
        for run in parts.chunk_by_mut(|(a, _), (b, _)| {
            b.start - a.end <= MAX_GAP_BYTES && block(a.start) == block(b.start)
        }) {
            let (start, end) = (run[0].0.start, run[run.len() - 1].0.end);
            let bytes = self.file.bytes_at(start, (end - start) as usize, &mut buffer)?;
            for (range, out) in run {
                self.file.decode(&bytes[(range.start - start) as usize..], out);
                zero_non_finite(out);
            }
        }
        Ok(())
    }
}
