use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::GBK;
use inrush_fault_core::memory;
use memchr::{memchr, memchr_iter, memchr2};

use crate::Error;

/// The largest file that is read whole: 1 GiB. SEG-Y is streamed and has no such limit.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// The control character with which DOS ended files.
const END_OF_FILE: char = '\u{1a}';

/// A character encoding, parsed from a name such as `gbk`, `utf-16le` or `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self).ok_or_else(
            || format!("`{name}` is not an encoding; try utf-8, gbk, utf-16le or windows-1252"),
        )
    }
}

/// Reads a whole file of at most [`MAX_FILE_BYTES`].
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let failed = |cause| Error::Read { path: path.into(), cause };
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    let mut bytes = memory::room(if size > MAX_FILE_BYTES { 0 } else { size as usize });
    // A pipe has no size, so the read is bounded as well.
    if size > MAX_FILE_BYTES
        || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)? as u64
            > MAX_FILE_BYTES
    {
        return Err(Error::content(
            path,
            "the file is over the limit of 1 GiB; split it, or check that it is the right file",
        ));
    }
    Ok(bytes)
}

/// Reads a text file; see [`decode`].
pub fn read_text(path: impl AsRef<Path>, encoding: Option<Encoding>) -> Result<String, Error> {
    Ok(decode(path.as_ref(), &read_bytes(&path)?, encoding)?.into())
}

/// Turns the bytes of the file `path` into text whose lines end in `\n`.
///
/// A byte-order mark decides the encoding, and then `encoding`; otherwise it is detected.
pub fn decode<'a>(
    path: &Path,
    bytes: &'a [u8],
    encoding: Option<Encoding>,
) -> Result<Cow<'a, str>, Error> {
    let (text, used, malformed) =
        encoding.map_or_else(|| detect(bytes), |chosen| chosen.0).decode(bytes);
    let is_plain = memchr2(0, b'\r', text.as_bytes()).is_none() && !text.ends_with(END_OF_FILE);
    if !is_plain && text.contains('\0') {
        let problem = "this has zero bytes, so it is damaged, is not text, or is UTF-16 without a \
                       byte-order mark; for that, give --encoding utf-16le";
        return Err(Error::content(path, problem));
    }
    if malformed {
        let problem = format!(
            "this is not {} text; if it is text, name its encoding with --encoding",
            used.name()
        );
        return Err(Error::content(path, problem));
    }
    if is_plain {
        return Ok(text);
    }
    let mut pieces = text.trim_end_matches(END_OF_FILE).split('\r');
    let mut plain = String::with_capacity(text.len());
    plain.extend(pieces.next());
    plain.extend(pieces.flat_map(|piece| ["\n", piece.strip_prefix('\n').unwrap_or(piece)]));
    Ok(plain.into())
}

/// Whole lines of a text, few enough to stay in cache while one thread parses them.
#[derive(Clone, Copy, Debug)]
pub struct LineBlock<'a> {
    /// The lines.
    pub text: &'a str,
    /// The number of lines above them.
    pub above: usize,
    /// Their number.
    pub lines: usize,
}

impl<'a> LineBlock<'a> {
    /// Cuts `text`, whose lines end in `\n`, into blocks.
    pub fn split(mut text: &'a str) -> Vec<Self> {
        const BYTES: usize = 1 << 17;
        let (mut blocks, mut above) = (Vec::new(), 0);
        while !text.is_empty() {
            let end = text.as_bytes().get(BYTES..).and_then(|rest| memchr(b'\n', rest));
            let (block, rest) = text.split_at(end.map_or(text.len(), |end| BYTES + end + 1));
            let lines = memchr_iter(b'\n', &block.as_bytes()[..block.len() - 1]).count() + 1;
            blocks.push(Self { text: block, above, lines });
            (text, above) = (rest, above + lines);
        }
        blocks
    }
}

fn detect(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    // The detector is slow, and a sample from the first byte beyond ASCII tells it as much as the whole.
    const SAMPLE_BYTES: usize = 1 << 16;
    let rest = &bytes[encoding_rs::Encoding::ascii_valid_up_to(bytes).saturating_sub(8)..];
    let sample = &rest[..rest.len().min(SAMPLE_BYTES)];
    if is_a_little_chinese(sample) {
        return GBK;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, rest.len() <= SAMPLE_BYTES);
    // Without the hint, short GBK files are taken for other encodings.
    detector.guess(Some(b"cn"), Utf8Detection::Allow)
}

/// Whether `bytes` are a few everyday characters of GBK: too few for the detector, which takes
/// `突水` and `水压` for UTF-8 because they happen to be valid as that.
fn is_a_little_chinese(bytes: &[u8]) -> bool {
    const FEW: usize = 12;
    let is_ordinary = |c| matches!(c, '\0'..='\u{17f}' | 'Α'..='ω' | 'Ѐ'..='џ' | '\u{800}'..);
    // The sample may end inside a character.
    let is_utf8 = str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none());
    if is_utf8 && bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).all(is_ordinary) {
        return false;
    }
    let runs = || bytes.split(u8::is_ascii).map(<[u8]>::as_chunks::<2>);
    let is_everyday =
        |pair: &[u8; 2]| matches!(pair, [0xa1..=0xa3 | 0xa6 | 0xb0..=0xd7, 0xa1..=0xfe]);
    runs().all(|(pairs, odd)| odd.is_empty() && pairs.iter().all(is_everyday))
        && (1..=FEW).contains(&runs().flat_map(|run| run.0).collect::<BTreeSet<_>>().len())
}
