use std::f64::consts::FRAC_1_SQRT_2;

use inrush_fault_core::check;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::MAX_PARAMETERS;
use super::domain::Domain;
use crate::{Error, MAX_COLUMNS};

/// The named parameters of a search. Every range includes both its limits.
///
/// ```
/// let space = gp_bayesopt::Space::new()
///     .real("subsample", 0.5, 1.0)
///     .log("rate", 1e-3, 1.0)
///     .integer("depth", 2, 12)
///     .categorical("loss", ["logistic", "hinge"]);
/// assert_eq!(space.names().count(), 4);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct Space {
    parameters: Vec<(String, Domain)>,
}

impl Space {
    /// A space with no parameters yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a real parameter. Equal limits fix it.
    pub fn real(self, name: impl Into<String>, low: f64, high: f64) -> Self {
        self.with(name, Domain::Real { low, high, log: false })
    }

    /// Adds a positive real parameter for which ratios matter, not differences.
    pub fn log(self, name: impl Into<String>, low: f64, high: f64) -> Self {
        self.with(name, Domain::Real { low, high, log: true })
    }

    /// Adds a whole-numbered parameter.
    pub fn integer(self, name: impl Into<String>, low: i64, high: i64) -> Self {
        self.with(name, Domain::Integer { low, high, log: false })
    }

    /// Adds a positive whole-numbered parameter for which ratios matter.
    pub fn log_integer(self, name: impl Into<String>, low: i64, high: i64) -> Self {
        self.with(name, Domain::Integer { low, high, log: true })
    }

    /// Adds a choice among categories that have no order.
    pub fn categorical(
        self,
        name: impl Into<String>,
        categories: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.with(name, Domain::Categorical(categories.into_iter().map(Into::into).collect()))
    }

    /// The parameters' names, in the order in which they were added.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parameters.iter().map(|(name, _)| name.as_str())
    }

    fn with(mut self, name: impl Into<String>, domain: Domain) -> Self {
        self.parameters.push((name.into(), domain));
        self
    }

    pub(super) fn domains(&self) -> impl ExactSizeIterator<Item = &Domain> {
        self.parameters.iter().map(|(_, domain)| domain)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check::count("parameters", self.parameters.len(), 1, MAX_PARAMETERS)?;
        let columns = self.domains().map(|domain| domain.categories().unwrap_or(1)).sum();
        for (index, (name, domain)) in self.parameters.iter().enumerate() {
            let repeated = self.names().take(index).any(|earlier| earlier == name);
            let twice =
                repeated.then(|| "is defined twice; give each parameter its own name".into());
            if let Some(fault) = twice.or_else(|| domain.fault()) {
                return Err(Error::Space { name: name.clone(), fault });
            }
        }
        Ok(check::count("numeric parameters and categories", columns, 1, MAX_COLUMNS)?)
    }

    pub(super) fn check_point(&self, values: &[f64]) -> Result<(), Error> {
        let (found, expected) = (values.len(), self.parameters.len());
        check::parameter(
            "values",
            format_args!("{found} long"),
            found == expected,
            format_args!("{expected} long, one for each parameter"),
        )?;
        let outside = self
            .parameters
            .iter()
            .zip(values)
            .find(|&((_, domain), &value)| !domain.contains(value));
        outside.map_or(Ok(()), |((name, domain), value)| {
            let ((low, high), kind) =
                (domain.limits(), if domain.is_discrete() { "whole " } else { "" });
            let fault = format!("is {value}; give a {kind}number from {low} to {high}");
            Err(Error::Space { name: name.clone(), fault })
        })
    }

    /// Applies `convert` to each parameter's own number.
    pub(super) fn map(&self, numbers: &[f64], convert: impl Fn(&Domain, f64) -> f64) -> Vec<f64> {
        self.domains().zip(numbers).map(|(domain, &number)| convert(domain, number)).collect()
    }

    /// Every point, as an odometer counts.
    pub(super) fn points(&self) -> impl Iterator<Item = Vec<f64>> {
        let lowest = self.domains().map(|domain| domain.limits().0).collect();
        std::iter::successors(Some(lowest), |point: &Vec<f64>| {
            let mut next = point.clone();
            for (value, domain) in next.iter_mut().zip(self.domains()) {
                if let Some(after) = domain.after(*value) {
                    *value = after;
                    return Some(next);
                }
                *value = domain.limits().0;
            }
            None
        })
    }

    /// The parameter behind each column of [`Self::features`].
    pub(super) fn groups(&self) -> Vec<usize> {
        let widths = self.domains().map(|domain| domain.categories().unwrap_or(1));
        widths.enumerate().flat_map(|(group, width)| std::iter::repeat_n(group, width)).collect()
    }

    /// What the process sees of points in the unit cube. Any two categories are one unit apart.
    pub(super) fn features(&self, units: &[Vec<f64>]) -> Array2<f64> {
        let mut features = Array2::zeros((units.len(), self.groups().len()));
        for (row, unit) in units.iter().enumerate() {
            let mut column = 0;
            for (domain, &unit) in self.domains().zip(unit) {
                match domain.categories() {
                    Some(_) => {
                        features[(row, column + domain.value(unit) as usize)] = FRAC_1_SQRT_2
                    }
                    None => features[(row, column)] = unit,
                }
                column += domain.categories().unwrap_or(1);
            }
        }
        features
    }
}
