use std::collections::BTreeMap;

use inrush_fault_core::geometry::Bounds;
use inrush_fault_core::{InputError, Progress, check};
use serde::{Deserialize, Serialize};

use crate::rules::Rules;
use crate::{Axis, Error, RiskMap, Site};

/// No distance in a mine comes near this.
const LONGEST_M: f64 = 100_000.0;
const MAX_SUGGESTIONS: usize = 100;

/// The settings of a [`RiskMap`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RiskMapBuilder {
    /// The constants of the checks.
    pub rules: Rules,
    /// The side of a cell. Default: 5 m, or up to 25 m where that would give over a million cells.
    pub cell_m: Option<f64>,
    /// The ground to map, with x as the easting. Default: the boreholes and what lies near them.
    pub extent: Option<Bounds>,
    /// How far a structure may be from where it is drawn. Default: 30 m.
    pub location_error_m: f64,
    /// How far beyond every band ground must be to count as intact. Default: 50 m.
    pub intact_clearance_m: f64,
    /// How far from a borehole a cell can pass. Default: twice the median distance between
    /// neighbouring boreholes, kept within 200 to 500 m.
    pub borehole_reach_m: Option<f64>,
    /// The radius within which faults count for the density and the model. Default: 300 m.
    pub fault_reach_m: f64,
    /// The throw that the model is given for a fault whose throw is unknown. Default: 10 m.
    pub unknown_throw_m: f64,
    /// The most boreholes to suggest. Default: 5.
    pub suggestions: usize,
    /// What x is in files whose numbers do not show it. Default: the easting.
    pub x_axis: Option<Axis>,
    /// The same for the map layers alone, if they differ from the borehole table.
    pub layer_x_axis: Option<Axis>,
    /// The coordinate system to name in the exports. Default: the one that the layers name.
    pub crs: Option<String>,
    /// Values that hold for the whole mine, by name.
    pub values: BTreeMap<String, f64>,
    /// Categories of the model that hold for the whole mine, by the factor's name.
    pub categories: BTreeMap<String, String>,
    /// For each header or property that is spelled otherwise, the name that it stands for.
    pub columns: BTreeMap<String, String>,
}

impl Default for RiskMapBuilder {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            cell_m: None,
            extent: None,
            location_error_m: 30.0,
            intact_clearance_m: 50.0,
            borehole_reach_m: None,
            fault_reach_m: 300.0,
            unknown_throw_m: 10.0,
            suggestions: 5,
            x_axis: None,
            layer_x_axis: None,
            crs: None,
            values: BTreeMap::new(),
            categories: BTreeMap::new(),
            columns: BTreeMap::new(),
        }
    }
}

impl RiskMapBuilder {
    inrush_fault_core::setters! {
        rules: Rules,
        location_error_m: f64,
        intact_clearance_m: f64,
        fault_reach_m: f64,
        unknown_throw_m: f64,
        suggestions: usize,
    }

    /// Sets [`cell_m`](#structfield.cell_m).
    pub fn cell_m(self, cell_m: impl Into<Option<f64>>) -> Self {
        Self { cell_m: cell_m.into(), ..self }
    }

    /// Sets [`extent`](#structfield.extent).
    pub fn extent(self, extent: impl Into<Option<Bounds>>) -> Self {
        Self { extent: extent.into(), ..self }
    }

    /// Sets [`borehole_reach_m`](#structfield.borehole_reach_m).
    pub fn borehole_reach_m(self, borehole_reach_m: impl Into<Option<f64>>) -> Self {
        Self { borehole_reach_m: borehole_reach_m.into(), ..self }
    }

    /// Sets [`x_axis`](#structfield.x_axis).
    pub fn x_axis(self, x_axis: impl Into<Option<Axis>>) -> Self {
        Self { x_axis: x_axis.into(), ..self }
    }

    /// Sets [`layer_x_axis`](#structfield.layer_x_axis).
    pub fn layer_x_axis(self, layer_x_axis: impl Into<Option<Axis>>) -> Self {
        Self { layer_x_axis: layer_x_axis.into(), ..self }
    }

    /// Names the coordinate system, such as `EPSG:4527`. It is carried, never applied.
    pub fn crs(self, crs: impl Into<String>) -> Self {
        Self { crs: Some(crs.into()), ..self }
    }

    /// Gives a value for the whole mine. It comes after a working's own and before the boreholes'.
    ///
    /// | Check | Values |
    /// |---|---|
    /// | Pillar | `mining_height_m`, `coal_tensile_mpa` |
    /// | Fractures | `fracture_depth_m`, or `depth_m`, `coal_dip_deg` and `face_width_m` |
    /// | Roadway | `roadway_width_m`, `floor_tensile_mpa`, `floor_unit_weight_mn_m3` |
    /// | Model | any of its factors |
    pub fn value(mut self, name: impl Into<String>, value: f64) -> Self {
        self.values.insert(name.into(), value);
        self
    }

    /// Gives one of the model's categories for the whole mine. It comes after a working's own.
    pub fn category(mut self, name: impl Into<String>, category: impl Into<String>) -> Self {
        self.categories.insert(name.into(), category.into());
        self
    }

    /// Reads the column, property or model factor called `header` as `name`.
    pub fn column(mut self, name: impl Into<String>, header: impl Into<String>) -> Self {
        self.columns.insert(header.into(), name.into());
        self
    }

    /// Maps a site.
    pub fn map(&self, site: &Site) -> Result<RiskMap, Error> {
        self.map_with_progress(site, Progress::NONE)
    }

    /// [`map`](Self::map), watched by a callback that can cancel it.
    pub fn map_with_progress(&self, site: &Site, progress: Progress<'_>) -> Result<RiskMap, Error> {
        self.check()?;
        RiskMap::new(self, site, progress)
    }

    fn check(&self) -> Result<(), InputError> {
        self.rules.check()?;
        check::count("suggestions", self.suggestions, 0, MAX_SUGGESTIONS)?;
        let lengths = [
            ("cell_m", self.cell_m, 0.1),
            ("location_error_m", Some(self.location_error_m), 0.0),
            ("intact_clearance_m", Some(self.intact_clearance_m), 0.0),
            ("borehole_reach_m", self.borehole_reach_m, 1.0),
            ("fault_reach_m", Some(self.fault_reach_m), 1.0),
            ("unknown_throw_m", Some(self.unknown_throw_m), 0.1),
        ];
        lengths.into_iter().try_for_each(|(name, length, least)| {
            let length = length.unwrap_or(least);
            let sound = (least..=LONGEST_M).contains(&length);
            check::parameter(name, length, sound, format_args!("from {least} to {LONGEST_M}"))
        })
    }
}
