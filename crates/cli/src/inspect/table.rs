use std::cmp::Reverse;

use foldhash::HashMap;
use inrush_fault::core::stats;
use inrush_fault::io::{Column, Table, is_missing};
use rayon::prelude::*;
use serde::Serialize;

use super::{Description, Lines, first_of, number};

#[derive(Serialize)]
pub struct TableSummary {
    rows: usize,
    columns: Vec<ColumnSummary>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ColumnSummary {
    name: String,
    missing: usize,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Content {
    Numbers {
        range: Option<(f64, f64)>,
        mean: Option<f64>,
    },
    Text {
        different: usize,
        /// The commonest values, with their counts.
        values: Vec<(String, usize)>,
    },
    /// Numbers with a stray word among them.
    Unreadable {
        problem: String,
    },
}

pub fn describe(table: &Table) -> TableSummary {
    TableSummary {
        rows: table.row_count(),
        columns: Vec::from_iter(table.columns())
            .into_par_iter()
            .with_max_len(1)
            .map(summary)
            .collect(),
        notes: table.notes().to_vec(),
    }
}

fn summary(column: Column<'_>) -> ColumnSummary {
    let blanks = || column.texts().filter(Option::is_none).count();
    let (missing, content) = match column.is_numeric().then(|| column.numbers()) {
        Some(Ok(numbers)) => (
            numbers.iter().filter(|number| number.is_nan()).count(),
            Content::Numbers {
                range: stats::range(numbers.iter().copied()),
                mean: stats::mean(numbers),
            },
        ),
        Some(Err(problem)) => (blanks(), Content::Unreadable { problem: problem.to_string() }),
        None => tally(column),
    };
    ColumnSummary { name: column.name().into(), missing, content }
}

/// The number of missing cells, and the other texts.
fn tally(column: Column<'_>) -> (usize, Content) {
    /// As many as a factor may have categories.
    const LISTED: usize = 200;
    let mut counts = HashMap::<&str, usize>::default();
    column.cells().for_each(|cell| *counts.entry(cell).or_default() += 1);
    let missing = counts.extract_if(|cell, _| is_missing(cell)).map(|(_, count)| count).sum();
    let mut ranked = Vec::from_iter(counts.into_iter().map(|(text, count)| (Reverse(count), text)));
    let different = ranked.len();
    if different > LISTED {
        ranked.select_nth_unstable(LISTED);
        ranked.truncate(LISTED);
    }
    ranked.sort_unstable();
    let values = ranked.into_iter().map(|(count, text)| (text.into(), count.0)).collect();
    (missing, Content::Text { different, values })
}

impl Description for TableSummary {
    fn lines(&self) -> Lines {
        let columns = self.columns.iter().map(|ColumnSummary { name, missing, content }| {
            let content = match content {
                Content::Numbers { range: Some((low, high)), mean: Some(mean) } => {
                    format!(
                        "numbers from {} to {}, mean {}",
                        number(*low),
                        number(*high),
                        number(*mean)
                    )
                }
                Content::Text { different: different @ 1.., values } => first_of(
                    values.iter().map(|(text, count)| format!("{text:.40} ({count})")),
                    *different,
                ),
                Content::Unreadable { problem } => format!("PROBLEM: {problem}"),
                _ => "empty".into(),
            };
            format!(
                "{name}: {content}{}",
                if *missing > 0 { format!("; {missing} missing") } else { String::new() }
            )
        });
        let mut lines = Lines::default();
        lines
            .add("Table", format_args!("{} rows, {} columns", self.rows, self.columns.len()))
            .each("Column", columns)
            .each("Note", &self.notes);
        lines
    }
}
