use fearless_simd::{Simd, f32x16, prelude::*};
use inrush_fault_core::math;
use serde::{Deserialize, Serialize};

/// The function that a hidden unit applies to its weighted sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    /// The hyperbolic tangent, from −1 to 1.
    Tanh,
    /// The logistic function, from 0 to 1. Deep stacks of it often
    /// [collapse](crate::Autoencoder::collapsed) under weight decay or plain gradient descent.
    Sigmoid,
    /// The sum where it is positive, and zero elsewhere.
    Relu,
    /// The sum itself.
    Linear,
}

impl Activation {
    /// Runs a copy of `work` that is compiled for this activation, so that its loops do not branch.
    #[inline(always)]
    pub(crate) fn fixed(self, work: impl FnOnce(Self)) {
        match self {
            Self::Tanh => work(Self::Tanh),
            Self::Sigmoid => work(Self::Sigmoid),
            Self::Relu => work(Self::Relu),
            Self::Linear => work(Self::Linear),
        }
    }

    #[inline(always)]
    pub(crate) fn apply<S: Simd>(self, simd: S, sum: f32x16<S>) -> f32x16<S> {
        let one = f32x16::splat(simd, 1.0);
        match self {
            Self::Tanh => {
                let growth = exp(sum + sum);
                (growth - one) / (growth + one)
            }
            Self::Sigmoid => one / (exp(-sum) + one),
            // Unlike a maximum, this hands NaN on to be reported.
            Self::Relu => (sum + sum.abs()) * 0.5,
            Self::Linear => sum,
        }
    }

    /// The derivative, from the unit's output.
    #[inline(always)]
    pub(crate) fn slope<S: Simd>(self, simd: S, output: f32x16<S>) -> f32x16<S> {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        match self {
            Self::Tanh => one - output * output,
            Self::Sigmoid => output * (one - output),
            Self::Relu => output.simd_gt(zero).select(one, zero),
            Self::Linear => one,
        }
    }

    /// A unit's mean output as an activity from 0 to 1, and the derivative of that mapping.
    pub(crate) fn activity(self, mean: f32) -> (f32, f32) {
        match self {
            Self::Tanh => (0.5 * (mean + 1.0), 0.5),
            Self::Sigmoid => (mean, 1.0),
            Self::Relu | Self::Linear => {
                let squash = 1.0 / (1.0 + mean.abs());
                (mean.abs() * squash, mean.signum() * squash * squash)
            }
        }
    }
}

/// The exponential, to single precision. It levels off beyond ±40, clear of subnormal numbers.
#[inline(always)]
pub(crate) fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    math::exp(x.max(-40.0).min(40.0))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn activations_match_the_standard_library_at_any_magnitude() {
        let sums = (-4000..4000).map(|step| step as f32 / 80.0).chain([-3e38, 1e30]);
        for (sum, level) in sums.flat_map(|sum| [(sum, Level::new()), (sum, Level::baseline())]) {
            let found = |activation: Activation| dispatch!(level, simd => activation.apply(simd, f32x16::splat(simd, sum))[0]);
            assert!((found(Activation::Tanh) - sum.tanh()).abs() < 3e-7, "{sum}");
            assert!(
                (found(Activation::Sigmoid) - 1.0 / (1.0 + (-sum).exp())).abs() < 3e-7,
                "{sum}"
            );
            assert_eq!(found(Activation::Relu), sum.max(0.0));
        }
    }
}
