//! Large buffers that are cheap to fill and to read.
//!
//! On Linux, faulting in small pages can take longer than the work.

/// `count` zeros, on huge pages where the system grants them on request. No page is touched yet,
/// so the threads that fill them share that cost.
pub fn zeros<T: Clone + From<u8>>(count: usize) -> Vec<T> {
    let values = vec![T::from(0); count];
    ask_for_huge_pages(&values);
    values
}

/// An empty vector with room for `count` values, on huge pages as for [`zeros`].
pub fn room<T>(count: usize) -> Vec<T> {
    let mut values = Vec::with_capacity(count);
    ask_for_huge_pages(values.spare_capacity_mut());
    values
}

/// Asks that the untouched pages of `values` be huge ones. It changes no value.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the standard library has no way to ask")]
pub fn ask_for_huge_pages<T>(values: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = values.as_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let whole = size_of_val(values).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the pages lie within `values`, and this advice leaves their contents alone. A
        // refusal costs only speed.
        unsafe { libc::madvise(start.add(skipped).cast_mut().cast(), whole, libc::MADV_HUGEPAGE) };
    }
}

/// Does nothing on this system.
#[cfg(not(target_os = "linux"))]
pub fn ask_for_huge_pages<T>(_values: &[T]) {}

/// Starts to fetch the cache line at `address`, which need not be valid.
#[inline(always)]
#[allow(unsafe_code, reason = "the standard library has no safe prefetch")]
#[allow(clippy::not_unsafe_ptr_arg_deref, reason = "nothing is read")]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_advice_leaves_values_alone() {
        let values: Vec<u32> = (0..2_000_000).collect();
        super::ask_for_huge_pages(&values[3..]);
        assert!(values.into_iter().eq(0..2_000_000));
        assert_eq!(super::zeros::<u8>(5 << 20), vec![0; 5 << 20]);
    }
}
