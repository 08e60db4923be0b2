use fearless_simd::{Select, Simd, SimdBase, SimdMask, f32x16, mask32x16};
use serde::{Deserialize, Serialize};

use crate::members::block::Lanes;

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

    /// Adds each row's leaf to `sums`. The block descends together, as a mask of rows for each node.
    #[inline(always)]
    pub fn add_scores<S: Simd>(
        &self,
        simd: S,
        block: &[Lanes],
        sums: &mut [Lanes],
        walk: &mut Walk,
    ) {
        let Walk { splits, leaves, pure } = walk;
        for list in [&mut *splits, &mut *leaves] {
            list.resize(list.len().max(self.nodes.len() + 1), (0, 0));
        }
        // Each arrival is written to both lists and counted in one, which spares a branch.
        let (mut next, mut split_count, mut leaf_count) = (0, 0, 0);
        let mut arrivals = [(0, u64::MAX), (0, 0)];
        loop {
            for (place, rows) in arrivals {
                let node = self.nodes[place];
                (splits[split_count], leaves[leaf_count]) = ((node, rows), (!node, rows));
                split_count += usize::from((rows != 0) & (node >= 0));
                leaf_count += usize::from((rows != 0) & (node < 0));
            }
            if next == split_count {
                break;
            }
            let (split, rows) = (splits[next].0 as usize, splits[next].1);
            next += 1;
            let (column, threshold) = self.splits[split];
            let mut first = 0;
            for (part, values) in block[column as usize].chunks_exact(16).enumerate() {
                first |=
                    f32x16::from_slice(simd, values).simd_le(threshold).to_bitmask() << (16 * part);
            }
            arrivals = [(2 * split + 1, rows & first), (2 * split + 2, rows & !first)];
        }

        pure.clear();
        pure.resize(sums.len(), 0);
        for &(leaf, rows) in &leaves[..leaf_count] {
            match pure.get_mut(leaf as usize) {
                Some(all) => *all |= rows,
                None => {
                    let scores = &self.leaves[leaf as usize * sums.len()..];
                    for (sum, &score) in sums.iter_mut().zip(scores) {
                        add_where(simd, sum, score, rows);
                    }
                }
            }
        }
        for (sum, &rows) in sums.iter_mut().zip(&*pure) {
            add_where(simd, sum, 1.0, rows);
        }
    }
}

/// Room for a block's way down a tree.
#[derive(Default)]
pub(super) struct Walk {
    /// The splits that are reached, each with its mask of rows.
    splits: Vec<(i32, u64)>,
    /// The leaves that are reached, likewise.
    leaves: Vec<(i32, u64)>,
    /// The rows that end in each class's pure leaf.
    pure: Vec<u64>,
}

#[inline(always)]
fn add_where<S: Simd>(simd: S, sum: &mut Lanes, score: f32, rows: u64) {
    for (part, values) in sum.chunks_exact_mut(16).enumerate() {
        let before = f32x16::from_slice(simd, values);
        let reached = mask32x16::from_bitmask(simd, (rows >> (16 * part)) & 0xffff);
        reached.select(before + score, before).store_slice(values);
    }
}
