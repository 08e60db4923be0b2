use std::path::Path;

use inrush_fault_io::model::{self, Saved};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Line {
    slope: f64,
}

impl Saved for Line {
    const KIND: &'static str = "line";
    const VERSION: u32 = 1;
}

const LINE: Line = Line { slope: 0.1 + 0.2 };

fn reopen(edit: impl Fn(String) -> String) -> Result<Line, String> {
    let path = Path::new("m.json");
    let saved = String::from_utf8(model::to_bytes(path, &LINE).unwrap()).unwrap();
    model::from_bytes(path, edit(saved).as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn a_model_returns_bit_for_bit_even_when_reindented() {
    assert_eq!(reopen(|text| text), Ok(LINE));
    assert_eq!(reopen(|text| format!("\u{feff}{}", text.replace(':', ":\r\n  "))), Ok(LINE));
}

#[test]
fn a_model_whose_numbers_are_only_respelled_opens() {
    assert_eq!(
        reopen(|text| text.replace("0.30000000000000004", "3.0000000000000004e-1")),
        Ok(LINE)
    );
}

#[test]
fn an_edited_cut_newer_or_foreign_model_is_refused_by_name() {
    assert!(reopen(|text| text.replace("0.3", "0.4")).unwrap_err().contains("edited"));
    assert!(reopen(|text| text[..text.len() - 5].into()).unwrap_err().contains("not a whole"));
    assert!(
        reopen(|text| text.replace("\"version\":1", "\"version\":2"))
            .unwrap_err()
            .contains("upgrade")
    );
    assert!(
        reopen(|text| text.replace("\"line\"", "\"plane\"")).unwrap_err().contains("a plane model")
    );
    assert!(reopen(|_| "[".repeat(100_000)).is_err());
}
