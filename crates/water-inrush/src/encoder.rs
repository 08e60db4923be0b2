use std::cmp::Ordering;

use inrush_fault_core::{InputError, check, stats};
use ndarray::{Array2, ArrayView1, AsArray, Axis, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cases::twins;
use crate::saved::{Check, checked};
use crate::{Cases, Error, Factor};

/// The most cells of encoded cases: 2 GB.
const MAX_CELLS: usize = 250_000_000;

/// Turns factors into the finite numbers that a classifier takes. Fit it on training cases only.
///
/// A missing number becomes the median. Each category gets a 0/1 column, in which a missing or
/// unknown one becomes the category's share. Constant and repeated columns are dropped. That a
/// value is missing is never a feature: in case histories it often follows from the outcome.
///
/// The columns come out in the order of their values, so the order of a table's columns does not
/// change a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoder(#[serde(deserialize_with = "checked")] Parts);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Parts {
    factors: usize,
    features: Vec<Feature>,
    coefficient: Option<Quotient>,
}

/// A last column that is one feature over another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Quotient {
    numerator: usize,
    denominator: usize,
    /// What stands in for anything higher, as where the denominator is zero.
    highest: f64,
}

impl Quotient {
    fn of(&self, features: ArrayView1<'_, f64>) -> f64 {
        let quotient = features[self.numerator] / features[self.denominator];
        if quotient < self.highest { quotient.max(0.0) } else { self.highest }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Feature {
    pub factor: usize,
    /// The category that the feature marks, and how many the factor has.
    pub category: Option<(usize, usize)>,
    fill: f64,
}

impl Feature {
    fn known(&self, value: f64) -> Option<f64> {
        match self.category {
            None => (!value.is_nan()).then_some(value),
            Some((category, count)) => {
                (0.0..count as f64).contains(&value).then(|| f64::from(value == category as f64))
            }
        }
    }

    fn of(place: usize, factor: &Factor, values: ArrayView1<'_, f64>) -> Vec<Self> {
        let count = factor.categories.len();
        // The first of two categories would only mirror the second.
        let categories = (usize::from(count == 2)..count).map(|category| Some((category, count)));
        let fitted = |category| {
            let feature = Self { factor: place, category, fill: 0.0 };
            let known = || values.iter().filter_map(|&value| feature.known(value));
            stats::range(known()).filter(|(low, high)| low < high)?;
            let fill =
                if factor.is_number() { stats::median(known()) } else { stats::mean(known()) }?;
            Some(Self { fill, ..feature })
        };
        factor
            .is_number()
            .then_some(None)
            .into_iter()
            .chain(categories)
            .filter_map(fitted)
            .collect()
    }
}

impl Encoder {
    /// Learns the fill values, and which columns to drop, from `cases`.
    pub fn fit(cases: &Cases) -> Result<Self, Error> {
        let (every, sources) = Self::of_every_feature(cases)?;
        let x = every.encode(cases.values())?;
        let mut places: Vec<usize> =
            (0..sources.len()).filter(|&place| sources[place] == place).collect();
        places.sort_by(|&a, &b| {
            x.column(a).iter().partial_cmp(x.column(b)).unwrap_or(Ordering::Equal)
        });
        let features = places.into_iter().map(|place| every.0.features[place]).collect();
        Ok(Self(Parts { features, ..every.0 }))
    }

    /// Adds the column T = P/M if P and M are among the factors. A few dozen cases are too few for
    /// a model to find that ratio by itself.
    pub(crate) fn with_coefficient(mut self, cases: &Cases) -> Result<Self, Error> {
        let schema = cases.schema();
        let names: Vec<&str> = schema.factors.iter().map(|factor| &*factor.name).collect();
        let places = schema.rule.places(&names).map(|factor| {
            let is_it =
                |feature: &Feature| feature.category.is_none() && Some(feature.factor) == factor;
            self.features().iter().position(is_it)
        });
        if let [Some(numerator), Some(denominator)] = places {
            let x = self.encode(cases.values())?;
            let quotients = &x.column(numerator) / &x.column(denominator);
            let range = stats::range(quotients.into_iter().filter(|quotient| quotient.is_finite()));
            self.0.coefficient =
                range.map(|(_, highest)| Quotient { numerator, denominator, highest });
        }
        Ok(self)
    }

    /// An encoder that keeps repeated columns, and for each of its columns the first that equals it.
    pub(crate) fn of_every_feature(cases: &Cases) -> Result<(Self, Vec<usize>), Error> {
        let (factors, values) = (&cases.schema().factors, cases.values());
        let features = factors
            .par_iter()
            .enumerate()
            .flat_map_iter(|(place, factor)| Feature::of(place, factor, values.column(place)));
        let every =
            Self(Parts { factors: factors.len(), features: features.collect(), coefficient: None });
        if every.width() == 0 {
            return Err(Error::NoFactors);
        }
        let sources = twins(every.encode(values)?.t());
        Ok((every, sources))
    }

    /// The number of columns that [`encode`](Self::encode) gives.
    pub fn width(&self) -> usize {
        self.0.features.len() + usize::from(self.0.coefficient.is_some())
    }

    /// Encodes rows of factor values, such as [`Cases::values`].
    pub fn encode<'a>(
        &self,
        values: impl AsArray<'a, f64, Ix2>,
    ) -> Result<Array2<f64>, InputError> {
        let values = values.into();
        check::columns(values.ncols(), self.0.factors)?;
        check::count(
            "rows times encoded columns",
            values.nrows().saturating_mul(self.width()),
            0,
            MAX_CELLS,
        )?;
        check::finite_or_missing(values)?;
        let mut encoded = Array2::zeros((values.nrows(), self.width()));
        for (mut row, values) in encoded.axis_iter_mut(Axis(0)).zip(values.outer_iter()) {
            for (cell, feature) in row.iter_mut().zip(&self.0.features) {
                *cell = feature.known(values[feature.factor]).unwrap_or(feature.fill);
            }
            if let Some(coefficient) = &self.0.coefficient {
                row[self.0.features.len()] = coefficient.of(row.view());
            }
        }
        Ok(encoded)
    }

    pub(crate) fn features(&self) -> &[Feature] {
        &self.0.features
    }

    /// The factors of `cases` that were dropped or filled in.
    pub(crate) fn notes(&self, cases: &Cases) -> Vec<String> {
        let note = |(place, Factor { name, .. }): (usize, &Factor)| {
            let gaps = cases.values().column(place).iter().filter(|value| value.is_nan()).count();
            if self.features().iter().all(|feature| feature.factor != place) {
                return Some(format!(
                    "`{name}` adds nothing: it is constant, or repeats an earlier column"
                ));
            }
            (gaps > 0).then(|| {
                format!(
                    "`{name}` is missing in {gaps} of the cases, where its typical value stands in"
                )
            })
        };
        cases.schema().factors.iter().enumerate().filter_map(note).collect()
    }
}

impl Check for Parts {
    fn check(&self) -> Result<(), InputError> {
        let sound = !self.features.is_empty()
            && self.features.iter().all(|feature| feature.factor < self.factors)
            && self
                .coefficient
                .is_none_or(|t| t.numerator.max(t.denominator) < self.features.len());
        check::saved(sound, "the encoder reads a factor that is not there")
    }
}
