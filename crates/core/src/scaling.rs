use ndarray::{Array2, ArrayView1, ArrayView2, AsArray, Ix2};
use serde::{Deserialize, Serialize};

use crate::{InputError, check, stats};

/// A way to bring columns to a common scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scaling {
    /// Mean 0 and standard deviation 1.
    #[default]
    ZScore,
    /// The smallest value becomes 0 and the largest 1.
    MinMax,
}

impl Scaling {
    /// Learns each column's scale from `x`. NaN is skipped, and a constant column becomes 0.
    pub fn fit<'a>(self, x: impl AsArray<'a, f64, Ix2>) -> Result<Scaler, InputError> {
        let x = x.into();
        check::shape(x, 1)?;
        check::finite_or_missing(x)?;
        let columns: Vec<_> =
            x.columns().into_iter().map(|column| self.offset_and_scale(column)).collect();
        let spreads = columns.iter().map(|(offset, scale)| offset.abs() + scale);
        check::elements(
            "column spreads",
            spreads,
            "finite; divide that column by a power of ten",
            f64::is_finite,
        )?;
        Ok(Scaler(columns))
    }

    fn offset_and_scale(self, column: ArrayView1<'_, f64>) -> (f64, f64) {
        let values = column.iter().copied();
        let found = match self {
            Self::ZScore => stats::mean_and_deviation(values),
            Self::MinMax => stats::range(values).map(|(low, high)| (low, high - low)),
        };
        let (offset, scale) = found.unwrap_or((0.0, 1.0));
        (offset, if scale > 0.0 { scale } else { 1.0 })
    }
}

/// The offset and scale of each column, from [`Scaling::fit`].
///
/// ```
/// use inrush_fault_core::Scaling;
/// use ndarray::array;
///
/// let scaler = Scaling::MinMax.fit(&array![[10.0], [30.0]])?;
/// assert_eq!(scaler.transform(&array![[15.0]])?, array![[0.25]]);
/// # Ok::<(), inrush_fault_core::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(f64, f64)>")]
pub struct Scaler(Vec<(f64, f64)>);

impl Scaler {
    /// The number of columns fitted.
    pub fn columns(&self) -> usize {
        self.0.len()
    }

    /// What is taken from each column, and what the rest is divided by.
    pub fn offsets_and_scales(&self) -> &[(f64, f64)] {
        &self.0
    }

    /// Scales rows, into row-major order. NaN stays NaN.
    pub fn transform<'a>(&self, x: impl AsArray<'a, f64, Ix2>) -> Result<Array2<f64>, InputError> {
        self.map(x.into(), |value, (offset, scale)| (value - offset) / scale)
    }

    /// Returns scaled rows to their original units.
    pub fn inverse<'a>(&self, x: impl AsArray<'a, f64, Ix2>) -> Result<Array2<f64>, InputError> {
        self.map(x.into(), |value, (offset, scale)| value * scale + offset)
    }

    fn map(
        &self,
        x: ArrayView2<'_, f64>,
        f: impl Fn(f64, (f64, f64)) -> f64,
    ) -> Result<Array2<f64>, InputError> {
        check::columns(x.ncols(), self.columns())?;
        check::finite_or_missing(x)?;
        let mut mapped = x.as_standard_layout().into_owned();
        for row in mapped.rows_mut() {
            row.into_iter().zip(&self.0).for_each(|(value, &column)| *value = f(*value, column));
        }
        Ok(mapped)
    }
}

impl TryFrom<Vec<(f64, f64)>> for Scaler {
    type Error = InputError;

    fn try_from(columns: Vec<(f64, f64)>) -> Result<Self, InputError> {
        let sound = columns
            .iter()
            .all(|&(offset, scale)| offset.is_finite() && scale.is_finite() && scale > 0.0);
        check::saved(sound, "a column's scale is not a positive number").map(|()| Self(columns))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn z_scores_match_arithmetic_and_invert() {
        let x = array![[1.0, 0.1], [5.0, 0.1]];
        let scaler = Scaling::ZScore.fit(&x).unwrap();
        let scaled = scaler.transform(&x).unwrap();
        assert_eq!(scaled, array![[-1.0, 0.0], [1.0, 0.0]]);
        assert_eq!(scaler.inverse(&scaled).unwrap(), x);
    }

    #[test]
    fn a_spread_that_overflows_is_refused() {
        assert!(Scaling::ZScore.fit(&array![[f64::MIN], [f64::MAX]]).is_err());
    }

    #[test]
    fn a_saved_scaler_returns_whole_or_not_at_all() {
        let scaler = Scaling::MinMax.fit(&array![[0.1], [0.7]]).unwrap();
        assert_eq!(
            serde_json::from_str::<Scaler>(&serde_json::to_string(&scaler).unwrap()).unwrap(),
            scaler
        );
        assert!(serde_json::from_str::<Scaler>("[[0.0, 0.0]]").is_err());
    }
}
