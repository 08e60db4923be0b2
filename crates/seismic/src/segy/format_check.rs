//! Holds a file's format code and byte order against its samples.

use super::SampleFormat::{self, Int8, Int16, Uint8, Uint16};
use super::header::binary;
use super::{ByteOrder, SegyFile, evidence};
use crate::Error;

/// The samples of a trace that are looked at.
const SAMPLES: usize = 4096;

impl SegyFile {
    pub(super) fn check_format(&mut self) -> Result<(), Error> {
        let code = self.binary().i16(binary::FORMAT);
        let declared = SampleFormat::from_code(code);
        let shown = match self.layout.format {
            Int8 => self.check_integers(Uint8)?,
            Int16 => self.check_integers(Uint16)?,
            format if format.bytes() == 4 => self.check_words(declared)?,
            _ => None,
        };
        let name = declared.map_or("fixed point with gain".into(), |format| format.to_string());
        match (shown, declared) {
            _ if self.options.sample_format.is_some() => {}
            (Some(shown), _) => {
                (self.layout.format, self.format_contradicted) = (shown, true);
                self.problems.push(format!(
                    "the format code is {code} ({name}), but the samples contradict it and look like \
                     {shown}; settle it with --sample-format {shown}"
                ));
            }
            (None, None) => {
                let problem = format!(
                    "the format code is {code} ({name}), which is obsolete and not read; export it as \
                     floats or, if the code is wrong, name the format with --sample-format"
                );
                return Err(Error::content(&self.path, problem));
            }
            (None, Some(_)) => {}
        }
        Ok(())
    }

    fn turn_samples(&mut self) {
        self.layout.sample_order = self.layout.order.opposite();
        self.notes.push(
            "its samples are in the opposite byte order to its headers, and are read so".into(),
        );
    }

    /// Settles the order of four-byte samples, and gives their format if it is plainly not `declared`.
    fn check_words(
        &mut self,
        declared: Option<SampleFormat>,
    ) -> Result<Option<SampleFormat>, Error> {
        let mut words = Vec::new();
        self.sample_traces(SAMPLES, |header, samples| {
            let stored = samples.as_chunks().0.iter();
            words.extend(stored.map(|&word| u32::from_be_bytes(header.order.to_big(word))));
        })?;
        if evidence::are_turned(&words) {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
            self.turn_samples();
        }
        Ok(evidence::contradiction(declared, words))
    }

    /// Settles the order of short signed integers, and gives `unsigned` if they are plainly that.
    fn check_integers(&mut self, unsigned: SampleFormat) -> Result<Option<SampleFormat>, Error> {
        const ENOUGH_BYTES: usize = 1 << 13;
        let (format, order, mut bytes) = (self.layout.format, self.layout.order, Vec::new());
        self.sample_traces(SAMPLES, |_, samples| {
            // Dead traces say nothing.
            if bytes.len() < ENOUGH_BYTES && samples.iter().any(|&byte| byte != 0) {
                bytes.extend(samples);
            }
        })?;
        let read = |format: SampleFormat, order: ByteOrder| {
            let mut samples = vec![0.0; bytes.len() / format.bytes()];
            format.decode(order, &bytes, &mut samples);
            samples
        };
        let as_declared = read(format, order);
        let may_turn = self.options.sample_format.is_none() && !evidence::is_widened(&as_declared);
        if may_turn && evidence::is_far_smoother(&read(format, order.opposite()), &as_declared) {
            self.turn_samples();
            return Ok(None);
        }
        Ok(evidence::is_far_smoother(&read(unsigned, order), &as_declared).then_some(unsigned))
    }
}
