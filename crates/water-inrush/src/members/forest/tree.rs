use std::array::from_fn;

use fearless_simd::{Select, Simd, SimdBase, SimdMask, f32x16, mask32x16};
use serde::{Deserialize, Serialize};

use crate::members::block::{Block, Lanes, ROWS};

/// A binary tree in breadth-first order: the children of split `k` are nodes `2k + 1` and `2k + 2`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree {
    /// For each node, the number of its split, or the complement of the number of its leaf.
    pub nodes: Vec<i32>,
    /// Each split's column, and the highest value that goes to its first child.
    pub splits: Vec<(u32, f32)>,
    /// The score of each class in each leaf. The pure leaves, one for each class, come first and are shared.
    pub leaves: Vec<f32>,
}

impl Tree {
    pub fn is_sound(&self, columns: usize, classes: usize) -> bool {
        let mut splits = 0;
        let in_order = self.nodes.iter().enumerate().all(|(place, &node)| {
            let has_parent = place <= 2 * splits;
            splits += usize::from(node >= 0);
            has_parent
                && if node >= 0 {
                    node as usize == splits - 1
                } else {
                    (!node as usize) < self.leaves.len() / classes
                }
        });
        in_order
            && (self.splits.len(), self.nodes.len()) == (splits, 2 * splits + 1)
            && self.splits.iter().all(|&(column, _)| (column as usize) < columns)
            && self.leaves.chunks(classes).all(|leaf| {
                leaf.iter().all(|&score| score >= 0.0)
                    && (leaf.iter().sum::<f32>() - 1.0).abs() < 0.01
            })
    }
}

/// Room for a block's way down a tree. The rows descend together, as a mask for each of `N` variants.
pub(super) struct Walk<const N: usize> {
    /// The splits still to be taken, and the rows that reach them.
    pending: Vec<(usize, [u64; N])>,
    /// The rows that end in each class's pure leaf.
    pure: Vec<[u64; N]>,
}

impl<const N: usize> Walk<N> {
    pub fn new(classes: usize) -> Self {
        Self { pending: Vec::new(), pure: vec![[0; N]; classes] }
    }

    /// Adds each row's leaf to `sums`, which has the classes of each variant in turn.
    #[inline(always)]
    pub fn add_scores<S: Simd>(&mut self, simd: S, tree: &Tree, block: &Block, sums: &mut [Lanes]) {
        let mut all = [0; N];
        all[..block.variants].fill(u64::MAX.unbounded_shr((ROWS - block.rows) as u32));
        self.pure.fill([0; N]);
        self.arrive(simd, tree, 0, all, sums);
        while let Some((split, rows)) = self.pending.pop() {
            let (column, threshold) = tree.splits[split];
            let column = &block.columns[column as usize];
            let mut below = [at_most(simd, &column.base, threshold); N];
            for (variant, lanes) in &column.changes {
                below[*variant] = at_most(simd, lanes, threshold);
            }
            self.arrive(simd, tree, 2 * split + 1, from_fn(|v| rows[v] & below[v]), sums);
            self.arrive(simd, tree, 2 * split + 2, from_fn(|v| rows[v] & !below[v]), sums);
        }
        for (variant, sums) in sums.chunks_exact_mut(self.pure.len()).enumerate() {
            for (sum, rows) in sums.iter_mut().zip(&self.pure) {
                add_where(simd, sum, 1.0, rows[variant]);
            }
        }
    }

    #[inline(always)]
    fn arrive<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        place: usize,
        rows: [u64; N],
        sums: &mut [Lanes],
    ) {
        let (node, classes) = (tree.nodes[place], self.pure.len());
        if node >= 0 {
            if rows.iter().fold(0, |any, mask| any | mask) != 0 {
                self.pending.push((node as usize, rows));
            }
        } else if let Some(all) = self.pure.get_mut(!node as usize) {
            (0..N).for_each(|variant| all[variant] |= rows[variant]);
        } else {
            let scores = &tree.leaves[!node as usize * classes..];
            for (sums, rows) in sums.chunks_exact_mut(classes).zip(rows).filter(|pair| pair.1 != 0)
            {
                for (sum, &score) in sums.iter_mut().zip(scores) {
                    add_where(simd, sum, score, rows);
                }
            }
        }
    }
}

/// The mask of the rows whose value is at most `threshold`.
#[inline(always)]
fn at_most<S: Simd>(simd: S, lanes: &Lanes, threshold: f32) -> u64 {
    let mut rows = 0;
    for (part, values) in lanes.chunks_exact(16).enumerate() {
        rows |= f32x16::from_slice(simd, values).simd_le(threshold).to_bitmask() << (16 * part);
    }
    rows
}

#[inline(always)]
fn add_where<S: Simd>(simd: S, sum: &mut Lanes, score: f32, rows: u64) {
    for (part, values) in sum.chunks_exact_mut(16).enumerate() {
        let before = f32x16::from_slice(simd, values);
        let reached = mask32x16::from_bitmask(simd, (rows >> (16 * part)) & 0xffff);
        reached.select(before + score, before).store_slice(values);
    }
}
