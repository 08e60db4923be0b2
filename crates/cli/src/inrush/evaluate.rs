use std::path::PathBuf;

use anyhow::Result;
use inrush_fault::io::Outputs;
use inrush_fault::report;
use inrush_fault::water_inrush::coefficient::Verdict;
use inrush_fault::water_inrush::{Baseline, Evaluation, InrushModel};
use unicode_width::UnicodeWidthStr;

use super::options::{CaseOptions, FoldOptions, RecipeOptions};
use crate::console;

/// The most factors, and the most missed cases, in the text. The JSON has them all.
const LISTED: usize = 15;

/// Measure a method by repeated cross-validation
///
/// Everything that learns, the threshold included, is fitted inside each training fold. Gives metrics with 95% intervals, the confusion matrix, the factors' importance and the missed cases; the JSON and the report add ROC and precision-recall curves.
#[derive(clap::Args)]
pub struct Evaluate {
    /// Also write a self-contained HTML report
    #[arg(long, value_name = "HTML", visible_alias = "out")]
    report: Option<PathBuf>,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    recipe: RecipeOptions,
    #[command(flatten)]
    folds: FoldOptions,
    #[command(flatten)]
    cases: CaseOptions,
}

impl Evaluate {
    pub fn run(self) -> Result<()> {
        let mut outputs = Outputs::protecting([&self.cases.path]);
        self.report.iter().try_for_each(|path| outputs.check(path))?;
        let (_, cases) = self.cases.read()?;
        let (recipe, folds) = (self.recipe.recipe(), self.folds.folds(&cases, self.recipe.seed));
        let evaluation = console::with_progress(|progress| {
            recipe.cross_validate_with_progress(&cases, &folds, progress)
        })?;
        console::notes(evaluation.notes.iter().filter(|note| !cases.notes().contains(note)));
        if let Some(path) = &self.report {
            let source = self.cases.path.file_name().unwrap_or_default().to_string_lossy();
            outputs.stage(path, report::evaluation(&evaluation, &source))?;
        }
        if self.json {
            console::notes(evaluation.warnings());
            crate::saving::commit(outputs)?;
            return console::json(&evaluation);
        }
        let sections = [heading, metrics, confusion, importance, missed]
            .map(|section| section(&evaluation).join("\n"));
        console::say(format_args!("{}\n\n{}", sections.join("\n\n"), InrushModel::SCORE_MEANING))?;
        console::commit(outputs)
    }
}

fn heading(evaluation: &Evaluation) -> Vec<String> {
    let warnings = evaluation.warnings().into_iter().map(|warning| format!("WARNING: {warning}."));
    [evaluation.description()].into_iter().chain(warnings).collect()
}

fn metrics(evaluation: &Evaluation) -> Vec<String> {
    let baseline = evaluation.coefficient.as_ref();
    let line = |name: &str, model: &str, rival: &str| {
        format!("{name:<19}{model:<25}{rival}").trim_end().to_string()
    };
    let mut lines =
        vec![line("", "Model (95% interval)", baseline.map_or("", |_| "Coefficient T = P/M"))];
    for (metric, estimate) in &evaluation.metrics {
        let rival = baseline.map(|baseline| baseline.metrics[metric].to_string());
        lines.push(line(metric.title(), &estimate.to_string(), &rival.unwrap_or_default()));
    }
    lines.extend(baseline.map(Baseline::comparison));
    lines
}

fn confusion(evaluation: &Evaluation) -> Vec<String> {
    let width = evaluation.classes.iter().map(|class| class.name.width()).fold(8, usize::max) + 2;
    // A Chinese character takes two places on a terminal.
    let padded = |name: &str| " ".repeat(width - name.width()) + name;
    let names: String = evaluation.classes.iter().map(|class| padded(&class.name)).collect();
    let mut lines = vec![
        "Cases of each class (rows) by prediction (columns), averaged over the passes:".into(),
        format!("{:width$}{names}", ""),
    ];
    for class in &evaluation.classes {
        let counts: String =
            class.predicted_as.iter().map(|count| format!("{count:>width$.1}")).collect();
        lines.push(padded(&class.name) + &counts);
    }
    lines
}

fn importance(evaluation: &Evaluation) -> Vec<String> {
    let factors = evaluation
        .importance
        .iter()
        .map(|factor| format!("  {:6.3}  {}", factor.score_drop, factor.factor));
    listing("Importance (the fall in the true class's score when a factor is scrambled)", factors)
}

fn missed(evaluation: &Evaluation) -> Vec<String> {
    let cases = evaluation.missed.iter().map(|miss| {
        let coefficient = if miss.coefficient == Verdict::Unknown {
            String::new()
        } else {
            format!("; T = P/M {}", miss.coefficient)
        };
        format!(
            "  {} (`{}`): missed in {} of {} passes, mean score {:.2}{coefficient}",
            miss.id, miss.class, miss.passes, evaluation.folds.repeats, miss.score
        )
    });
    listing("Missed cases", cases)
}

fn listing(title: &str, items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let title = format!("{title}:{}", if items.len() == 0 { " none" } else { "" });
    let rest =
        (items.len() > LISTED).then(|| format!("  and {} more (see --json)", items.len() - LISTED));
    [title].into_iter().chain(items.take(LISTED)).chain(rest).collect()
}
