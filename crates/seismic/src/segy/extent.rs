//! Where a file's traces start and end, among the textual records that may come before and after them.

use std::io;

use positioned_io::ReadAt;

use super::ByteOrder;
use super::header::{FILE_HEADER_BYTES, TEXT_BYTES, binary};
use super::layout::{Layout, Probe};
use super::text;

/// The most textual records that are searched: as many as the binary header can count.
const MAX_RECORDS: u64 = i16::MAX as u64;
const RECORD: u64 = TEXT_BYTES as u64;

/// The length of the tape label that a file copied from tape may start with, or else zero.
pub fn label_bytes(start: &[u8]) -> u64 {
    let revision_and_structure = start.get(4..15).unwrap_or_default();
    let is_label = revision_and_structure.starts_with(b"SY")
        && [b"RECORD", b"FIXREC"].iter().any(|word| revision_and_structure.ends_with(*word));
    if is_label { 128 } else { 0 }
}

impl<F: ReadAt> Probe<'_, F> {
    /// The places at which the first trace may be, the most official first.
    pub(super) fn starts(&self, order: ByteOrder) -> io::Result<Vec<u64>> {
        let (header, earliest) = (self.binary(order), self.origin + FILE_HEADER_BYTES as u64);
        let count = header.i16(binary::EXTENDED_TEXTS);
        // Some writers add the records and leave their count at zero.
        let is_uncounted = count == -1 || count == 0 && self.opens_stanza(earliest)?;
        let starts = [
            if self.revision().0 == 2 { header.u64(binary::FIRST_TRACE) } else { 0 },
            match is_uncounted {
                true => self.after_texts(order, earliest)?,
                false => earliest + RECORD * count.max(0) as u64,
            },
            earliest,
        ];
        Ok(starts.into_iter().filter(|start| (earliest..=self.size).contains(start)).collect())
    }

    /// The place after an `EndText` stanza or, where that is not as it should be, of a trace header.
    fn after_texts(&self, order: ByteOrder, earliest: u64) -> io::Result<u64> {
        let header = self.binary(order);
        let expected = (header.u16(binary::SAMPLES).into(), header.u16(binary::INTERVAL));
        let records = (0..MAX_RECORDS).map(|record| earliest + record * RECORD);
        for position in records.take_while(|&position| position < self.size) {
            if expected.0 > 0 && self.stated(order, position)? == expected {
                return Ok(position);
            }
            let card = self.card(position)?;
            if card.contains("((") && card.contains("endtext") {
                return Ok(position + RECORD);
            }
        }
        Ok(earliest)
    }

    /// Where the traces of `layout` end: at a trailer of revision 2, or else with the file.
    pub(super) fn end(&self, layout: &Layout) -> io::Result<u64> {
        if layout.revision < 2 {
            return Ok(self.size);
        }
        let (header, each) = (self.binary(layout.order), layout.trace_bytes() as u64);
        let leaves_whole_records = |&end: &u64| {
            (layout.first_trace + 1..self.size).contains(&end)
                && (end - layout.first_trace).is_multiple_of(each)
                && (self.size - end).is_multiple_of(RECORD)
        };
        let before = |records: u64| self.size.saturating_sub(records * RECORD);
        let trailers = header.i32(binary::TRAILERS);
        let counted = [
            header.u64(binary::TRACES).saturating_mul(each).saturating_add(layout.first_trace),
            before(trailers.max(0) as u64),
        ];
        let first = self.stated(layout.order, layout.first_trace)?;
        for end in counted.into_iter().filter(leaves_whole_records) {
            // A wrong count must not cut traces off.
            if first == (0, 0) || self.stated(layout.order, end)? != first {
                return Ok(end);
            }
        }
        let uncounted = (1..=MAX_RECORDS).rev().filter(|_| trailers == -1).map(before);
        for end in uncounted.filter(leaves_whole_records) {
            if self.opens_stanza(end)? {
                return Ok(end);
            }
        }
        Ok(self.size)
    }

    /// Whether a trailer of revision 2 takes the rest of the file from `position`.
    pub(super) fn starts_trailer(&self, layout: &Layout, position: u64) -> io::Result<bool> {
        let rest = self.size - position;
        if layout.revision < 2 || rest == 0 || !rest.is_multiple_of(RECORD) {
            return Ok(false);
        }
        let trailers = self.binary(layout.order).i32(binary::TRAILERS);
        let interval = |position| self.stated(layout.order, position).map(|stated| stated.1);
        // A wrong count must not cut traces off.
        let is_counted = u64::try_from(trailers) == Ok(rest / RECORD)
            && interval(position)? != interval(layout.first_trace)?;
        Ok(is_counted || self.opens_stanza(position)?)
    }

    /// The text of the last stanza before the traces whose name, in lower case and without spaces,
    /// starts with `name`.
    pub(super) fn stanza(&self, layout: &Layout, name: &str) -> io::Result<Option<String>> {
        const MAX_STANZA_RECORDS: usize = 100;
        let earliest = self.origin + FILE_HEADER_BYTES as u64;
        let records = ((layout.first_trace - earliest) / RECORD).min(MAX_RECORDS);
        let cards = (0..records).map(|record| self.card(earliest + record * RECORD));
        let cards = cards.collect::<io::Result<Vec<_>>>()?;
        let is_named =
            |card: &String| card.strip_prefix("((").is_some_and(|rest| rest.starts_with(name));
        let Some(first) = cards.iter().rposition(is_named) else { return Ok(None) };
        let more = cards[first + 1..].iter().take_while(|card| !card.starts_with("(("));
        let mut bytes = vec![0; TEXT_BYTES * (1 + more.take(MAX_STANZA_RECORDS).count())];
        self.file.read_exact_at(earliest + first as u64 * RECORD, &mut bytes)?;
        Ok(text::whole(&bytes).split_once("))").map(|(_, text)| text.into()))
    }

    /// Whether the record at `position` starts with a name such as `((SEG: Layout))`.
    fn opens_stanza(&self, position: u64) -> io::Result<bool> {
        let card = self.card(position)?;
        Ok(card.starts_with("((") && card.contains("))"))
    }

    /// The first 80 characters of the record at `position`, in lower case and without spaces.
    fn card(&self, position: u64) -> io::Result<String> {
        let mut card = [0; 80];
        if position + RECORD <= self.size {
            self.file.read_exact_at(position, &mut card)?;
        }
        Ok(text::whole(&card).to_lowercase().replace(' ', ""))
    }
}
