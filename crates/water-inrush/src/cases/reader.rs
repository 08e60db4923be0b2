use inrush_fault_core::setters;
use inrush_fault_io::{Column, Table};
use ndarray::Axis;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::factor::key;
use super::identity::{self, MAX_CATEGORIES};
use super::{Cases, Factor, SYNTHETIC_COLUMNS, Schema, groups, labels, read_values, yes_or_no};
use crate::Error;
use crate::coefficient::Rule;

/// How to read [`Cases`] from a table.
///
/// Every column is a factor, except the label, the group, those ignored and those that look like
/// ids. [`Cases::notes`] says what was left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseReader {
    /// The column of outcomes.
    pub label: String,
    /// The labels that mean the hazard; the rest then form one class. If empty, the usual
    /// spellings of yes and no are recognised, and three or more other labels are a class each.
    pub positive: Vec<String>,
    /// The column that names each case.
    pub id: Option<String>,
    /// The column, such as the mine, whose cases are never on both sides of a split.
    pub group: Option<String>,
    /// Columns not to learn from.
    pub ignore: Vec<String>,
    /// Columns to learn from although they look like ids.
    pub keep: Vec<String>,
    /// Columns whose numbers are codes of categories.
    pub categories: Vec<String>,
    /// Whether rows with equal factors are separate events, which a split may part.
    pub independent_duplicates: bool,
    /// Where to find the coefficient T = P/M.
    pub rule: Rule,
}

impl CaseReader {
    /// A reader for a table whose outcomes are in the column `label`.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    setters!(independent_duplicates: bool, rule: Rule);

    /// Sets the labels that mean the hazard.
    #[must_use]
    pub fn positive(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { positive: labels.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the column that names each case.
    #[must_use]
    pub fn id(self, column: impl Into<String>) -> Self {
        Self { id: Some(column.into()), ..self }
    }

    /// Sets the column whose cases stay together.
    #[must_use]
    pub fn group(self, column: impl Into<String>) -> Self {
        Self { group: Some(column.into()), ..self }
    }

    /// Reads the real cases of `table`. Rows that oversampling marked as synthetic are left out.
    pub fn read(&self, table: &Table) -> Result<Cases, Error> {
        let label = table.column(&self.label)?;
        let named =
            |name: &Option<String>| name.as_ref().map(|name| table.column(name)).transpose();
        let (id, group) = (named(&self.id)?, named(&self.group)?);
        let mut notes = Vec::new();
        let (rows, marks) = real_rows(table, label, &mut notes);
        let (class_names, classes) = labels::read(label, &rows, &self.positive)?;

        let taken =
            [label].into_iter().chain(id).chain(group).chain(marks).map(Column::index).collect();
        let (factors, likely_id) = self.factors(table, taken, &mut notes)?;
        let values = read_values(&factors, table)?.select(Axis(0), &rows);
        let name = |&row: &usize| match id.or(likely_id).map(|column| column.cell(row)) {
            Some(name) if !name.is_empty() => name.into(),
            _ => format!("row {}", table.line(row)),
        };
        let twins = if self.independent_duplicates {
            Vec::from_iter(0..rows.len())
        } else {
            groups::twins(values.view())
        };
        let groups = match group {
            Some(column) => groups::join(&twins, &group_keys(column, &rows)?),
            None => twins.clone(),
        };
        let coefficients =
            self.rule.apply(table)?.map(|all| rows.iter().map(|&row| all[row]).collect());
        let why_no_coefficients = self.rule.not_computed(table);
        let schema = Schema {
            label: label.name().into(),
            classes: class_names,
            factors,
            rule: self.rule.with_units_of(table),
        };
        let ids = rows.iter().map(name).collect();
        Cases {
            schema,
            values,
            classes,
            ids,
            rows,
            twins,
            groups,
            coefficients,
            why_no_coefficients,
            notes,
        }
        .checked()
    }

    /// The factors among the columns that are not `taken`, and the likeliest id.
    fn factors<'a>(
        &self,
        table: &'a Table,
        mut taken: Vec<usize>,
        notes: &mut Vec<String>,
    ) -> Result<(Vec<Factor>, Option<Column<'a>>), Error> {
        let find = |names: &[String]| -> Result<Vec<usize>, Error> {
            names.iter().map(|name| Ok(table.column(name)?.index())).collect()
        };
        taken.extend(find(&self.ignore)?);
        let (kept, coded) = (find(&self.keep)?, find(&self.categories)?);
        let (mut factors, mut ids) = (Vec::new(), Vec::new());
        let columns =
            Vec::from_iter(table.columns().filter(|column| !taken.contains(&column.index())));
        let numeric: Vec<bool> = columns.par_iter().map(|column| column.is_numeric()).collect();
        for (column, is_numeric) in columns.into_iter().zip(numeric) {
            let (name, is_coded) = (column.name(), coded.contains(&column.index()));
            let is_wanted = is_coded || kept.contains(&column.index());
            if column.texts().all(|text| text.is_none()) {
                notes.push(format!("`{name}` is not learned from: it is empty"));
            } else if let Some(reason) = identity::reason(column, is_numeric).filter(|_| !is_wanted)
            {
                notes.push(format!(
                    "`{name}` is not learned from: {reason}; give --keep if it is a factor"
                ));
                ids.push(column);
            } else {
                factors.push(if is_numeric && !is_coded {
                    Factor::number(name)
                } else {
                    Factor::category(column)
                });
            }
        }
        if let Some(Factor { name, categories }) =
            factors.iter().find(|factor| factor.categories.len() > MAX_CATEGORIES)
        {
            let problem = format!(
                "`{name}` has {} categories, and a factor may have {MAX_CATEGORIES}; merge some, or give --ignore",
                categories.len()
            );
            return Err(inrush_fault_io::Error::content(table.path(), problem).into());
        }
        let variety =
            |column: Column<'_>| column.cells().collect::<std::collections::HashSet<_>>().len();
        Ok((
            factors,
            ids.into_iter()
                .reduce(|best, next| if variety(next) > variety(best) { next } else { best }),
        ))
    }
}

/// The rows that are not marked as synthetic, and the columns that hold the marks.
fn real_rows<'a>(
    table: &'a Table,
    label: Column<'_>,
    notes: &mut Vec<String>,
) -> (Vec<usize>, Vec<Column<'a>>) {
    let mark = table.find(SYNTHETIC_COLUMNS[0]).filter(|mark| mark.index() != label.index());
    let is_real = |&row: &usize| mark.is_none_or(|mark| yes_or_no(mark.cell(row)) != Some(true));
    let rows: Vec<usize> = (0..table.row_count()).filter(is_real).collect();
    if rows.len() < table.row_count() {
        let count = table.row_count() - rows.len();
        notes.push(format!("{count} rows marked as synthetic are left out: they would leak their parents into every test"));
    }
    (
        rows,
        mark.map_or(Vec::new(), |_| {
            SYNTHETIC_COLUMNS.iter().filter_map(|name| table.find(name)).collect()
        }),
    )
}

fn group_keys(column: Column<'_>, rows: &[usize]) -> Result<Vec<String>, Error> {
    let texts: Vec<_> = column.texts().collect();
    let missing = |row| column.error(row, "names no group; fill it in, or remove the row").into();
    rows.iter().map(|&row| texts[row].map(key).ok_or_else(|| missing(row))).collect()
}
