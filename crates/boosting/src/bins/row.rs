//! Finding the bins of a single row: each lane of a vector searches one plane.

use fearless_simd::{f32x16, i32x16, prelude::*};
use ndarray::ArrayView1;

use super::plane::{PAGE, Page};
use super::{MAX_BINS, Plane};
use crate::Value;

/// The planes that are searched together.
pub(crate) const ABREAST: usize = 16;

const PAGES: usize = MAX_BINS.div_ceil(PAGE);

/// Up to [`ABREAST`] planes. What they do not fill is NaN, which is not at or below anything.
#[derive(Clone, Debug)]
pub(crate) struct Rack {
    columns: [usize; ABREAST],
    /// For each page that any plane fills, its last edge in every plane.
    ends: Vec<[f32; ABREAST]>,
    pages: Vec<[Page; PAGES]>,
}

impl Rack {
    /// `None` if an edge needs double precision.
    pub fn new(planes: &[Plane]) -> Option<Self> {
        let mut rack = Self { columns: [0; ABREAST], ends: Vec::new(), pages: Vec::new() };
        for (lane, plane) in planes.iter().enumerate() {
            let pages = plane.pages.as_ref()?;
            rack.columns[lane] = plane.column;
            rack.ends.resize(rack.ends.len().max(pages.len() - 1), [f32::NAN; ABREAST]);
            for (ends, page) in rack.ends.iter_mut().zip(pages) {
                ends[lane] = page.0[PAGE - 1];
            }
            rack.pages.push(std::array::from_fn(|page| *pages.get(page).unwrap_or(&Page::BLANK)));
        }
        Some(rack)
    }

    /// Writes the code of `row` in each plane.
    #[inline(always)]
    pub fn encode<S: Simd, T: Value>(
        &self,
        simd: S,
        row: ArrayView1<'_, T>,
        codes: &mut [u8; ABREAST],
    ) {
        let mut values = [0.0; ABREAST];
        for (value, &column) in values.iter_mut().zip(&self.columns) {
            *value = row[column].single();
        }
        let (across, mut full_pages) = (f32x16::simd_from(simd, values), i32x16::splat(simd, 0));
        for ends in &self.ends {
            full_pages -= f32x16::load_array_ref(simd, ends).simd_le(across).to_vector();
        }
        let full_pages = full_pages.to_array();
        for (lane, (code, pages)) in codes.iter_mut().zip(&self.pages).enumerate() {
            let page = full_pages[lane] as usize % PAGES;
            *code = (page * PAGE) as u8 + pages[page].count_edges(simd, values[lane]);
        }
    }
}
