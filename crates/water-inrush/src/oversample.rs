//! Synthetic cases in the units and categories of the real ones.

use inrush_fault_core::{Progress, stats};
use inrush_fault_io::{Cell, Column, Table, fold_name};
use ismote::Domain;
use ndarray::{Array2, ArrayView1, Axis};

use crate::cases::SYNTHETIC_COLUMNS;
use crate::{Cases, Encoder, Error, Pipeline};

/// A column with more decimals than this is not rounded.
const MAX_DECIMALS: i32 = 6;

/// The synthetic cases that balance some [`Cases`]. They add no evidence: never test a model on them.
///
/// Each value is possible for its class: inside the class's range, with no more decimals than its
/// column has, and a category that the class has.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expanded {
    /// A row for each synthetic case, in the form of [`Cases::values`].
    pub values: Array2<f64>,
    /// The class of each.
    pub classes: Vec<usize>,
    /// The real cases between which each was placed.
    pub parents: Vec<Vec<usize>>,
    /// The real cases that the oversampler dropped as noise, in rising order.
    pub removed: Vec<usize>,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl Pipeline {
    /// The synthetic cases that this pipeline would add to `cases`.
    pub fn oversample(&self, cases: &Cases, progress: Progress<'_>) -> Result<Expanded, Error> {
        let (every, sources) = Encoder::of_every_feature(cases)?;
        let distinct: Vec<usize> =
            (0..sources.len()).filter(|&place| sources[place] == place).collect();
        let x = every.encode(cases.values())?.select(Axis(1), &distinct);
        let growth = self.chosen(x.view(), cases.classes(), progress)?.grow(
            x.view(),
            cases.classes(),
            progress,
        )?;
        // A repeated column takes the values of the first, so that the two stay equal.
        let places: Vec<usize> =
            sources.iter().map(|source| distinct.partition_point(|place| place < source)).collect();
        let mut values =
            decode(cases, &every, &growth.rows.select(Axis(1), &places), &growth.classes);

        let factors = &cases.schema().factors;
        let categorical: Vec<usize> =
            (0..factors.len()).filter(|&place| !factors[place].is_number()).collect();
        Domain::fit(cases.values(), cases.classes(), &categorical)?
            .confine(&mut values, &growth.classes)?;
        let mut notes = growth.notes;
        if !growth.removed.is_empty() {
            let ids: Vec<&str> = growth.removed.iter().map(|&case| &*cases.ids()[case]).collect();
            notes.push(format!("real cases left out as noise: {}", ids.join(", ")));
        }
        Ok(Expanded {
            values,
            classes: growth.classes,
            parents: growth.parents,
            removed: growth.removed,
            notes,
        })
    }
}

/// The factor values that encoded `rows` of `classes` stand for. A constant factor is left at zero.
fn decode(cases: &Cases, encoder: &Encoder, rows: &Array2<f64>, classes: &[usize]) -> Array2<f64> {
    let real = cases.values();
    let mut values = Array2::zeros((rows.nrows(), real.ncols()));
    let mut first = 0;
    for features in encoder.features().chunk_by(|a, b| a.factor == b.factor) {
        let (factor, mut column) = (features[0].factor, values.column_mut(features[0].factor));
        match features[0].category {
            None => {
                let scale = decimal_scale(real.column(factor));
                column.zip_mut_with(&rows.column(first), |cell, &value| {
                    *cell = scale.map_or(value, |scale| (value * scale).round() / scale)
                });
            }
            Some((_, count)) => {
                let mut seen = Array2::from_elem((cases.schema().classes.len(), count), false);
                for (&value, &class) in
                    real.column(factor).iter().zip(cases.classes()).filter(|pair| !pair.0.is_nan())
                {
                    seen[[class, value as usize]] = true;
                }
                for ((cell, row), &class) in column.iter_mut().zip(rows.outer_iter()).zip(classes) {
                    // Of two categories only the second has a feature, and wins above one half.
                    let mut votes = vec![0.5; count];
                    for (feature, &vote) in features.iter().zip(row.iter().skip(first)) {
                        feature
                            .category
                            .into_iter()
                            .for_each(|(category, _)| votes[category] = vote);
                    }
                    let allowed = votes
                        .iter()
                        .zip(seen.row(class))
                        .map(|(&vote, &seen)| if seen { vote } else { f64::NAN });
                    *cell = stats::argmax(allowed).unwrap_or(0) as f64;
                }
            }
        }
        first += features.len();
    }
    values
}

/// The least power of ten that makes every value whole.
fn decimal_scale(values: ArrayView1<'_, f64>) -> Option<f64> {
    let mut scales = (0..=MAX_DECIMALS).map(|decimals| 10f64.powi(decimals));
    scales.find(|scale| {
        values.iter().all(|&value| value.is_nan() || (value * scale).round() / scale == value)
    })
}

impl Expanded {
    /// The real rows of `source`, the table that `cases` were read from, and then the synthetic
    /// ones. The last two columns are `synthetic` and `synthetic_parents`.
    pub fn table(&self, source: &Table, cases: &Cases) -> Result<Table, Error> {
        let (schema, count) = (cases.schema(), cases.count());
        let belongs = self.values.dim() == (self.parents.len(), schema.factors.len())
            && self
                .parents
                .iter()
                .all(|parents| !parents.is_empty() && parents.iter().all(|&case| case < count))
            && cases.table_rows().iter().all(|&row| row < source.row_count());
        if !belongs {
            return Err(inrush_fault_io::Error::content(
                source.path(),
                "these are not the table and the cases that were oversampled",
            )
            .into());
        }
        let label = source.column(&schema.label)?;
        let is_mark = |column: &Column<'_>| SYNTHETIC_COLUMNS.contains(&&*fold_name(column.name()));
        let columns: Vec<Column<'_>> = source.columns().filter(|column| !is_mark(column)).collect();
        let carried: Vec<_> = columns.iter().map(|column| column.carried()).collect();
        let factor_of = |column: &Column<'_>| {
            schema.factors.iter().position(|factor| factor.name == column.name())
        };
        let factors: Vec<Option<usize>> = columns.iter().map(factor_of).collect();

        let real = |place: usize, case: usize| match carried.get(place) {
            Some(cell) => cell(cases.table_rows()[case]),
            None if place == columns.len() => "no".into(),
            None => Cell::EMPTY,
        };
        let synthetic = |place: usize, row: usize| match (columns.get(place), &self.parents[row]) {
            (Some(_), _) if let Some(factor) = factors[place] => {
                let value = self.values[[row, factor]];
                schema.factors[factor].category_of(value).map_or(value.into(), Cell::from)
            }
            (Some(column), parents) if column.index() == label.index() => {
                label.cell(cases.table_rows()[parents[0]]).into()
            }
            (Some(_), _) => Cell::EMPTY,
            (None, _) if place == columns.len() => "yes".into(),
            (None, parents) => {
                Vec::from_iter(parents.iter().map(|&case| &*cases.ids()[case])).join("; ").into()
            }
        };
        let cell = |place, row: usize| {
            row.checked_sub(count).map_or_else(|| real(place, row), |row| synthetic(place, row))
        };
        let kept =
            (0..count + self.parents.len()).filter(|row| self.removed.binary_search(row).is_err());
        let (cell, width) = (&cell, columns.len() + SYNTHETIC_COLUMNS.len());
        let rows = kept.map(|row| (0..width).map(move |place| cell(place, row)));
        let names = columns.iter().map(|column| column.name()).chain(SYNTHETIC_COLUMNS);
        Ok(Table::from_rows(source.path(), names, rows)?)
    }
}
