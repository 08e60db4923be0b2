//! Reads the traces of an open file.

use std::cell::RefCell;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use inrush_fault_core::{check, memory};
use ndarray::Array2;
use positioned_io::{RandomAccessFile, ReadAt};
use rayon::prelude::*;

use super::format::Cell;
use super::header::{Header, TEXT_BYTES};
use super::layout::Layout;
use super::uneven::Uneven;
use super::{SampleFormat, SegyReader, text};
use crate::Error;
use crate::survey::MAX_READ_SAMPLES;

/// How much is read at once: enough to hide the system call, and little enough to stay in cache.
pub(super) const BLOCK_BYTES: usize = 1 << 18;

thread_local! {
    /// Room for a block, so that each thread allocates it once.
    pub(super) static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The traces of a SEG-Y file in the order stored, with no thought of geometry.
#[derive(Clone, Debug)]
pub struct SegyFile {
    pub(super) path: PathBuf,
    pub(super) file: Arc<RandomAccessFile>,
    pub(super) head: Vec<u8>,
    pub(super) layout: Layout,
    pub(super) uneven: Option<Arc<Uneven>>,
    /// What the user chose, or else the file declares.
    pub(super) options: SegyReader,
    pub(super) interval_ms: Option<f64>,
    /// Why the samples cannot be trusted as they are, each with its remedy.
    pub(super) problems: Vec<String>,
    pub(super) notes: Vec<String>,
    pub(super) format_contradicted: bool,
}

impl SegyFile {
    /// The number of whole traces.
    pub fn traces(&self) -> usize {
        self.layout.traces
    }

    /// The samples in a trace. If traces differ in length, the shorter read as padded with zeros.
    pub fn samples(&self) -> usize {
        self.layout.samples
    }

    /// The 40 lines of the textual header.
    pub fn text(&self) -> Vec<String> {
        text::lines(&self.head[..TEXT_BYTES])
    }

    /// What is wrong with the file, such as being truncated, each with its remedy.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// The samples of `traces`, one trace to a row, read by all threads.
    pub fn read(&self, traces: Range<usize>) -> Result<Array2<f32>, Error> {
        self.read_as(traces)
    }

    /// As [`read`](Self::read) in half the memory, for a file of bytes or of signed 16-bit integers.
    pub fn read_i16(&self, traces: Range<usize>) -> Result<Array2<i16>, Error> {
        match self.layout.format {
            SampleFormat::Int8 | SampleFormat::Uint8 | SampleFormat::Int16 => self.read_as(traces),
            format => Err(Error::content(
                &self.path,
                format!("its samples are {format}, which `i16` cannot hold; use `read`"),
            )),
        }
    }

    #[allow(
        unsafe_code,
        reason = "zeroing the result first takes a third of the time, on one thread"
    )]
    fn read_as<T: Cell>(&self, traces: Range<usize>) -> Result<Array2<T>, Error> {
        let (samples, block) = (self.samples(), self.block_traces());
        check::count("traces.end", traces.end, 0, self.traces())?;
        check::count("traces.start", traces.start, 0, self.traces())?;
        check::count("traces.len()", traces.len(), 0, MAX_READ_SAMPLES / samples)?;
        if self.format_contradicted {
            self.require_usable()?;
        }
        let mut result = Array2::<T>::uninit((traces.len(), samples));
        let out = result.as_slice_mut().expect("a new array is contiguous");
        memory::ask_for_huge_pages(out);
        out.par_chunks_mut(block * samples).enumerate().try_for_each(|(index, out)| {
            BUFFER.with_borrow_mut(|buffer| {
                let start = traces.start + index * block;
                let mut stored = self.stored(start..start + out.len() / samples, buffer)?;
                for row in out.chunks_mut(samples) {
                    let (_, bytes) = stored.next().expect("a trace was read for each row");
                    self.decode(bytes, row);
                }
                Ok::<_, Error>(())
            })
        })?;
        // SAFETY: no block failed, so `decode` has written every cell of every row.
        Ok(unsafe { result.assume_init() })
    }

    pub(super) fn binary(&self) -> Header<'_> {
        Header { bytes: &self.head, order: self.layout.order }
    }

    pub(super) fn block_traces(&self) -> usize {
        (BLOCK_BYTES / self.layout.trace_bytes()).max(1)
    }

    pub(super) fn bytes_at<'a>(
        &self,
        position: u64,
        len: usize,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Error> {
        buffer.resize(buffer.len().max(len), 0);
        match &self.uneven {
            None => self.file.read_exact_at(position, &mut buffer[..len]),
            Some(uneven) => uneven.read(&*self.file, &self.layout, position, &mut buffer[..len]),
        }
        .map_err(|cause| Error::read(&self.path, cause))?;
        Ok(&buffer[..len])
    }

    /// The header and the undecoded samples of each of `traces`.
    pub(super) fn stored<'a>(
        &self,
        traces: Range<usize>,
        buffer: &'a mut Vec<u8>,
    ) -> Result<impl Iterator<Item = (Header<'a>, &'a [u8])> + use<'a>, Error> {
        let layout = self.layout;
        let bytes = self.bytes_at(
            layout.position(traces.start),
            traces.len() * layout.trace_bytes(),
            buffer,
        )?;
        Ok(bytes.chunks_exact(layout.trace_bytes()).map(move |trace| {
            let (bytes, samples) = trace.split_at(layout.header_bytes);
            (Header { bytes, order: layout.order }, samples)
        }))
    }

    pub(super) fn header<'a>(
        &self,
        trace: usize,
        buffer: &'a mut Vec<u8>,
    ) -> Result<Header<'a>, Error> {
        let bytes = self.bytes_at(self.layout.position(trace), self.layout.header_bytes, buffer)?;
        Ok(Header { bytes, order: self.layout.order })
    }

    pub(super) fn decode(&self, bytes: &[u8], out: &mut [impl Cell]) {
        self.layout.format.decode(self.layout.sample_order, bytes, out);
    }

    pub(super) fn require_usable(&self) -> Result<(), Error> {
        match self.problems.as_slice() {
            [] => Ok(()),
            problems => Err(Error::content(&self.path, problems.join("; also, "))),
        }
    }
}
