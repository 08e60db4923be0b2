//! Turns a [`Site`]'s table and layers into checked data in one frame.

mod boreholes;
mod coordinates;
mod features;
mod intact;
mod layers;
pub(crate) mod names;

use std::collections::{BTreeMap, BTreeSet};

pub use boreholes::{Borehole, MAX_BOREHOLES};
pub(crate) use boreholes::{Boreholes, OF_AQUIFER};
pub use coordinates::{Axis, Source};
pub(crate) use features::Planned;
pub use features::{Hazard, HazardKind, WorkingKind};
use inrush_fault_io::{Layer, fold_name};
pub(crate) use layers::Layers;
pub use layers::MAX_WORKINGS;
pub(crate) use names::Names;

use crate::{Error, RiskMapBuilder, Site};

pub(crate) struct Inputs {
    pub names: Names,
    pub boreholes: Boreholes,
    pub layers: Layers,
    /// The values given for the whole mine, under their usual names.
    pub values: BTreeMap<String, f64>,
    /// The same for the model's categories.
    pub categories: BTreeMap<String, String>,
    pub crs: Option<String>,
}

impl Inputs {
    pub fn read(
        settings: &RiskMapBuilder,
        site: &Site,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let names = Names::new(&settings.columns);
        let values = values(settings, &names)?;
        notes.extend(settings.columns.keys().filter(|header| !has_header(site, header)).map(
            |header| {
                format!(
                    "no input has the column `{header}` that --column names; check its spelling"
                )
            },
        ));
        let boreholes = Boreholes::read(&site.boreholes, &names, settings.x_axis, notes)?;
        let mut layers = Layers::default();
        for layer in &site.layers {
            let added =
                layers.add(layer, settings.layer_x_axis.or(settings.x_axis), &boreholes, &names);
            added.map_err(|problem| Error::about(&layer.1, problem))?;
        }
        let crs = crs(settings, site, notes)?;
        let expected = crs.as_deref().and_then(coordinates::prefix_of_crs);
        if let Some((crs, expected)) =
            crs.as_ref().zip(expected.filter(|&zone| zone != boreholes.source.zone_prefix))
        {
            let expected =
                expected.map_or("no zone prefix".into(), |zone| format!("the zone prefix {zone}"));
            notes.push(format!(
                "eastings in {crs} have {expected}, unlike the boreholes', so a GIS will misplace the exports; give their own system with --crs"
            ));
        }
        let categories =
            settings.categories.iter().map(|(name, text)| (names.of(name), text.clone())).collect();
        Ok(Self { names, boreholes, layers, values, categories, crs })
    }

    /// The category that is given for the whole mine, as a word or as a numeric code.
    pub fn category(&self, name: &str) -> Option<String> {
        self.categories.get(name).cloned().or_else(|| self.values.get(name).map(f64::to_string))
    }
}

/// Whether a borehole column, a property or a factor of the model is called `header`.
fn has_header(site: &Site, header: &str) -> bool {
    let columns = site.boreholes.columns().map(|column| column.name());
    let features = site.layers.iter().flat_map(|(.., layer)| &layer.features);
    let properties = features.flat_map(|feature| feature.properties.keys()).map(String::as_str);
    let factors = site.model.iter().flat_map(|model| model.factors()).map(|factor| &*factor.name);
    let header = fold_name(header);
    columns.chain(factors).chain(properties).any(|name| fold_name(name) == header)
}

fn values(settings: &RiskMapBuilder, names: &Names) -> Result<BTreeMap<String, f64>, Error> {
    let checked = |(given, &value): (&String, &f64)| {
        let name = names.of(given);
        let problem = match OF_AQUIFER.contains(&name.as_str()) {
            true => Some("cannot be set for the whole mine; put it in the borehole table".into()),
            false => names::refusal(&name, value),
        };
        problem.map_or(Ok((name, value)), |problem| {
            Err(Error::about(given, format!("{value} {problem}")))
        })
    };
    settings.values.iter().map(checked).collect()
}

/// The system that was given, or else the one that the layers agree on.
fn crs(
    settings: &RiskMapBuilder,
    site: &Site,
    notes: &mut Vec<String>,
) -> Result<Option<String>, Error> {
    let given = settings.crs.as_deref().map(Layer::crs_name).filter(|crs| !crs.is_empty());
    if let Some(crs) = given.as_ref().filter(|crs| coordinates::is_geographic(crs)) {
        let problem = "this system is in degrees, but the map is in metres; name the projected system of the boreholes, such as EPSG:4527";
        return Err(Error::about(crs, problem));
    }
    let named = site.layers.iter().filter_map(|(.., layer)| layer.crs.clone());
    let all: BTreeSet<String> =
        named.filter(|crs| !coordinates::is_geographic(crs)).chain(given.clone()).collect();
    let all = Vec::from_iter(all);
    if all.len() > 1 {
        notes.push(format!(
            "the inputs name different coordinate systems ({}) and none was converted; check that they line up",
            all.join(", ")
        ));
        return Ok(given);
    }
    Ok(all.into_iter().next())
}
