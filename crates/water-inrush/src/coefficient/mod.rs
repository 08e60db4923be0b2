//! The water inrush coefficient T = P/M, the check that Chinese mining rules prescribe.
//!
//! P is the water pressure at the top of the aquifer. M is the thickness of the aquiclude, from the
//! seam's floor to that top. Check the limits against the rules in force.
//!
//! ```
//! use inrush_fault_water_inrush::coefficient::{Coefficient, Limits, Verdict};
//!
//! let limits = Limits::default();
//! assert_eq!(Coefficient::new(3.2, 40.0, limits.of(false)).verdict(), Verdict::Exceeded);
//! assert_eq!(Coefficient::new(3.2, 40.0, limits.of(true)).verdict(), Verdict::Within);
//! ```

mod spelling;

use std::fmt;

use inrush_fault_core::{InputError, check};
use inrush_fault_io::{Column, Error, Table};
use serde::{Deserialize, Serialize};

use crate::cases::yes_or_no;
use spelling::SPELLINGS;

/// The usual name of the column that holds P.
pub const PRESSURE_COLUMN: &str = "water_pressure_mpa";
/// The usual name of the column that holds M.
pub const THICKNESS_COLUMN: &str = "aquiclude_thickness_m";
/// The usual name of the yes-or-no column that declares the floor intact.
pub const INTACT_COLUMN: &str = "floor_intact";

/// The highest coefficients allowed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Wherever the floor is not known to be intact.
    pub ordinary_mpa_per_m: f64,
    /// Where the floor is known to be intact.
    pub intact_mpa_per_m: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { ordinary_mpa_per_m: 0.06, intact_mpa_per_m: 0.1 }
    }
}

impl Limits {
    /// Requires both limits to be positive.
    pub fn check(&self) -> Result<(), InputError> {
        check::positive("ordinary_mpa_per_m", self.ordinary_mpa_per_m)?;
        check::positive("intact_mpa_per_m", self.intact_mpa_per_m)
    }

    /// The limit for a floor that is, or is not, known to be `intact`.
    pub fn of(&self, intact: bool) -> f64 {
        if intact { self.intact_mpa_per_m } else { self.ordinary_mpa_per_m }
    }
}

/// T at one place, with the limit that applies there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Coefficient {
    /// T in MPa/m: NaN where it is unknown, and infinite where pressure meets no aquiclude.
    pub value: f64,
    /// The highest T allowed.
    pub limit: f64,
}

/// How a [`Coefficient`] stands to its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// At or below the limit, which does not make the floor safe.
    Within,
    /// Above the limit.
    Exceeded,
    /// P or M is missing or negative.
    Unknown,
}

impl Coefficient {
    /// T = P/M.
    pub fn new(pressure_mpa: f64, thickness_m: f64, limit: f64) -> Self {
        let known = pressure_mpa >= 0.0 && thickness_m >= 0.0;
        Self { value: if known { pressure_mpa / thickness_m.abs() } else { f64::NAN }, limit }
    }

    /// Compares T with the limit. A T that is over only by the rounding of the division is within it.
    pub fn verdict(&self) -> Verdict {
        match self.value / self.limit {
            ratio if ratio > 1.0 + 1e-12 => Verdict::Exceeded,
            ratio if ratio >= 0.0 => Verdict::Within,
            _ => Verdict::Unknown,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Within => "within limit",
            Self::Exceeded => "exceeded",
            Self::Unknown => "not computed",
        })
    }
}

/// Where a table keeps P and M, and which limits apply. A column that is named must be there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The column of P in MPa, if not [`PRESSURE_COLUMN`].
    pub pressure: Option<String>,
    /// The column of M in m, if not [`THICKNESS_COLUMN`].
    pub thickness: Option<String>,
    /// The column that declares the floor intact, if not [`INTACT_COLUMN`]. An empty cell means no.
    pub intact: Option<String>,
    /// The limits.
    pub limits: Limits,
}

impl Rule {
    /// Why `table` gives no coefficients, if it gives none, and what to do about it.
    pub fn not_computed(&self, table: &Table) -> Option<String> {
        self.with_units_of(table).lacking(&Vec::from_iter(table.columns().map(Column::name)))
    }

    /// [`not_computed`](Self::not_computed) for columns that have `names`.
    pub(crate) fn lacking(&self, names: &[&str]) -> Option<String> {
        let lacking = SPELLINGS.iter().zip(self.places(names)).filter(|(_, place)| place.is_none());
        let advice: Vec<String> = lacking.map(|(spelling, _)| spelling.advice(names)).collect();
        (!advice.is_empty()).then(|| format!("T = P/M was not computed: {}", advice.join("; ")))
    }

    /// This rule, naming the columns that only a row of units under the header shows to be P or M.
    pub(crate) fn with_units_of(&self, table: &Table) -> Self {
        let [pressure, thickness] = SPELLINGS.each_ref().map(|spelling| {
            let is_it = |column: &Column<'_>| {
                let spelled = column.unit().map(|unit| format!("{}({unit})", column.name()));
                spelled.is_some_and(|name| spelling.place(None, &[&name]).is_some())
            };
            table.columns().find(is_it).map(|column| column.name().to_string())
        });
        Self {
            pressure: self.pressure.clone().or(pressure),
            thickness: self.thickness.clone().or(thickness),
            ..self.clone()
        }
    }

    /// The places of P and M among `names`.
    pub(crate) fn places(&self, names: &[&str]) -> [Option<usize>; 2] {
        let [pressure, thickness] = &SPELLINGS;
        [
            pressure.place(self.pressure.as_deref(), names),
            thickness.place(self.thickness.as_deref(), names),
        ]
    }

    /// The coefficient of each row, or `None` if the table lacks P or M.
    pub fn apply(&self, table: &Table) -> Result<Option<Vec<Coefficient>>, crate::Error> {
        self.limits.check()?;
        for name in [&self.pressure, &self.thickness, &self.intact].into_iter().flatten() {
            table.column(name)?;
        }
        let columns: Vec<Column<'_>> = table.columns().collect();
        let names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
        let [Some(pressure), Some(thickness)] =
            self.with_units_of(table).places(&names).map(|place| place.map(|place| columns[place]))
        else {
            return Ok(None);
        };
        let intact = table.find(self.intact.as_deref().unwrap_or(INTACT_COLUMN));
        let intact = intact.map_or(Ok(vec![false; table.row_count()]), declarations)?;
        let rows = measurements(pressure)?.into_iter().zip(measurements(thickness)?).zip(intact);
        Ok(Some(
            rows.map(|((p, m), intact)| Coefficient::new(p, m, self.limits.of(intact))).collect(),
        ))
    }
}

fn measurements(column: Column<'_>) -> Result<Vec<f64>, Error> {
    let numbers = column.numbers()?;
    match numbers.iter().position(|&value| value < 0.0) {
        Some(row) => Err(column.error(
            row,
            "is negative, so T = P/M has no meaning; correct it, or leave the cell empty",
        )),
        None => Ok(numbers),
    }
}

fn declarations(column: Column<'_>) -> Result<Vec<bool>, Error> {
    let declared = |(row, text): (usize, Option<&str>)| {
        text.map_or(Some(false), yes_or_no).ok_or_else(|| {
            column.error(row, "does not say whether the floor is intact; write yes or no")
        })
    };
    column.texts().enumerate().map(declared).collect()
}
