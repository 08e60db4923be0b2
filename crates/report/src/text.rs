use std::fmt::{self, Write};

/// Text that stays text in HTML and SVG, in an element or in a quoted attribute.
pub(crate) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            // XML has no way to spell these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            _ => f.write_char(character),
        })
    }
}

/// Each of `texts`, escaped, as an element `tag`.
pub(crate) fn elements(tag: &str, texts: impl IntoIterator<Item = impl fmt::Display>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", Escaped(&text.to_string()))).collect()
}

/// As [`elements`], for sentences: what they quote in backticks, such as a column's name, is set as code.
pub(crate) fn prose(tag: &str, texts: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let element = |text| {
        let (escaped, mut html) = (Escaped(&format!("{text}")).to_string(), String::new());
        let mut rest = &*escaped;
        while let Some((before, (quoted, after))) =
            rest.split_once('`').and_then(|(before, tail)| Some((before, tail.split_once('`')?)))
        {
            html.extend([before, "<code>", quoted, "</code>"]);
            rest = after;
        }
        format!("<{tag}>{html}{rest}</{tag}>")
    };
    texts.into_iter().map(element).collect()
}

/// A value to `decimals` places, or a dash if it is `None` or NaN.
pub fn number(value: impl Into<Option<f64>>, decimals: usize) -> String {
    let Some(value) = value.into().filter(|value| !value.is_nan()) else { return "–".into() };
    let text = format!("{value:.*}", decimals.min(17));
    let is_zero = text.chars().all(|character| "-0.".contains(character));
    if is_zero { text.replace('-', "") } else { text }
}

/// A share as a whole percentage, which reads 0% or 100% only when it is exactly that.
pub fn percent(share: impl Into<Option<f64>>) -> String {
    match share.into().filter(|share| !share.is_nan()) {
        None => number(None, 0),
        Some(share) if share > 0.0 && share <= 0.005 => "<1%".into(),
        Some(share) if (0.995..1.0).contains(&share) => ">99%".into(),
        Some(share) => format!("{}%", number(100.0 * share, 0)),
    }
}
