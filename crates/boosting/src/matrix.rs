//! Input of either precision behind one type, so that the rest of the crate is not generic.

use ndarray::{ArrayBase, ArrayView, ArrayView2, Dimension, Ix2, ViewRepr};

/// The element types of a feature matrix: `f32` and `f64`.
pub trait Value: Copy + Into<f64> + Send + Sync + 'static {
    #[doc(hidden)]
    fn matrix(view: ArrayView2<'_, Self>) -> Matrix<'_>;

    #[doc(hidden)]
    fn is_infinite(self) -> bool;

    /// The nearest single. A finite value stays at or above `f32::MIN`.
    #[doc(hidden)]
    fn single(self) -> f32;
}

impl Value for f32 {
    fn matrix(view: ArrayView2<'_, Self>) -> Matrix<'_> {
        Matrix::Single(view)
    }

    #[inline(always)]
    fn single(self) -> f32 {
        self
    }

    #[inline(always)]
    fn is_infinite(self) -> bool {
        self.abs() == Self::INFINITY
    }
}

impl Value for f64 {
    fn matrix(view: ArrayView2<'_, Self>) -> Matrix<'_> {
        Matrix::Double(view)
    }

    #[inline(always)]
    fn single(self) -> f32 {
        if (self as f32) < f32::MIN { f32::MIN } else { self as f32 }
    }

    #[inline(always)]
    fn is_infinite(self) -> bool {
        self.abs() == Self::INFINITY
    }
}

/// `ArrayView2` with its element type spelled out, which lets its lifetime shrink.
type View<'a, T> = ArrayBase<ViewRepr<&'a T>, Ix2, T>;

#[derive(Clone, Copy, Debug)]
pub enum Matrix<'a> {
    Single(View<'a, f32>),
    Double(View<'a, f64>),
}

/// Evaluates `$body` with `$view` bound to the view inside `$matrix`.
macro_rules! with_view {
    ($matrix:expr, $view:ident => $body:expr) => {
        match $matrix {
            $crate::matrix::Matrix::Single($view) => $body,
            $crate::matrix::Matrix::Double($view) => $body,
        }
    };
}
pub(crate) use with_view;

impl Matrix<'_> {
    pub(crate) fn rows(self) -> usize {
        with_view!(self, view => view.nrows())
    }

    pub(crate) fn columns(self) -> usize {
        with_view!(self, view => view.ncols())
    }
}

#[inline(always)]
pub(crate) fn any_infinite<T: Value, D: Dimension>(x: ArrayView<'_, T, D>) -> bool {
    let Some(cells) = x.as_slice_memory_order() else {
        return x.fold(false, |any, cell| any | cell.is_infinite());
    };
    let mut any = false;
    for cell in cells {
        any |= cell.is_infinite();
    }
    any
}

const SIGN: u64 = 1 << 63;

/// An integer in the order of the values, as integers compare faster. Both zeros have the same one.
#[inline]
pub(crate) fn key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 63).cast_unsigned() | SIGN)
}

pub(crate) fn value_of_key(key: u64) -> f64 {
    f64::from_bits(if key >= SIGN { key ^ SIGN } else { !key })
}

/// The least `f64` that rounds to `single` or above.
///
/// A value is below it exactly when its `f32` rounding is below `single`, so a threshold of this
/// kind means the same in both precisions.
pub(crate) fn widen_threshold(single: f32) -> f64 {
    if single == f32::MIN {
        return f64::MIN;
    }
    let halfway = f64::from(single).midpoint(single.next_down().into());
    if halfway as f32 == single { halfway } else { halfway.next_up() }
}

/// The inverse of [`widen_threshold`], for the thresholds that have one.
pub(crate) fn narrow_threshold(threshold: f64) -> Option<f32> {
    let single = (threshold as f32).clamp(f32::MIN, f32::MAX);
    (widen_threshold(single) == threshold).then_some(single)
}
