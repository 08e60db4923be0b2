//! A hint that makes scattered reads of a large table faster. It changes no result.

#![allow(unsafe_code, reason = "the standard library has no safe prefetch")]

/// Starts to bring the line at `address` into the cache.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch<T>(_address: *const T) {}
