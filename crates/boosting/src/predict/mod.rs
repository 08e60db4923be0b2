//! The margins of new rows.

mod lanes;
mod rows;
mod tiles;
mod walk;

use std::sync::OnceLock;

use inrush_fault_core::{InputError, check};
use ndarray::Array2;

use self::lanes::TreesInLanes;
use self::rows::RowByRow;
use self::tiles::TileByTile;
use crate::matrix::{Matrix, with_view};
use crate::{Booster, MAX_CELLS};

/// Up to this many rows are faster one by one than as a tile.
const FEW_ROWS: usize = 64;

/// The forms of a model that predict, each made when it is first needed. All give the same bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Compiled {
    lanes: OnceLock<Option<TreesInLanes>>,
    rows: OnceLock<RowByRow>,
    tiles: OnceLock<TileByTile>,
}

/// Refuses a result of `rows` by `width` cells that is absurdly large.
pub(crate) fn check_cells(rows: usize, width: usize) -> Result<(), InputError> {
    let most = MAX_CELLS / width;
    check::parameter("rows", rows, rows <= most, format_args!("at most {most} at a time"))
}

impl Booster {
    pub(crate) fn margins_of(&self, x: Matrix<'_>) -> Result<Array2<f64>, InputError> {
        let margins = self.finished_margins(x, |_| ())?;
        let shape = (x.rows(), self.outputs());
        Ok(Array2::from_shape_vec(shape, margins).expect("each row has all its outputs"))
    }

    /// The margins row after row, passed through `finish` on the thread that made them.
    pub(crate) fn finished_margins(
        &self,
        x: Matrix<'_>,
        finish: fn(&mut [f64]),
    ) -> Result<Vec<f64>, InputError> {
        check::columns(x.columns(), self.columns())?;
        check_cells(x.rows(), self.outputs())?;
        let Compiled { lanes, rows, tiles } = &self.compiled;
        let margins = if x.rows() <= FEW_ROWS {
            let mut margins = with_view!(x, x => match lanes.get_or_init(|| TreesInLanes::new(self)) {
                Some(lanes) => lanes.margins(x),
                None => rows.get_or_init(|| RowByRow::new(self)).margins(x),
            });
            margins.iter_mut().for_each(|margins| finish(margins));
            margins
        } else {
            tiles.get_or_init(|| TileByTile::new(self)).margins(x, finish)
        };
        margins.ok_or_else(|| {
            with_view!(x, x => check::finite_or_missing(x)).expect_err("a cell is infinite")
        })
    }
}
