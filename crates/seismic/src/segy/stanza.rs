//! The `SEG:Layout` stanza, in which a revision 2.1 file says where its trace headers keep things.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::header::trace;
use super::{SampleFormat, SegyReader};

/// The fields that are read only at their standard bytes.
const FIXED: [(&str, usize); 8] = [
    ("cdp", trace::CDP),
    ("trctype", trace::KIND),
    ("offset", trace::OFFSET),
    ("co_scal", trace::COORDINATE_SCALAR),
    ("delay", trace::DELAY),
    ("nsamps", trace::SAMPLES),
    ("dt", trace::INTERVAL),
    ("tm_scal", trace::TIME_SCALAR),
];

/// A field of the standard 240-byte header.
struct Entry {
    name: String,
    byte: usize,
    kind: String,
}

impl Entry {
    fn of(element: &BytesStart<'_>) -> Option<Self> {
        let value = |name| Some(element.try_get_attribute(name).ok()??.value.trim().to_lowercase());
        Some(Self {
            name: value("name")?,
            byte: value("byte")?.parse().ok()?,
            kind: value("type")?,
        })
    }

    /// How it is stored, if that is in four bytes of the header.
    fn format(&self) -> Option<SampleFormat> {
        let format = match &*self.kind {
            "int4" | "uint4" | "coor4" => SampleFormat::Int32,
            "ieee32" => SampleFormat::Ieee32,
            "ibmfp" => SampleFormat::Ibm32,
            _ => return None,
        };
        (1..=trace::LAST_WORD).contains(&self.byte).then_some(format)
    }
}

/// The entries outside any `extension`, or `None` if the stanza is damaged.
fn entries(xml: &str) -> Option<Vec<Entry>> {
    let (mut reader, mut entries, mut in_extension) = (Reader::from_str(xml), Vec::new(), false);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) if element.name().0 == "extension" => in_extension = true,
            Event::End(element) if element.name().0 == "extension" => in_extension = false,
            Event::End(element) if element.name().0 == "segy-layout" => return Some(entries),
            Event::Start(element) | Event::Empty(element)
                if element.name().0 == "entry" && !in_extension =>
            {
                entries.push(Entry::of(&element)?);
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Fills in the `options` that are unset and that `xml` moves from their standard place, and returns notes.
pub fn apply(xml: &str, options: &mut SegyReader) -> Vec<String> {
    let Some(entries) = entries(xml) else {
        return vec![
            "its header layout is damaged and is ignored; check the line numbers and coordinates"
                .into(),
        ];
    };
    // Of two entries for one field the later holds.
    let find = |names: &[&str]| entries.iter().rfind(|entry| names.contains(&&*entry.name));
    let (mut notes, mut unread) = (Vec::new(), Vec::new());
    if let (Some(inline), Some(crossline), None) =
        (find(&["iline", "inline"]), find(&["xline"]), options.line_bytes)
    {
        let bytes = [inline.byte, crossline.byte];
        if [inline.format(), crossline.format()] != [Some(SampleFormat::Int32); 2] {
            unread.extend([inline, crossline]);
        } else if bytes != trace::LINES {
            options.line_bytes = Some(bytes);
            notes.push(format!(
                "its header layout puts the line numbers at bytes {} and {}",
                bytes[0], bytes[1]
            ));
        }
    }
    if let (Some(x), Some(y), None) = (find(&["cdp_x"]), find(&["cdp_y"]), options.coordinate_bytes)
    {
        match x.format().filter(|&format| y.format() == Some(format)) {
            None => unread.extend([x, y]),
            Some(SampleFormat::Int32) if [x.byte, y.byte] == trace::CDP_XY => {}
            Some(format) => {
                options.coordinate_bytes = Some([x.byte, y.byte]);
                options.coordinate_format.get_or_insert(format);
                notes.push(format!(
                    "its header layout puts the coordinates at bytes {} and {}",
                    x.byte, y.byte
                ));
            }
        }
    }
    unread.extend(
        FIXED.iter().filter_map(|&(name, byte)| find(&[name]).filter(|entry| entry.byte != byte)),
    );
    let ignored = |Entry { name, byte, kind }: &Entry| {
        format!(
            "its header layout has `{name}` as {kind:.20} at byte {byte}, which is not followed; check what `inspect` shows"
        )
    };
    notes.extend(unread.into_iter().map(ignored));
    notes
}
