//! Finding the bin of a single value in two vector comparisons.

use fearless_simd::prelude::*;

use super::Plane;
use crate::matrix::narrow_threshold;

/// The edges in a cache line. Its square is above the most edges of a plane.
const LINE: usize = 16;

/// A plane's edges in lines. What they do not fill is NaN, which is not at or below anything.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Ruler {
    lines: [[f32; LINE]; LINE],
    /// The last edge of each line.
    ends: [f32; LINE],
}

impl Ruler {
    /// `None` if an edge needs double precision.
    pub fn new(plane: &Plane) -> Option<Self> {
        let mut lines = [[f32::NAN; LINE]; LINE];
        for (single, &edge) in lines.as_flattened_mut().iter_mut().zip(&plane.edges) {
            *single = narrow_threshold(edge)?;
        }
        Some(Self { lines, ends: lines.map(|line| line[LINE - 1]) })
    }

    /// The number of edges at or below `value`.
    #[inline(always)]
    pub fn code<S: Simd>(&self, simd: S, value: f32) -> u8 {
        let full = count(simd, &self.ends, value) % LINE;
        (full * LINE + count(simd, &self.lines[full], value)) as u8
    }
}

#[inline(always)]
fn count<S: Simd>(simd: S, edges: &[f32; LINE], value: f32) -> usize {
    let mut count = 0;
    for edges in edges.chunks_exact(S::f32s::LEN) {
        count += S::f32s::from_slice(simd, edges).simd_le(value).to_bitmask().count_ones();
    }
    count as usize
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::matrix::widen_threshold;

    #[test]
    fn a_code_counts_the_edges_at_or_below_its_value() {
        for count in [0, 1, 14, 15, 16, 100, 254] {
            let plane = Plane::new(0, (0..count).map(|edge| widen_threshold(edge as f32)));
            let ruler = Ruler::new(&plane).unwrap();
            for value in (-2..520).map(|half| half as f32 / 2.0).chain([f32::NAN, f32::MIN]) {
                let expected = plane.edges.iter().filter(|&&edge| edge <= value.into()).count();
                for level in [Level::new(), Level::baseline()] {
                    assert_eq!(dispatch!(level, simd => ruler.code(simd, value)), expected as u8);
                }
            }
        }
    }
}
