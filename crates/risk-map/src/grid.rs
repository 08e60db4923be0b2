use inrush_fault_core::geometry::{Bounds, Point, Shape};
use serde::Serialize;

use crate::input::Inputs;
use crate::{Error, RiskMapBuilder};

/// The most cells in a map, which then takes about 1 GB. It is less with over four other factors.
pub const MAX_CELLS: usize = 5_000_000;
/// The most values of other factors in a map.
const MAX_VALUES: usize = 20_000_000;
const USUAL_CELLS: f64 = 1e6;
const USUAL_CELLS_M: [f64; 4] = [5.0, 10.0, 20.0, 25.0];
const MARGIN_M: f64 = 50.0;
/// Workings further than this from the boreholes are ranked, but do not widen the map.
const PLAN_REACH_M: f64 = 5_000.0;

/// Square cells in rows from north to south, each from west to east.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Grid {
    /// The outer edges, which are multiples of the cell's side.
    pub bounds: Bounds,
    /// The side of a cell.
    pub cell_m: f64,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
}

impl Grid {
    pub(crate) fn new(
        settings: &RiskMapBuilder,
        inputs: &Inputs,
        reach_m: f64,
        factors: usize,
    ) -> Result<Self, Error> {
        let extent = settings.extent.unwrap_or_else(|| extent(inputs, reach_m));
        let boreholes = inputs.boreholes.bounds;
        if !(extent.width() > 0.0 && extent.height() > 0.0 && extent.gap(boreholes) <= PLAN_REACH_M)
        {
            let problem = format!(
                "{extent} is not an area near the boreholes ({boreholes}); give west, south, east and north"
            );
            return Err(Error::about("the extent", problem));
        }
        // A band must be at least two cells wide on each side.
        let coarsest = (settings.rules.pillar.minimum_m + settings.location_error_m) / 2.0;
        let is_enough =
            |cell_m: &f64| extent.width() * extent.height() / cell_m.powi(2) <= USUAL_CELLS;
        let fine = || USUAL_CELLS_M.into_iter().filter(|&cell_m| cell_m <= coarsest);
        let usual = fine().find(is_enough).or(fine().next_back()).unwrap_or(coarsest);
        let cell_m = settings.cell_m.unwrap_or(usual);

        let (west, south) = ((extent.min.x / cell_m).floor(), (extent.min.y / cell_m).floor());
        let (east, north) = ((extent.max.x / cell_m).ceil(), (extent.max.y / cell_m).ceil());
        let (rows, columns) = (north - south, east - west);
        let most = MAX_CELLS.min(MAX_VALUES / factors.max(1));
        if !(1.0..=most as f64).contains(&(rows * columns)) {
            let problem = format!(
                "cells of {cell_m} m over {extent} would number {:.0}, and the limit is {most}; give a larger \
                 --cell or a smaller --extent",
                rows * columns
            );
            return Err(Error::about("the grid", problem));
        }
        let corner = |x: f64, y: f64| Point::new(x * cell_m, y * cell_m);
        let bounds = Bounds { min: corner(west, south), max: corner(east, north) };
        Ok(Self { bounds, cell_m, rows: rows as usize, columns: columns as usize })
    }

    /// The place of a position on the grid. Cell centres are at whole numbers.
    pub fn point(&self, row: f64, column: f64) -> Point {
        let (east, south) = ((column + 0.5) * self.cell_m, (row + 0.5) * self.cell_m);
        Point::new(self.bounds.min.x + east, self.bounds.max.y - south)
    }

    /// The row and column of the cell that holds `point`, if one does.
    pub fn locate(&self, point: Point) -> Option<(usize, usize)> {
        let place = |offset: f64, count: usize| {
            let cells = offset / self.cell_m;
            (0.0..count as f64).contains(&cells).then_some(cells as usize)
        };
        place(self.bounds.max.y - point.y, self.rows)
            .zip(place(point.x - self.bounds.min.x, self.columns))
    }
}

/// The boreholes, the plan, and the other layers as far as they come near the boreholes.
fn extent(inputs: &Inputs, reach_m: f64) -> Bounds {
    let (layers, boreholes) = (&inputs.layers, inputs.boreholes.bounds);
    let within = |shape: &Shape, margin_m: f64| {
        let Bounds { min, max } = boreholes.grown(margin_m);
        let bounds = shape.bounds().filter(|bounds| bounds.gap(Bounds { min, max }) == 0.0)?;
        let inside =
            |point: Point| Point::new(point.x.clamp(min.x, max.x), point.y.clamp(min.y, max.y));
        Bounds::around([inside(bounds.min), inside(bounds.max)])
    };
    let others = layers
        .hazards
        .iter()
        .map(|hazard| &hazard.shape)
        .chain(&layers.intact.outlines)
        .chain(&layers.surveyed);
    let plan = layers.plan.iter().filter_map(|working| within(&working.shape, PLAN_REACH_M));
    let all = others.filter_map(|shape| within(shape, 1.5 * reach_m)).chain(plan);
    all.fold(boreholes, Bounds::union).grown(MARGIN_M)
}
