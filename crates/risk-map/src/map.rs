use std::collections::BTreeSet;
use std::f64::consts::FRAC_1_SQRT_2;

use inrush_fault_core::Progress;
use inrush_fault_core::geometry::{Point, Shape, outline};
use ndarray::{Array2, Array3, ArrayView2, Axis, s};
use rayon::prelude::*;

use crate::aquifer::{Kriger, reach_m};
use crate::assess::{Assessor, Scorer};
use crate::gaps::{self, Gaps};
use crate::input::{Inputs, names};
use crate::{
    Borehole, Cell, Error, Estimate, Fit, Grid, Hazard, RiskMapBuilder, Site, Source, Suggestion,
    Working, Zone, drilling, plan,
};

/// The side of the squares of cells that are judged together.
const TILE: usize = 24;

/// A finished map. See the [crate's example](crate).
#[derive(Clone, Debug)]
pub struct RiskMap {
    settings: RiskMapBuilder,
    grid: Grid,
    cells: Array2<Cell>,
    factor_names: Vec<String>,
    factors: Array3<Estimate>,
    aquifers: Vec<String>,
    fits: Vec<Fit>,
    borehole_reach_m: f64,
    workings: Vec<Working>,
    suggestions: Vec<Suggestion>,
    boreholes: Vec<Borehole>,
    hazards: Vec<Hazard>,
    intact: Vec<Shape>,
    intact_holes: Vec<Shape>,
    surveyed: Vec<Shape>,
    sources: Vec<Source>,
    crs: Option<String>,
    model_threshold: Option<f64>,
    not_assessed: Vec<String>,
    notes: Vec<String>,
}

macro_rules! lists {
    ($($(#[$doc:meta])* $field:ident: $item:ty,)*) => {$(
        $(#[$doc])*
        pub fn $field(&self) -> &[$item] {
            &self.$field
        }
    )*};
}

impl RiskMap {
    /// The default settings.
    pub fn builder() -> RiskMapBuilder {
        RiskMapBuilder::default()
    }

    pub(crate) fn new(
        settings: &RiskMapBuilder,
        site: &Site,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let mut notes = Vec::new();
        let inputs = Inputs::read(settings, site, &mut notes)?;
        let scorer = site.model.as_ref().map(|model| Scorer::new(model, &inputs)).transpose()?;
        let is_used = |name: &str| {
            names::is_checked(name) || scorer.as_ref().is_some_and(|scorer| scorer.takes(name))
        };
        if let Some(name) = inputs.values.keys().find(|name| !is_used(name)) {
            return Err(Error::about(
                name,
                "no check and no model takes this value; check its spelling",
            ));
        }
        let is_category =
            |name: &str| scorer.as_ref().is_some_and(|scorer| scorer.takes_category(name));
        if let Some((name, text)) = inputs.categories.iter().find(|(name, _)| !is_category(name)) {
            let problem =
                format!("`{text}` is not a number, and no model has a category of this name");
            return Err(Error::about(name, problem));
        }
        let (boreholes, rules, given) =
            (&inputs.boreholes, &settings.rules, settings.borehole_reach_m);
        let aquifers =
            Kriger { boreholes, rules, reach_m: given, notes: &mut notes }.aquifers(progress)?;
        let vital = || aquifers.iter().flat_map(|aquifer| [&aquifer.pressure, &aquifer.thickness]);
        let others = || aquifers.iter().flat_map(|aquifer| aquifer.others.values());
        let reach_m = vital().map(|surface| reach_m(given, surface)).fold(0.0, f64::max);
        let factors =
            Vec::from_iter(BTreeSet::from_iter(others().map(|surface| surface.fit.factor.clone())));
        let grid = Grid::new(settings, &inputs, reach_m, factors.len())?;

        let assessor = Assessor {
            settings,
            inputs: &inputs,
            aquifers: &aquifers,
            factors: &factors,
            scorer,
            reach_m,
        };
        let (cells, estimates, gaps) = assess_grid(&assessor, &grid, progress)?;
        let workings = plan::rank(&assessor, progress)?;
        let suggestions = drilling::suggest(&assessor, cells.view())?;
        let mut not_assessed = gaps.sentences(cells.as_slice().unwrap_or_default(), settings);
        not_assessed.extend(gaps::of_workings(&workings));
        not_assessed.extend(gaps::of_layers(&inputs.layers));

        let Inputs { boreholes, layers, crs, .. } = inputs;
        Ok(Self {
            settings: settings.clone(),
            grid,
            cells,
            factor_names: factors,
            factors: estimates,
            aquifers: aquifers.iter().map(|aquifer| aquifer.name.clone()).collect(),
            fits: vital().chain(others()).map(|surface| surface.fit.clone()).collect(),
            borehole_reach_m: reach_m,
            workings,
            suggestions,
            boreholes: boreholes.rows,
            hazards: layers.hazards,
            intact: layers.intact.outlines,
            intact_holes: layers.intact.holes,
            surveyed: layers.surveyed,
            sources: [vec![boreholes.source], layers.sources].concat(),
            crs,
            model_threshold: site.model.as_ref().and_then(|model| model.threshold()),
            not_assessed,
            notes,
        })
    }

    lists! {
        /// The planned faces and roadways, the gravest first: by their worst zone, then by their
        /// share in it, then by T against its limit.
        workings: Working,
        /// Where to drill next, the most useful first.
        suggestions: Suggestion,
        /// Each check that could not be made, and each input that was lacking or skipped.
        not_assessed: String,
        /// Other things that the user should know about the inputs.
        notes: String,
        /// How the borehole table and each layer were placed.
        sources: Source,
        /// How well each factor is kriged.
        fits: Fit,
        /// The aquifers' names. A lone one may have none.
        aquifers: String,
        /// The rows of the borehole table.
        boreholes: Borehole,
        /// The faults and other structures.
        hazards: Hazard,
        /// The outlines of the ground that was declared intact.
        intact: Shape,
        /// The holes in that ground, which may overlap.
        intact_holes: Shape,
        /// The ground that a fault survey covered.
        surveyed: Shape,
    }

    /// The rule of the zones in words, with this map's settings, from the top zone down.
    pub fn rule(&self) -> [(Zone, String); 4] {
        let RiskMapBuilder { rules, location_error_m, intact_clearance_m, .. } = &self.settings;
        let (ordinary, intact) = (rules.limits.ordinary_mpa_per_m, rules.limits.intact_mpa_per_m);
        let high = format!(
            "T = P/M is over its limit; or it is in the band (the pillar plus {location_error_m} m) of a fault, \
             collapse column or unsealed borehole; or the floor is no thicker than the depth that mining \
             fractures, or too thin for a roadway. The limit is {ordinary} MPa/m, and {intact} only in ground \
             declared intact and {intact_clearance_m} m clear of every band."
        );
        let unknown = format!(
            "Not high, and over {} m from the nearest reading of P or of M.",
            self.borehole_reach_m
        );
        let medium = "Not high or unknown, but the upper end of the 90% interval of T is over the limit; or the floor may \
             be too thin; or it is at a water-rich anomaly or a suspected structure; or the model raises an alarm.";
        let low = "It passes every check that could be made. Small faults are often missed, so this does not mean safe.";
        [
            (Zone::High, high),
            (Zone::Unknown, unknown),
            (Zone::Medium, medium.into()),
            (Zone::Low, low.into()),
        ]
    }

    /// The settings that made the map.
    pub fn settings(&self) -> &RiskMapBuilder {
        &self.settings
    }

    /// Where the cells are.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cells, by the grid's rows and columns.
    pub fn cells(&self) -> ArrayView2<'_, Cell> {
        self.cells.view()
    }

    /// The cell that holds `point`, if it is on the map.
    pub fn cell_at(&self, point: Point) -> Option<&Cell> {
        self.cells.get(self.grid.locate(point)?)
    }

    /// Each borehole factor other than P and M, with its estimate in every cell.
    pub fn factors(&self) -> impl Iterator<Item = (&str, ArrayView2<'_, Estimate>)> {
        self.factor_names.iter().map(String::as_str).zip(self.factors.axis_iter(Axis(2)))
    }

    /// The area of a zone.
    pub fn area_m2(&self, zone: Zone) -> f64 {
        self.cells.iter().filter(|cell| cell.zone() == zone).count() as f64
            * self.grid.cell_m.powi(2)
    }

    /// A polygon for each patch of a zone.
    pub fn outlines(&self, zone: Zone) -> Vec<Shape> {
        outline(self.cells.map(|cell| cell.zone() == zone).view(), |row, column| {
            self.grid.point(row, column)
        })
    }

    /// How far from a borehole a cell could pass.
    pub fn borehole_reach_m(&self) -> f64 {
        self.borehole_reach_m
    }

    /// The score from which the model raises an alarm, if there was a model.
    pub fn model_threshold(&self) -> Option<f64> {
        self.model_threshold
    }

    /// The coordinate system that the exports name.
    pub fn crs(&self) -> Option<&str> {
        self.crs.as_deref()
    }
}

fn assess_grid(
    assessor: &Assessor<'_>,
    grid: &Grid,
    progress: Progress<'_>,
) -> Result<(Array2<Cell>, Array3<Estimate>, Gaps), Error> {
    let mut cells = Array2::default((grid.rows, grid.columns));
    let mut factors = Array3::default((grid.rows, grid.columns, assessor.factors.len()));
    let finished =
        progress.counter("mapping", grid.rows.div_ceil(TILE) * grid.columns.div_ceil(TILE));
    let strips = cells.axis_chunks_iter_mut(Axis(0), TILE).into_par_iter();
    let strips = strips.zip(factors.axis_chunks_iter_mut(Axis(0), TILE)).enumerate();
    let gaps = strips.map(|(strip, (mut cells, mut factors))| {
        let mut gaps = Gaps::default();
        for first in (0..grid.columns).step_by(TILE) {
            let columns = first..(first + TILE).min(grid.columns);
            let mut tile = cells.slice_mut(s![.., columns.clone()]);
            let centre = |((row, column), _)| {
                grid.point((strip * TILE + row) as f64, (first + column) as f64)
            };
            let points: Vec<Point> = tile.indexed_iter().map(centre).collect();
            let batch = assessor.assess(&points, grid.cell_m * FRAC_1_SQRT_2, None)?;
            tile.iter_mut().zip(batch.cells).for_each(|(slot, cell)| *slot = cell);
            let slots = factors.slice_mut(s![.., columns, ..]);
            slots.into_iter().zip(batch.factors).for_each(|(slot, estimate)| *slot = estimate);
            gaps.merge(batch.gaps);
            finished()?;
        }
        Ok(gaps)
    });
    let mut all = Gaps::default();
    gaps.collect::<Result<Vec<_>, Error>>()?.into_iter().for_each(|gaps| all.merge(gaps));
    Ok((cells, factors, all))
}
