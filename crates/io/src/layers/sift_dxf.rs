//! Cuts a DXF down to the entities that become shapes.
//!
//! The parser drops kinds that it does not know, such as hatches, without a word, and takes a blank
//! line for the end of the drawing. It would also refuse a drawing for a fault in a part that we never use.

use std::collections::HashMap;

/// The entities that become shapes, and the parts of those.
const READ: [&str; 11] = [
    "POINT",
    "LINE",
    "LWPOLYLINE",
    "POLYLINE",
    "VERTEX",
    "SEQEND",
    "CIRCLE",
    "ARC",
    "ELLIPSE",
    "SPLINE",
    "INSERT",
];
const FRAMES: [&str; 5] = ["SECTION", "ENDSEC", "BLOCK", "ENDBLK", "EOF"];

#[derive(Default)]
pub(super) struct Sifted<'a> {
    /// A drawing of what is read, with no padding.
    pub pairs: String,
    /// The kinds of entity that are not, by block (`""` for the drawing itself).
    pub unread: HashMap<&'a str, Vec<&'a str>>,
    /// The header's project name.
    pub project: &'a str,
}

/// `None` if the text is not pairs of a code and a value up to its `EOF`.
pub(super) fn sift(text: &str) -> Option<Sifted<'_>> {
    let mut sifted = Sifted::default();
    let (mut section, mut block, mut kind, mut variable) = ("", "", "", "");
    let mut lines = text.trim_end_matches(['\u{1a}', '\n', ' ']).lines().map(str::trim_ascii);
    while let Some(code) = lines.next() {
        let (number, value) = (code.parse::<i32>().ok()?, lines.next()?);
        match (number, kind) {
            (0, _) => kind = value,
            (2, "SECTION") if section.is_empty() => (section, block) = (value, ""),
            (2, "BLOCK") => block = value,
            (9, _) => variable = value,
            (1, "SECTION") if variable == "$PROJECTNAME" => sifted.project = value,
            _ => {}
        }
        let is_drawn = ["ENTITIES", "BLOCKS"].contains(&section);
        let is_kept = FRAMES.contains(&kind) || READ.contains(&kind);
        if is_drawn && is_kept {
            let opening = if (number, kind) == (2, "SECTION") { "0\nSECTION\n" } else { "" };
            sifted.pairs.extend([opening, code, "\n", value, "\n"]);
        } else if is_drawn && number == 0 {
            sifted.unread.entry(block).or_default().push(kind);
        }
        if kind == "ENDSEC" {
            section = "";
        }
    }
    sifted.pairs += "0\nEOF\n";
    (kind == "EOF" && section.is_empty()).then_some(sifted)
}
