use std::path::PathBuf;

use anyhow::Result;
use inrush_fault::io::{Cell, Outputs, Table, fold_name, model, table_bytes};
use inrush_fault::water_inrush::coefficient::Verdict;
use inrush_fault::water_inrush::{Assessment, Effect, InrushModel, Schema, SimilarCase};

use super::options::RuleOptions;
use crate::console;
use crate::options::TableOptions;

/// Score planned faces, or other rows, with a trained model
///
/// Writes the table's columns, then `score` and `prediction`, the coefficient T = P/M, the alarm from either, the factors that pushed the score up and down, similar past cases, and whether the row lies outside what the model has seen.
#[derive(clap::Args)]
#[command(after_help = InrushModel::SCORE_MEANING)]
pub struct Predict {
    /// Model that `train` wrote
    model: PathBuf,
    /// Rows to score. Columns are matched by name
    #[arg(value_name = "TABLE")]
    path: PathBuf,
    /// Table to write (.csv, .tsv or .xlsx)
    #[arg(long, value_name = "CSV")]
    out: PathBuf,
    #[command(flatten)]
    rule: RuleOptions,
    #[command(flatten)]
    table: TableOptions,
}

/// The cell of each row.
type Cells<'a> = Box<dyn Fn(usize) -> Cell<'a> + Sync + 'a>;
type NamedColumn<'a> = (String, Cells<'a>);

impl Predict {
    pub fn run(self) -> Result<()> {
        let mut outputs = Outputs::protecting([&self.model, &self.path]);
        outputs.check(&self.out)?;
        let model: InrushModel = model::load(&self.model)?;
        let (table, rule) = (self.table.read(&self.path)?, self.rule.over(&model.schema().rule));
        let rows =
            console::with_progress(|progress| model.assess_with_progress(&table, &rule, progress))?;

        let (names, columns): (Vec<_>, Vec<_>) =
            beside(&table, results(model.schema(), &rows)).into_iter().unzip();
        let cells = (0..rows.len()).map(|row| columns.iter().map(move |column| column(row)));
        outputs.stage(&self.out, table_bytes(&self.out, names, cells)?)?;
        console::notes(rule.not_computed(&table));
        console::say(summary(model.schema(), &rows))?;
        console::commit(outputs)
    }
}

/// The columns of `table` and then the `results`. An input column gives way to a result of its name.
fn beside<'a>(table: &'a Table, results: Vec<NamedColumn<'a>>) -> Vec<NamedColumn<'a>> {
    let mut columns: Vec<NamedColumn<'a>> = Vec::new();
    for column in table.columns() {
        let mut name = column.name().to_string();
        if results.iter().any(|(result, _)| fold_name(result) == fold_name(&name)) {
            while table.find(&name).is_some() {
                name = format!("input_{name}");
            }
            console::notes([format!(
                "the table's column `{}` is written as `{name}`",
                column.name()
            )]);
        }
        columns.push((name, Box::new(column.carried())));
    }
    columns.extend(results);
    columns
}

fn results<'a>(schema: &'a Schema, rows: &'a [Assessment]) -> Vec<NamedColumn<'a>> {
    let mut columns = Vec::new();
    let mut add = |name: &str, cell: Box<dyn Fn(&'a Assessment) -> Cell<'a> + Sync + 'a>| {
        columns.push((name.to_string(), Box::new(move |row: usize| cell(&rows[row])) as Cells<'a>))
    };
    add("score", Box::new(move |row| row.score.into()));
    add("prediction", Box::new(move |row| schema.classes[row.class].as_str().into()));
    for (class, name) in schema.classes.iter().enumerate().filter(|_| !schema.has_hazard()) {
        add(&format!("score_{name}"), Box::new(move |row| row.scores[class].into()));
    }
    let has_coefficient = rows.iter().any(|row| row.coefficient.is_some());
    if has_coefficient {
        add(
            "coefficient",
            Box::new(move |row| row.coefficient.map(|t| Cell::rounded(t.value, 6)).into()),
        );
        add("coefficient_limit", Box::new(move |row| row.coefficient.map(|t| t.limit).into()));
    }
    add("coefficient_verdict", Box::new(move |row| row.verdict().to_string().into()));
    if has_coefficient || schema.has_hazard() {
        add("alarm", Box::new(move |row| alarm(schema, row).into()));
    }
    add(
        "outside_experience",
        Box::new(move |row| if row.novelties.is_empty() { "no" } else { "yes" }.into()),
    );
    add(
        "cautions",
        Box::new(move |row| {
            let missing = row
                .missing
                .iter()
                .map(|factor| format!("{factor} is missing and taken as typical"));
            list(row.novelties.iter().map(ToString::to_string).chain(missing))
        }),
    );
    let effect = |Effect { factor, change }: &Effect| format!("{factor} ({change:+.3})");
    add("pushed_up", Box::new(move |row| list(row.pushed_up.iter().map(effect))));
    add("pushed_down", Box::new(move |row| list(row.pushed_down.iter().map(effect))));
    let similar = move |case: &SimilarCase| format!("{} ({})", case.id, schema.classes[case.class]);
    add("similar_cases", Box::new(move |row| list(row.similar.iter().map(similar))));
    columns
}

fn list(items: impl Iterator<Item = String>) -> Cell<'static> {
    items.collect::<Vec<_>>().join("; ").into()
}

fn alarm(schema: &Schema, row: &Assessment) -> &'static str {
    match (schema.has_hazard() && row.class == 1, row.verdict() == Verdict::Exceeded) {
        (true, true) => "model and coefficient",
        (true, false) => "model",
        (false, true) => "coefficient",
        // Nothing says which of several classes are hazards, so the model's may be one.
        (false, false) if !schema.has_hazard() => "see prediction",
        (false, false) => match (row.verdict() == Verdict::Unknown, row.novelties.is_empty()) {
            (false, true) => "not raised",
            (true, true) => "not raised (T not computed)",
            (false, false) => "not raised (outside experience)",
            (true, false) => "not raised (T not computed; outside experience)",
        },
    }
}

fn summary(schema: &Schema, rows: &[Assessment]) -> String {
    let count = |test: &dyn Fn(&Assessment) -> bool| rows.iter().filter(|row| test(row)).count();
    let classes = schema
        .classes
        .iter()
        .enumerate()
        .map(|(class, name)| format!("{} `{name}`", count(&|row| row.class == class)));
    let mut lines = vec![format!(
        "Rows scored: {}. The model predicts {}.",
        rows.len(),
        classes.collect::<Vec<_>>().join(", ")
    )];
    let findings = [
        ("Over the limit of T = P/M", count(&|row| row.verdict() == Verdict::Exceeded)),
        (
            "Of those, with no alarm from the model (the limit still applies)",
            count(&|row| schema.has_hazard() && alarm(schema, row) == "coefficient"),
        ),
        (
            "Lacking P or M, so not checked against the limit",
            count(&|row| row.coefficient.is_some() && row.verdict() == Verdict::Unknown),
        ),
        (
            "Outside what the model has seen (do not rely on their scores)",
            count(&|row| !row.novelties.is_empty()),
        ),
        ("With missing factors", count(&|row| !row.missing.is_empty())),
    ];
    lines.extend(
        findings
            .iter()
            .filter(|(_, rows)| *rows > 0)
            .map(|(finding, rows)| format!("{finding}: {rows}.")),
    );
    lines.push(InrushModel::SCORE_MEANING.into());
    lines.join("\n")
}
