use inrush_fault_core::{Progress, check};
use ndarray::{Array2, AsArray, Ix2};
use serde::{Deserialize, Serialize};

use super::model::check_rows;
use super::{Extent, GaussianProcess, Kernel, Likelihood, NUGGET_RANGE, Prior};
use crate::Error;

/// The settings of a [`GaussianProcess`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct GaussianProcessBuilder {
    isotropic: bool,
    prior: bool,
    nugget_range: (f64, f64),
    kernel: Option<Kernel>,
}

impl Default for GaussianProcessBuilder {
    fn default() -> Self {
        Self { isotropic: false, prior: true, nugget_range: (1e-8, NUGGET_RANGE.1), kernel: None }
    }
}

impl GaussianProcessBuilder {
    /// Whether all columns share one length scale, as map coordinates usually should. Default: no.
    pub fn isotropic(mut self, isotropic: bool) -> Self {
        self.isotropic = isotropic;
        self
    }

    /// Whether a weak log-normal prior draws the length scales towards a share of the data's
    /// extent. Without it, a handful of rows can give absurd scales. Default: yes.
    pub fn prior(mut self, prior: bool) -> Self {
        self.prior = prior;
        self
    }

    /// The limits of the fitted [`Kernel::nugget`]. Equal limits fix it, and a tiny one makes the
    /// surface pass through every row. Default: 1e-8 to 100.
    pub fn nugget_range(mut self, low: f64, high: f64) -> Self {
        self.nugget_range = (low, high);
        self
    }

    /// Uses this kernel as it is, and fits none.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernel = Some(kernel);
        self
    }

    /// Fits the kernel by marginal likelihood, which takes at least two rows, and conditions on
    /// the rows. Equal targets give that constant, with no uncertainty.
    pub fn fit<'a, 'b>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        y: impl AsArray<'b, f64>,
    ) -> Result<GaussianProcess, Error> {
        self.fit_with_progress(x, y, Progress::NONE)
    }

    /// [`fit`](Self::fit), watched by a callback that can cancel it.
    pub fn fit_with_progress<'a, 'b>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        y: impl AsArray<'b, f64>,
        progress: Progress<'_>,
    ) -> Result<GaussianProcess, Error> {
        let (x, y) = (x.into(), y.into());
        check_rows(x, y, if self.kernel.is_some() { 1 } else { 2 })?;
        let (x, y) = (x.as_standard_layout().into_owned(), y.to_vec());
        let kernel = match &self.kernel {
            Some(kernel) => kernel.clone(),
            None => self.fit_kernel(&x, &y, progress)?,
        };
        GaussianProcess::new(x, y, kernel)
    }

    fn fit_kernel(
        &self,
        x: &Array2<f64>,
        y: &[f64],
        progress: Progress<'_>,
    ) -> Result<Kernel, Error> {
        let (low, high) = self.nugget_range;
        let ordered = 0.0 < low && low <= high && high.is_finite();
        let expected = "two finite numbers above 0, the smaller first";
        check::parameter("nugget_range", format_args!("{low} to {high}"), ordered, expected)?;

        let (extents, target) = (self.extents(x), Extent::of(y));
        let unit_x = Array2::from_shape_fn(x.dim(), |at| extents[at.1].shrink(x[at]));
        let unit_y: Vec<f64> = y.iter().map(|&value| target.shrink(value)).collect();
        let groups: Vec<usize> =
            (0..x.ncols()).map(|column| if self.isotropic { 0 } else { column }).collect();
        let idle = if self.isotropic || x.ncols() == 1 { 0.0 } else { 0.3 };
        let prior = Prior { median: 0.25 * (x.ncols() as f64).sqrt(), log_deviation: 1.5, idle };
        let likelihood = Likelihood {
            x: unit_x.view(),
            y: &unit_y,
            groups: &groups,
            prior: self.prior.then_some(prior),
            nugget_range: self.nugget_range,
            tolerance: 1e-5,
        };
        let parameters = match likelihood.maximize(progress)? {
            Some(peak) => peak.at.as_slice().to_vec(),
            None => likelihood.uniform(prior.median, 1e-6),
        };
        let (lengths, nugget) = likelihood.unpack(&parameters);
        let posterior = likelihood.posterior(&parameters).ok_or(Error::Singular { nugget })?;
        Ok(Kernel {
            length_scales: lengths
                .iter()
                .zip(extents)
                .map(|(length, extent)| length * extent.width)
                .collect(),
            deviation: posterior.solution.variance.sqrt() * target.width,
            nugget,
        })
    }

    fn extents(&self, x: &Array2<f64>) -> Vec<Extent> {
        let mut extents: Vec<Extent> = x.columns().into_iter().map(Extent::of).collect();
        if self.isotropic {
            let centred = Array2::from_shape_fn(x.dim(), |at| x[at] - extents[at.1].middle);
            let widest = Extent::of(&centred).width;
            extents.iter_mut().for_each(|extent| extent.width = widest);
        }
        extents
    }
}
