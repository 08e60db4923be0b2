//! Options that the `inrush` commands share.

use std::path::PathBuf;

use anyhow::Result;
use inrush_fault::core::{Folds, seed};
use inrush_fault::io::Table;
use inrush_fault::water_inrush::coefficient::{Limits, Rule};
use inrush_fault::water_inrush::{CaseReader, Cases, InrushModel, Recipe};

use crate::console;
use crate::options::TableOptions;

/// The folds of a cross-validation, where the cases have that many groups.
const FOLDS: usize = 5;

// Flatten this last: its headings also cover whatever follows it.
#[derive(clap::Args)]
pub struct CaseOptions {
    /// Table of past cases, one in each row (CSV, TSV or Excel)
    #[arg(value_name = "CASES")]
    pub path: PathBuf,
    /// Column of outcomes
    #[arg(long, value_name = "COLUMN")]
    label: String,
    /// Labels that mean the hazard, separated by commas. Not needed for 1, yes, true, 是 or 突水. Without it, three or more labels are a class each
    #[arg(long, value_name = "VALUES", allow_negative_numbers = true)]
    positive: Vec<String>,
    /// Column that names each case; it is never learned from [default: found by its name or content]
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Column, such as the mine or the working face, whose cases are never on both sides of a split
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Columns not to learn from, such as those known only after the outcome
    #[arg(long, value_name = "COLUMNS")]
    ignore: Vec<String>,
    /// Columns to learn from although they look like ids
    #[arg(long, value_name = "COLUMNS")]
    keep: Vec<String>,
    /// Columns whose numbers are codes of categories
    #[arg(long, value_name = "COLUMNS")]
    categories: Vec<String>,
    /// Rows with equal factors are separate events, so a split may part them
    #[arg(long)]
    independent_duplicates: bool,
    #[command(flatten)]
    rule: RuleOptions,
    #[command(flatten)]
    table: TableOptions,
}

impl CaseOptions {
    /// Reads the cases and shows what the readers left out.
    pub fn read(&self) -> Result<(Table, Cases)> {
        let table = self.table.read(&self.path)?;
        let labels = table.column(&self.label)?;
        let columns = |lists| split(lists, |name| table.find(name).is_some());
        let reader = CaseReader {
            label: self.label.clone(),
            positive: split(&self.positive, |label| labels.cells().any(|cell| cell == label)),
            id: self.id.clone(),
            group: self.group.clone(),
            ignore: columns(&self.ignore),
            keep: columns(&self.keep),
            categories: columns(&self.categories),
            independent_duplicates: self.independent_duplicates,
            rule: self.rule.over(&Rule::default()),
        };
        let cases = reader.read(&table)?;
        console::notes(cases.notes());
        Ok((table, cases))
    }
}

/// Splits lists at their commas, except a name that `exists` with its comma.
fn split(lists: &[String], exists: impl Fn(&str) -> bool) -> Vec<String> {
    let items = lists.iter().flat_map(|list| {
        if exists(list) { vec![&**list] } else { list.split([',', '，', '、']).collect() }
    });
    items.map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect()
}

#[derive(clap::Args)]
#[command(next_help_heading = "The coefficient T = P/M")]
pub struct RuleOptions {
    /// Column of the water pressure P in MPa [default: water_pressure_mpa]
    #[arg(long, value_name = "COLUMN")]
    pressure: Option<String>,
    /// Column of the thickness M of the aquiclude (not the aquifer) in m [default: aquiclude_thickness_m]
    #[arg(long, value_name = "COLUMN")]
    thickness: Option<String>,
    /// Yes-or-no column that declares the floor intact [default: floor_intact]
    #[arg(long, value_name = "COLUMN")]
    intact: Option<String>,
    #[arg(long, value_name = "MPA_PER_M", help = format!("Highest T allowed [default: {}]", Limits::default().ordinary_mpa_per_m))]
    limit: Option<f64>,
    #[arg(long, value_name = "MPA_PER_M", help = format!("Highest T allowed on an intact floor [default: {}]", Limits::default().intact_mpa_per_m))]
    intact_limit: Option<f64>,
}

impl RuleOptions {
    /// The rule `base`, with whatever was given in place of its own.
    pub fn over(&self, base: &Rule) -> Rule {
        let given = |option: &Option<String>, base: &Option<String>| {
            option.as_ref().or(base.as_ref()).cloned()
        };
        Rule {
            pressure: given(&self.pressure, &base.pressure),
            thickness: given(&self.thickness, &base.thickness),
            intact: given(&self.intact, &base.intact),
            limits: Limits {
                ordinary_mpa_per_m: self.limit.unwrap_or(base.limits.ordinary_mpa_per_m),
                intact_mpa_per_m: self.intact_limit.unwrap_or(base.limits.intact_mpa_per_m),
            },
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MethodName {
    /// Randomised trees, kernel machines, a linear model and the paper's networks, weighted by how well each does on held-out cases
    #[value(alias = "default")]
    Ensemble,
    /// The published NaN-ISMOTE-MISAE pipeline
    Paper,
}

#[derive(clap::Args)]
pub struct RecipeOptions {
    /// What learns from the cases
    #[arg(long, value_enum, default_value_t = MethodName::Ensemble)]
    method: MethodName,
    /// Set the alarm threshold to catch this share of hazard cases, such as 0.95 (which needs 19 of them)
    #[arg(long, value_name = "SHARE")]
    min_recall: Option<f64>,
    /// Seed of every random choice
    #[arg(long, value_name = "N", default_value_t = seed::DEFAULT)]
    pub seed: u64,
}

impl RecipeOptions {
    pub fn recipe(&self) -> Recipe {
        let recipe = match self.method {
            MethodName::Ensemble => InrushModel::builder(),
            MethodName::Paper => InrushModel::paper(),
        };
        recipe.min_recall(self.min_recall).seed(self.seed)
    }
}

#[derive(clap::Args)]
pub struct FoldOptions {
    #[arg(long, value_name = "N", help = format!("Folds in each pass [default: {FOLDS}, or the number of groups if that is less]"))]
    folds: Option<usize>,
    /// Passes, each with new folds [default: 10, and fewer above 2,000 cases]
    #[arg(long, value_name = "N")]
    repeats: Option<usize>,
}

impl FoldOptions {
    pub fn folds(&self, cases: &Cases, seed: u64) -> Folds {
        let count = self.folds.unwrap_or(cases.group_count().clamp(2, FOLDS));
        Folds::stratified(count)
            .repeats(self.repeats.unwrap_or((20_000 / cases.count()).clamp(1, 10)))
            .seed(seed)
    }
}
