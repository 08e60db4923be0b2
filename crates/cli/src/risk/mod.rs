//! `risk map`.

mod options;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use inrush_fault::io::{Encoding, Layer, Outputs, fold_name, model};
use inrush_fault::report;
use inrush_fault::risk_map::{RiskMap, Site};

use crate::console;
use crate::options::TableOptions;

const REPORT: &str = "report.html";
const PICTURE: &str = "map.svg";

/// Map the risk of floor water inrush from boreholes, faults and a mine plan
#[derive(clap::Subcommand)]
pub enum Command {
    /// Map the risk of floor water inrush, rank planned workings and suggest where to drill
    ///
    /// Layers are GeoJSON or DXF in projected metres. FILE#A,B takes only the drawing layers A and B.
    /// The zones are high, unknown, medium and low; none of them means safe.
    Map(Map),
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Map(map) = self;
        map.run()
    }
}

#[derive(clap::Args)]
pub struct Map {
    /// Table with x, y, water_pressure_mpa (or water_level_m and aquifer_top_m), aquiclude_thickness_m
    /// and any other factors
    #[arg(long, value_name = "TABLE")]
    boreholes: PathBuf,
    /// Folder for the report, the tables and the GIS and CAD files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Faults from `fault detect` or the mine's own, with throw_m where known; may be repeated
    #[arg(long, value_name = "FILE")]
    faults: Vec<PathBuf>,
    /// Points or polygons whose kind is collapse_column, unsealed_borehole or water_rich; may be repeated
    #[arg(long, value_name = "FILE")]
    structures: Vec<PathBuf>,
    /// Polygons of ground that you declare intact, where the higher limit applies; may be repeated
    #[arg(long, value_name = "FILE")]
    intact: Vec<PathBuf>,
    /// Planned faces (polygons) and roadways (lines) to rank; may be repeated
    #[arg(long, value_name = "FILE")]
    plan: Vec<PathBuf>,
    /// Model from `inrush train`, whose alarm can raise a zone
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: options::Settings,
    #[command(flatten)]
    table: TableOptions,
}

impl Map {
    fn run(self) -> Result<()> {
        let layers = [&self.faults, &self.structures, &self.intact, &self.plan];
        let files = layers.iter().copied().flatten().map(|path| split(path).0);
        let mut outputs =
            Outputs::protecting(files.chain([&*self.boreholes]).chain(self.model.as_deref()));
        let mut names = RiskMap::FILES.into_iter().chain([PICTURE, REPORT]);
        names.try_for_each(|name| outputs.check(self.out.join(name)))?;

        let mut site = Site::new(self.table.read(&self.boreholes)?);
        let adders: [fn(Site, String, Layer) -> Site; 4] =
            [Site::faults, Site::structures, Site::intact, Site::plan];
        for (paths, add) in layers.into_iter().zip(adders) {
            for path in paths {
                site =
                    add(site, path.display().to_string(), read_layer(path, self.table.encoding)?);
            }
        }
        if let Some(path) = &self.model {
            site = site.model(model::load(path)?);
        }

        let builder = self.settings.builder();
        let map = console::with_progress(|progress| builder.map_with_progress(&site, progress))?;
        console::notes(map.notes());
        for (name, bytes) in map.files()? {
            outputs.stage(self.out.join(name), bytes)?;
        }
        outputs.stage(self.out.join(PICTURE), report::risk_map_svg(&map))?;
        outputs.stage(self.out.join(REPORT), report::risk_map(&map))?;
        if self.json {
            crate::saving::commit(outputs)?;
            return console::json(&summary::json(&map));
        }
        console::say(summary::text(&map))?;
        console::commit(outputs)
    }
}

/// The file, and the drawing layers that are named after a `#`.
fn split(path: &Path) -> (&Path, Option<&str>) {
    let parts = path.to_str().and_then(|text| text.rsplit_once('#')).filter(|_| !path.exists());
    parts.map_or((path, None), |(file, layers)| (file.as_ref(), Some(layers)))
}

fn read_layer(path: &Path, encoding: Option<Encoding>) -> Result<Layer> {
    let (file, wanted) = split(path);
    let mut layer = Layer::read(file, encoding)?;
    let Some(wanted) = wanted else { return Ok(layer) };
    let wanted: Vec<String> = wanted.split(',').map(fold_name).collect();
    let mut found: Vec<String> =
        layer.features.iter().filter_map(|feature| feature.text("layer")).collect();
    found.sort();
    found.dedup();
    if let Some(absent) =
        wanted.iter().find(|&name| !found.iter().any(|other| fold_name(other) == *name))
    {
        bail!(
            "{} has no shapes on a layer `{absent}`; its layers are: {}",
            file.display(),
            found.join(", ")
        );
    }
    layer.features.retain(|feature| {
        feature.text("layer").is_some_and(|name| wanted.contains(&fold_name(&name)))
    });
    Ok(layer)
}
