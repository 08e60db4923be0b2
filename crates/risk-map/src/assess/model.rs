//! The inrush model's score at each point.

use inrush_fault_io::{fold_name, is_missing};
use inrush_fault_water_inrush::{Factor, InrushModel};
use ndarray::Array2;

use super::values::{Kriged, Values};
use super::{Batch, NearFault};
use crate::input::Inputs;
use crate::input::names::{COEFFICIENT, FAULT_DENSITY, FAULT_DISTANCE, PRESSURE, THICKNESS, THROW};
use crate::{Error, Estimate, Reason, RiskMapBuilder};

/// The most rows that are scored at once.
const ROWS: usize = 8192;

pub(crate) struct Scorer<'a> {
    model: &'a InrushModel,
    threshold: f64,
    /// The name under which each of the model's factors is looked up.
    names: Vec<String>,
}

impl<'a> Scorer<'a> {
    pub fn new(model: &'a InrushModel, inputs: &Inputs) -> Result<Self, Error> {
        let problem =
            "it has more than two classes, so it raises no alarm; train it with --positive";
        let threshold = model.threshold().ok_or_else(|| Error::about("the model", problem))?;
        let rule = &model.schema().rule;
        let [pressure, thickness] =
            [&rule.pressure, &rule.thickness].map(|column| column.as_deref().map(fold_name));
        let name = |factor: &Factor| match Some(fold_name(&factor.name)) {
            name if name == pressure => PRESSURE.into(),
            name if name == thickness => THICKNESS.into(),
            _ => inputs.names.of(&factor.name),
        };
        let names: Vec<String> = model.factors().iter().map(name).collect();
        for (factor, name) in model.factors().iter().zip(&names).filter(|pair| !pair.0.is_number())
        {
            let own =
                inputs.layers.plan.iter().filter_map(|working| working.texts.get(name).cloned());
            let mut texts = own.chain(inputs.category(name));
            if let Some(text) =
                texts.find(|text| !is_missing(text) && factor.value_of(text).is_none())
            {
                let known = factor.categories.join("`, `");
                let problem =
                    format!("the model does not know `{text}`; give one of `{known}`, or none");
                return Err(Error::about(&factor.name, problem));
            }
        }
        Ok(Self { model, threshold, names })
    }

    pub fn takes(&self, name: &str) -> bool {
        self.names.iter().any(|ours| ours == name)
    }

    pub fn takes_category(&self, name: &str) -> bool {
        self.factors().any(|(factor, ours)| ours == name && !factor.is_number())
    }

    fn factors(&self) -> impl Iterator<Item = (&Factor, &String)> {
        self.model.factors().iter().zip(&self.names)
    }

    /// Raises each point's score to the highest that this aquifer gives with any fault in reach, or
    /// with one of typical throw at the end of the reach. A new fault can then never lower it.
    pub(super) fn score(
        &self,
        batch: &mut Batch,
        (values, kriged): (&Values<'_>, &Kriged<'_>),
        faults: &[NearFault],
        settings: &RiskMapBuilder,
    ) -> Result<(), Error> {
        let middles =
            |estimates: &[Estimate]| estimates.iter().map(|estimate| estimate.value).collect();
        let column = |(factor, name): (&Factor, &String)| -> Vec<f64> {
            match name.as_str() {
                _ if !factor.is_number() => values.category(name, factor),
                PRESSURE => middles(&kriged.pressure),
                THICKNESS => middles(&kriged.thickness),
                COEFFICIENT => kriged
                    .pressure
                    .iter()
                    .zip(&kriged.thickness)
                    .map(|(p, m)| p.value / m.value)
                    .collect(),
                FAULT_DENSITY => {
                    batch.cells.iter().map(|cell| cell.fault_density_km_per_km2).collect()
                }
                _ => middles(&values.get(name, kriged)),
            }
        };
        let columns: Vec<Vec<f64>> = self.factors().map(column).collect();
        for ((factor, name), column) in self.factors().zip(&columns) {
            if !(factor.is_number() && [THROW, FAULT_DISTANCE].contains(&name.as_str()))
                && column.iter().any(|value| value.is_nan())
            {
                batch.gaps.model.insert(factor.name.clone());
            }
        }

        let unseen =
            |point| NearFault { point, throw_m: f64::NAN, distance_m: settings.fault_reach_m };
        let seen =
            faults.iter().copied().filter(|_| self.takes(THROW) || self.takes(FAULT_DISTANCE));
        let cases: Vec<NearFault> = (0..batch.cells.len()).map(unseen).chain(seen).collect();
        let mut unfamiliar = vec![false; batch.cells.len()];
        for cases in cases.chunks(ROWS) {
            let rows = Array2::from_shape_fn((cases.len(), columns.len()), |(row, factor)| {
                match self.names[factor].as_str() {
                    _ if !self.model.factors()[factor].is_number() => {
                        columns[factor][cases[row].point]
                    }
                    THROW => cases[row].throw_m,
                    FAULT_DISTANCE => cases[row].distance_m,
                    _ => columns[factor][cases[row].point],
                }
            });
            let (scores, strange) = (self.model.score(&rows)?, self.model.out_of_range(&rows)?);
            for ((case, &score), strange) in cases.iter().zip(scores.column(1)).zip(strange) {
                let cell = &mut batch.cells[case.point];
                if score > cell.model_score || cell.model_score.is_nan() {
                    (cell.model_score, unfamiliar[case.point]) = (score, strange);
                }
                cell.reasons.add(Reason::ModelAlarm, score >= self.threshold);
            }
        }
        let count = unfamiliar.into_iter().filter(|&strange| strange).count();
        batch.gaps.unfamiliar = batch.gaps.unfamiliar.max(count);
        Ok(())
    }
}
