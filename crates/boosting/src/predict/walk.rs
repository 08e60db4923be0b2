//! Sending one row down many trees at once: each byte of a vector follows one tree.
//!
//! At each level the turns so far pick every lane's test, and a shuffle fetches the code that the
//! test asks about.

use fearless_simd::prelude::*;

/// The trees that are walked together.
pub(super) const LANES: usize = 64;

/// A byte numbers the leaves.
pub(super) const MAX_DEPTH: usize = 8;

/// The [`Test`](crate::router::Test) at the same node of each tree.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Forks {
    /// The plane, with the top bit set if missing values go left.
    pub planes: [i8; LANES],
    pub limits: [i8; LANES],
}

/// The leaf of each tree for the row with these `codes`, which fill whole vectors.
///
/// `forks` are whole levels. The place of a node in its level, and that of a leaf, has bit `n` set
/// if the way there turns right at level `n`.
#[inline(always)]
pub(super) fn leaves<S: Simd>(simd: S, forks: &[Forks], codes: &[u8]) -> [u8; LANES] {
    let (width, mut leaves) = (S::u8s::LEN, [0; LANES]);
    for lane in (0..LANES).step_by(width) {
        let mut walk = Walk { simd, forks, lane, codes, places: S::i8s::splat(simd, 0) };
        walk.run();
        walk.places.bitcast::<S::u8s>().store_slice(&mut leaves[lane..][..width]);
    }
    leaves
}

/// One vector of trees, from `lane` on.
struct Walk<'a, S: Simd> {
    simd: S,
    forks: &'a [Forks],
    lane: usize,
    codes: &'a [u8],
    places: S::i8s,
}

impl<S: Simd> Walk<'_, S> {
    /// Takes up to [`MAX_DEPTH`] steps, each with a path of its own type.
    #[inline(always)]
    fn run(&mut self) -> Option<()> {
        let path = self.step(())?;
        let path = self.step(path)?;
        let path = self.step(path)?;
        let path = self.step(path)?;
        let path = self.step(path)?;
        let path = self.step(path)?;
        let path = self.step(path)?;
        self.step(path).map(drop)
    }

    /// Goes down one level, if there is another.
    #[inline(always)]
    fn step<P: Path<S>>(&mut self, path: P) -> Option<(P, S::mask8s)> {
        let (simd, width) = (self.simd, S::u8s::LEN);
        let level = self.forks.get(P::NODES - 1..2 * P::NODES - 1)?;
        let [planes, limits] = path.pick(simd, level, self.lane);
        let (mut wanted, (first, tables)) = (planes & 0x7f, self.codes.split_at(width));
        let mut codes = S::u8s::from_slice(simd, first)
            .swizzle_dyn(wanted.bitcast::<S::u8s>())
            .bitcast::<S::i8s>();
        for table in tables.chunks_exact(width) {
            wanted -= width as i8;
            let picked = S::u8s::from_slice(simd, table).swizzle_dyn(wanted.bitcast::<S::u8s>());
            codes = wanted.simd_lt(0).select(codes, picked.bitcast());
        }
        // One more than `i8::MAX` wraps round to `i8::MIN`.
        let bias = S::i8s::splat(simd, i8::MAX) - planes.simd_lt(0).to_vector();
        let left = (codes + bias).simd_lt(limits);
        self.places = left.select(self.places, self.places | P::NODES as i8);
        Some((path, left))
    }
}

/// The turns so far: none, or an earlier path and the lanes that then went left. With its length in
/// its type, a pick unrolls into selections of which only the last waits for the last turn.
trait Path<S: Simd>: Copy {
    /// The nodes of the level that it leads to.
    const NODES: usize;

    /// The planes and the limits of the nodes that it leads to, among the `forks` of that level.
    fn pick(self, simd: S, forks: &[Forks], lane: usize) -> [S::i8s; 2];
}

impl<S: Simd> Path<S> for () {
    const NODES: usize = 1;

    #[inline(always)]
    fn pick(self, simd: S, forks: &[Forks], lane: usize) -> [S::i8s; 2] {
        let (Forks { planes, limits }, lanes) = (&forks[0], lane..lane + S::i8s::LEN);
        [S::i8s::from_slice(simd, &planes[lanes.clone()]), S::i8s::from_slice(simd, &limits[lanes])]
    }
}

impl<S: Simd, P: Path<S>> Path<S> for (P, S::mask8s) {
    const NODES: usize = 2 * P::NODES;

    #[inline(always)]
    fn pick(self, simd: S, forks: &[Forks], lane: usize) -> [S::i8s; 2] {
        let ((earlier, left), (lefts, rights)) = (self, forks.split_at(P::NODES));
        let (a, b) = (earlier.pick(simd, lefts, lane), earlier.pick(simd, rights, lane));
        [left.select(a[0], b[0]), left.select(a[1], b[1])]
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use fearless_simd::{Level, dispatch};
    use inrush_fault_core::seed;

    use super::*;

    #[test]
    fn each_lane_reaches_the_leaf_that_a_plain_walk_does() {
        let draw = |stream: usize, at: usize| seed::derive(stream as u64, at as u64) as i8;
        let codes: [u8; 128] =
            from_fn(|plane| if plane % 5 == 0 { 0 } else { draw(0, plane) as u8 });
        for depth in 0..=MAX_DEPTH {
            let fork = |node: usize| Forks {
                planes: from_fn(|lane| draw(2 * node, lane)),
                limits: from_fn(|lane| draw(2 * node + 1, lane)),
            };
            let forks: Vec<_> = (1..1 << depth).map(fork).collect();
            let expected: [u8; LANES] = from_fn(|lane| {
                (0..depth).fold(0, |place, level| {
                    let Forks { planes, limits } = forks[(1 << level) - 1 + usize::from(place)];
                    let bias = if planes[lane] < 0 { i8::MIN } else { i8::MAX };
                    let code = codes[planes[lane] as usize & 0x7f].cast_signed();
                    place | u8::from(code.wrapping_add(bias) >= limits[lane]) << level
                })
            });
            for level in [Level::new(), Level::baseline()] {
                assert_eq!(dispatch!(level, simd => leaves(simd, &forks, &codes)), expected);
            }
        }
    }
}
