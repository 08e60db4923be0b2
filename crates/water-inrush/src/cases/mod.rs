//! Past cases: their factors, classes, names and groups.

mod factor;
mod giveaway;
mod groups;
mod identity;
mod labels;
mod reader;

use std::collections::HashSet;

use inrush_fault_core::{Folds, Split, check};
use inrush_fault_io::Table;
use ndarray::{Array2, ArrayView1, ArrayView2, AsArray, Axis, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use factor::Factor;
pub use giveaway::Giveaway;
pub(crate) use groups::twins;
pub(crate) use labels::yes_or_no;
pub use reader::CaseReader;

use crate::Error;
use crate::coefficient::{Coefficient, Rule};

/// The columns in which oversampling marks a row and names its parents.
pub(crate) const SYNTHETIC_COLUMNS: [&str; 2] = ["synthetic", "synthetic_parents"];

/// The most factors in a table.
const MAX_FACTORS: usize = 5_000;

/// Fewer cases of a class than this earn a warning.
const FEW: usize = 10;

/// What the columns and classes of some cases mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    /// The name of the label column.
    pub label: String,
    /// Each class as the labels spell it, with merged labels joined by `|`. Of two classes, the second is the hazard.
    pub classes: Vec<String>,
    /// The columns that are learned from.
    pub factors: Vec<Factor>,
    /// Where a table keeps the coefficient's P and M.
    pub rule: Rule,
}

impl Schema {
    /// Whether there are just two classes: no hazard (0) and hazard (1).
    pub fn has_hazard(&self) -> bool {
        self.classes.len() == 2
    }
}

/// Past cases with known outcomes, from a [`CaseReader`] or a matrix.
#[derive(Clone, Debug)]
pub struct Cases {
    schema: Schema,
    values: Array2<f64>,
    classes: Vec<usize>,
    ids: Vec<String>,
    /// Each case's row in its table.
    rows: Vec<usize>,
    /// A number that exact duplicates share.
    twins: Vec<usize>,
    groups: Vec<usize>,
    coefficients: Option<Vec<Coefficient>>,
    why_no_coefficients: Option<String>,
    notes: Vec<String>,
}

impl Cases {
    /// Cases whose factors are the numbers `x1`, `x2`, …, with NaN for a missing value. Of two classes, 1 is the hazard.
    pub fn from_matrix<'a>(
        x: impl AsArray<'a, f64, Ix2>,
        classes: impl AsArray<'a, usize>,
    ) -> Result<Self, Error> {
        let (x, classes) = (x.into(), classes.into().to_vec());
        check::shape(x, 2)?;
        check::finite_or_missing(x)?;
        check::length("labels", classes.len(), x.nrows())?;
        let schema = Schema {
            label: "label".into(),
            classes: (0..check::class_counts(&classes)?.len())
                .map(|class| class.to_string())
                .collect(),
            factors: (1..=x.ncols()).map(|column| Factor::number(&format!("x{column}"))).collect(),
            rule: Rule::default(),
        };
        let (rows, twins) = (Vec::from_iter(0..x.nrows()), twins(x));
        let ids = rows.iter().map(|row| format!("row {row}")).collect();
        let (values, groups) = (x.as_standard_layout().into_owned(), twins.clone());
        Self {
            schema,
            values,
            classes,
            ids,
            rows,
            twins,
            groups,
            coefficients: None,
            why_no_coefficients: Rule::default().lacking(&[]),
            notes: Vec::new(),
        }
        .checked()
    }

    /// Refuses cases that nothing can be learned from, and notes what a user should know of the rest.
    fn checked(mut self) -> Result<Self, Error> {
        check::class_counts(&self.classes)?;
        if self.schema.factors.is_empty() {
            return Err(Error::NoFactors);
        }
        check::count("the number of factors", self.schema.factors.len(), 1, MAX_FACTORS)?;
        let counts = self.class_counts();
        for (name, count) in self.schema.classes.iter().zip(counts).filter(|pair| pair.1 < FEW) {
            self.notes.push(format!(
                "`{name}` has only {count} of the cases, so every figure for it is very uncertain"
            ));
        }
        for (factor, values) in self.schema.factors.iter().zip(self.values.columns()) {
            let is_lone = |&(place, _): &(usize, &String)| {
                values.iter().filter(|&&value| value == place as f64).count() == 1
            };
            let lone: Vec<&str> = factor
                .categories
                .iter()
                .enumerate()
                .filter(is_lone)
                .map(|(_, name)| &**name)
                .collect();
            if !lone.is_empty() {
                self.notes.push(format!(
                    "`{}` has categories with a single case; check their spelling: {}",
                    factor.name,
                    lone.join(", ")
                ));
            }
        }
        let copies = self.twins.iter().enumerate().filter(|&(case, &twin)| case != twin).count();
        if copies > 0 {
            self.notes.push(format!("{copies} of the cases repeat the factors of an earlier one; no split parts them from it"));
        }
        Ok(self)
    }

    /// What the columns and classes mean.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The number of cases.
    pub fn count(&self) -> usize {
        self.classes.len()
    }

    /// A row for each case and a column for each factor, as [`Factor::read`] gives them.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        self.values.view()
    }

    /// The class of each case.
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The number of cases in each class.
    pub fn class_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.schema.classes.len()];
        self.classes.iter().for_each(|&class| counts[class] += 1);
        counts
    }

    /// The name of each case: its id, or else its row.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// The coefficient T = P/M of each case, if the table had P and M.
    pub fn coefficients(&self) -> Option<&[Coefficient]> {
        self.coefficients.as_deref()
    }

    /// Why there are no [`coefficients`](Self::coefficients), if there are none, and what to do about it.
    pub fn why_no_coefficients(&self) -> Option<String> {
        self.why_no_coefficients.clone()
    }

    /// What the user should know about how the table was read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The number of groups that a split keeps whole, and so the most folds there can be.
    pub fn group_count(&self) -> usize {
        self.groups.iter().collect::<HashSet<_>>().len()
    }

    /// Stratified splits that part no group and no exact duplicates.
    pub fn splits(&self, folds: &Folds) -> Result<Vec<Split>, Error> {
        let splits = folds.split_grouped(&self.classes, &self.groups)?;
        for split in &splits {
            let left = self.classes[split.train[0]];
            if split.train.iter().all(|&case| self.classes[case] == left) {
                let lost = self.classes.iter().find(|&&class| class != left).unwrap_or(&left);
                return Err(Error::CannotSplit(self.schema.classes[*lost].clone()));
            }
        }
        Ok(splits)
    }

    pub(crate) fn twins(&self) -> &[usize] {
        &self.twins
    }

    pub(crate) fn groups(&self) -> &[usize] {
        &self.groups
    }

    pub(crate) fn table_rows(&self) -> &[usize] {
        &self.rows
    }

    /// The cases of `class`, leaving out all but the first of exact duplicates.
    pub(crate) fn distinct_in(&self, class: usize) -> Vec<usize> {
        let mut seen = HashSet::new();
        (0..self.count())
            .filter(|&case| self.classes[case] == class && seen.insert(self.twins[case]))
            .collect()
    }

    pub(crate) fn select(&self, cases: &[usize]) -> Self {
        fn pick<T: Clone>(all: &[T], cases: &[usize]) -> Vec<T> {
            cases.iter().map(|&case| all[case].clone()).collect()
        }
        Self {
            schema: self.schema.clone(),
            values: self.values.select(Axis(0), cases),
            classes: pick(&self.classes, cases),
            ids: pick(&self.ids, cases),
            rows: pick(&self.rows, cases),
            twins: pick(&self.twins, cases),
            groups: pick(&self.groups, cases),
            coefficients: self.coefficients().map(|all| pick(all, cases)),
            why_no_coefficients: self.why_no_coefficients(),
            notes: Vec::new(),
        }
    }
}

/// The values of `factors`, found in `table` by name.
pub(crate) fn read_values(factors: &[Factor], table: &Table) -> Result<Array2<f64>, Error> {
    let read = |factor: &Factor| factor.read(table.column(&factor.name)?);
    // Gathered in order, so that the error reported is the first column's at any thread count.
    let columns: Vec<_> = factors.par_iter().map(read).collect();
    let mut values = Array2::zeros((table.row_count(), factors.len()));
    for (mut column, read) in values.columns_mut().into_iter().zip(columns) {
        column.assign(&ArrayView1::from(&read?));
    }
    Ok(values)
}
