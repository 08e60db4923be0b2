use std::path::PathBuf;

use anyhow::Result;
use inrush_fault::core::seed;
use inrush_fault::io::Outputs;
use inrush_fault::ismote::Method;
use inrush_fault::water_inrush::{Pipeline, Space};

use super::options::CaseOptions;
use crate::console;

/// Add synthetic cases until the classes are balanced
///
/// Writes the real rows and then the synthetic ones in the original units, marked in the columns `synthetic` and `synthetic_parents`. Synthetic rows add no evidence, and testing on them flatters any model. `train` and `evaluate` leave them out, and balance the classes by themselves.
#[derive(clap::Args)]
pub struct Oversample {
    /// Table to write (.csv, .tsv or .xlsx)
    #[arg(long, value_name = "CSV")]
    out: PathBuf,
    /// What makes the rows
    #[arg(long, value_enum, default_value_t = MethodName::Paper)]
    method: MethodName,
    /// Grow each class to this share of the largest [default: 1]
    #[arg(long, value_name = "SHARE")]
    ratio: Option<f64>,
    /// Seed of every random choice
    #[arg(long, value_name = "N", default_value_t = seed::DEFAULT)]
    seed: u64,
    #[command(flatten)]
    cases: CaseOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MethodName {
    /// ISMOTE between the codes of an autoencoder, as published
    Paper,
    /// ISMOTE between the cases themselves; it drops noisy cases of the largest class
    Ismote,
    /// SMOTE
    Smote,
    /// Borderline-SMOTE
    BorderlineSmote,
    /// ADASYN
    Adasyn,
}

impl Oversample {
    pub fn run(self) -> Result<()> {
        let mut outputs = Outputs::protecting([&self.cases.path]);
        outputs.check(&self.out)?;
        let (source, cases) = self.cases.read()?;
        let expanded =
            console::with_progress(|progress| self.pipeline().oversample(&cases, progress))?;
        console::notes(&expanded.notes);

        outputs.stage(&self.out, expanded.table(&source, &cases)?.to_bytes(&self.out)?)?;
        for (class, (name, real)) in
            cases.schema().classes.iter().zip(cases.class_counts()).enumerate()
        {
            let removed =
                expanded.removed.iter().filter(|&&case| cases.classes()[case] == class).count();
            let added = expanded.classes.iter().filter(|&&other| other == class).count();
            console::say(format_args!(
                "`{name}`: {} real and {added} synthetic rows.",
                real - removed
            ))?;
        }
        console::commit(outputs)
    }

    fn pipeline(&self) -> Pipeline {
        let (method, space) = match self.method {
            MethodName::Paper => (Method::IsmoteKeepingAll, Space::Code),
            MethodName::Ismote => (Method::Ismote, Space::Factors),
            MethodName::Smote => (Method::Smote, Space::Factors),
            MethodName::BorderlineSmote => (Method::BorderlineSmote, Space::Factors),
            MethodName::Adasyn => (Method::Adasyn, Space::Factors),
        };
        let oversampler = inrush_fault::ismote::Ismote::builder().method(method);
        let oversampler =
            self.ratio.into_iter().fold(oversampler, |oversampler, ratio| oversampler.ratio(ratio));
        Pipeline::default().oversampler(Some(oversampler)).space(space).seed(self.seed)
    }
}
