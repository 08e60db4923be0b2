//! Predicting many rows: a tile is put into bins that are cut at the model's own thresholds.

use inrush_fault_core::memory;
use rayon::prelude::*;

use crate::bins::{Codes, Plane, encode_tile};
use crate::matrix::Matrix;
use crate::router::Router;
use crate::{Booster, TILE};

#[derive(Clone, Debug)]
pub(super) struct TileByTile {
    planes: Vec<Plane>,
    /// The intercept and the trees of each output.
    outputs: Vec<(f64, Router)>,
}

impl TileByTile {
    pub fn new(model: &Booster) -> Self {
        let planes = Plane::of_trees(model.trees());
        let routers =
            (0..model.outputs()).map(|output| Router::new(model.trees_of(output), &planes));
        Self { outputs: model.intercepts().iter().copied().zip(routers).collect(), planes }
    }

    /// The finished margins row after row, unless a cell is infinite.
    pub fn margins(&self, x: Matrix<'_>, finish: fn(&mut [f64])) -> Option<Vec<f64>> {
        let width = self.outputs.len();
        let fill = |codes: &mut Codes, (tile, out): (usize, &mut [f64])| {
            let finite = encode_tile(x, tile, &self.planes, codes.view_mut());
            for (output, (intercept, router)) in self.outputs.iter().enumerate() {
                let mut sums = [*intercept; TILE];
                router.add(codes, 0, &mut sums);
                for (row, &sum) in out.chunks_exact_mut(width).zip(&sums) {
                    row[output] = sum;
                }
            }
            finish(out);
            finite
        };
        let mut margins = memory::zeros(x.rows() * width);
        let tiles = margins.par_chunks_mut(TILE * width).enumerate();
        let codes = || Codes::zeros(self.planes.len(), TILE);
        tiles.map_init(codes, fill).all(|finite| finite).then_some(margins)
    }
}
