use std::path::PathBuf;

use anyhow::Result;
use inrush_fault::io::{Outputs, model};
use inrush_fault::water_inrush::InrushModel;

use super::options::{CaseOptions, RecipeOptions};
use crate::console;

/// Learn a model from past cases
///
/// Every column but the label, the group and any ids is a factor: numbers or text categories, with gaps allowed. Run `evaluate` to see how far the model can be trusted.
#[derive(clap::Args)]
pub struct Train {
    /// Model file to write. It holds a copy of the cases
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    #[command(flatten)]
    recipe: RecipeOptions,
    #[command(flatten)]
    cases: CaseOptions,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let mut outputs = Outputs::protecting([&self.cases.path]);
        outputs.check(&self.out)?;
        let (_, cases) = self.cases.read()?;
        console::notes(cases.giveaways());
        let model = console::with_progress(|progress| {
            self.recipe.recipe().fit_with_progress(&cases, progress)
        })?;
        console::notes(model.notes());
        console::notes(cases.why_no_coefficients());
        outputs.stage(&self.out, model::to_bytes(&self.out, &model)?)?;
        console::say(summary(&model))?;
        console::commit(outputs)
    }
}

fn summary(model: &InrushModel) -> String {
    let (schema, counts) = (model.schema(), model.class_counts());
    let classes: Vec<String> = schema
        .classes
        .iter()
        .zip(&counts)
        .map(|(name, count)| format!("{count} `{name}`"))
        .collect();
    let factors: Vec<&str> = schema.factors.iter().map(|factor| &*factor.name).collect();
    let mut lines = vec![
        format!(
            "Trained the {} method on {} cases: {}.",
            model.recipe().method.name(),
            counts.iter().sum::<usize>(),
            classes.join(", ")
        ),
        format!("Factors: {}.", factors.join(", ")),
    ];
    if let Some(threshold) = model.threshold() {
        lines.push(format!(
            "The hazard is `{}`. A score of {threshold:.3} or more raises an alarm.",
            schema.classes[1]
        ));
    }
    if let Some(set) = model.calibration() {
        lines.push(format!(
            "That threshold is set for a recall of at least {}, on average. It costs false alarms in {:.0}% of held-out cases without the hazard.\nThe usual threshold has {:.0}% false alarms, and a recall of {:.2}.",
            set.min_recall,
            100.0 * set.false_alarm_rate,
            100.0 * set.usual_false_alarm_rate,
            set.usual_recall,
        ));
    }
    lines.join("\n")
}
