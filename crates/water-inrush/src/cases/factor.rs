use std::collections::{BTreeMap, HashMap, HashSet};

use inrush_fault_io::{Column, Error, fold_name, is_missing};
use serde::{Deserialize, Serialize};

/// A column that a model learns from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Factor {
    /// The column's name.
    pub name: String,
    /// The categories, each as it was first spelled. A column of numbers has none.
    pub categories: Vec<String>,
}

impl Factor {
    pub(super) fn number(name: &str) -> Self {
        Self { name: name.into(), categories: Vec::new() }
    }

    pub(super) fn category(column: Column<'_>) -> Self {
        Self { name: column.name().into(), categories: distinct(column) }
    }

    /// Whether the factor is a number, and not a category.
    pub fn is_number(&self) -> bool {
        self.categories.is_empty()
    }

    /// The values in `column`, with NaN where one is missing. A category's value is its place in
    /// [`categories`](Self::categories); one that is not there gets the place after the last.
    pub fn read(&self, column: Column<'_>) -> Result<Vec<f64>, Error> {
        if self.is_number() {
            return column.numbers();
        }
        let places: HashMap<String, usize> =
            self.categories.iter().map(|text| key(text)).zip(0..).collect();
        let place = |text| places.get(&key(text)).copied().unwrap_or(self.categories.len()) as f64;
        let mut spelled = HashMap::new();
        let value = |cell| {
            *spelled
                .entry(cell)
                .or_insert_with(|| if is_missing(cell) { f64::NAN } else { place(cell) })
        };
        Ok(column.cells().map(value).collect())
    }

    /// The value that stands for `category`, if it is one that the factor has.
    pub fn value_of(&self, category: &str) -> Option<f64> {
        let wanted = key(category);
        self.categories.iter().position(|known| key(known) == wanted).map(|place| place as f64)
    }

    /// The category that `value` stands for, if it is one that the factor has.
    pub fn category_of(&self, value: f64) -> Option<&str> {
        self.categories
            .get(value as usize)
            .filter(|_| value >= 0.0 && value.fract() == 0.0)
            .map(String::as_str)
    }
}

/// The form in which two labels or categories are compared: `Yes.` is `yes`, and `1.0` is `1`.
pub(super) fn key(text: &str) -> String {
    let folded = fold_name(text.trim_end_matches(['.', '。', '．']));
    let is_zeros = |fraction: &str| {
        (1..=2).contains(&fraction.len()) && fraction.bytes().all(|digit| digit == b'0')
    };
    match folded.split_once(['.', ',']) {
        Some((whole, fraction)) if whole.parse::<i64>().is_ok() && is_zeros(fraction) => {
            whole.into()
        }
        _ => folded,
    }
}

/// The first spelling of each different text, sorted.
pub(super) fn distinct(column: Column<'_>) -> Vec<String> {
    let (mut seen, mut spellings) = (HashSet::new(), BTreeMap::new());
    for text in column.cells().filter(|&cell| seen.insert(cell) && !is_missing(cell)) {
        spellings.entry(key(text)).or_insert(text);
    }
    spellings.into_values().map(String::from).collect()
}
