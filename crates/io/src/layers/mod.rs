//! Map layers: shapes with properties, in GeoJSON and DXF.

mod curves;
mod read_dxf;
mod read_geojson;
mod sift_dxf;
mod write_dxf;
mod write_geojson;

use std::path::Path;

use inrush_fault_core::geometry::{Bounds, Point, Shape};
use serde_json::{Map, Value};

use crate::{Encoding, Error, decode, fold_name, read_bytes};

/// No map in metres or feet comes near this, and squares of it stay finite.
const MAX_COORDINATE: f64 = 1e12;
/// Each part of a feature, and each use of a block, has its own copy of the properties.
const MAX_PROPERTY_BYTES: usize = 1 << 28;
/// The name under which a DXF entity holds its properties as extended data.
const DXF_APPLICATION: &str = "INRUSH_FAULT";
/// The extended data of a ring that is a hole in the polygon before it.
const DXF_HOLE: &str = "hole";
/// What comes before the coordinate system in a DXF header's project name.
const DXF_CRS: &str = "CRS ";

/// A shape and what is known about it.
///
/// In DXF the property `layer` is the drawing layer, `name` is drawn as a label, and `stroke`
/// (`#rrggbb`) is the colour. All properties travel as extended data too.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// Where it is.
    pub shape: Shape,
    /// Named values.
    pub properties: Map<String, Value>,
}

impl Feature {
    /// A shape with no properties.
    pub fn new(shape: Shape) -> Self {
        Self { shape, properties: Map::new() }
    }

    /// Sets a property. `None` and NaN are written as unknown.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.properties.insert(name.into(), value.into());
        self
    }

    /// The property `name`, matched under [`fold_name`], unless it is absent or null.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let folded = fold_name(name);
        let mut known = self.properties.iter().filter(|(_, value)| !value.is_null());
        known.find(|(key, _)| fold_name(key) == folded).map(|(_, value)| value)
    }

    /// The property `name` as text, unless it is absent or blank.
    pub fn text(&self, name: &str) -> Option<String> {
        let value = self.get(name)?;
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
        (!text.is_empty()).then_some(text)
    }
}

/// The features of one GeoJSON or DXF file.
///
/// ```
/// use inrush_fault_core::geometry::{Point, Shape};
/// use inrush_fault_io::{Feature, Layer};
///
/// let trace = Shape::Line(vec![Point::new(0.0, 0.0), Point::new(30.0, 40.0)]);
/// let layer = Layer::new([Feature::new(trace).with("name", "断层 F1").with("throw_m", 3.5)]);
/// let again = Layer::parse("faults.geojson", layer.to_geojson().as_bytes(), None)?;
/// assert_eq!(again, layer);
/// # Ok::<(), inrush_fault_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    /// The features, in the file's order. Each part of a multi-part geometry is one.
    pub features: Vec<Feature>,
    /// The coordinate system, such as `EPSG:4527`. It is carried, never applied.
    pub crs: Option<String>,
    /// What the reader skipped. Show these to the user.
    pub notes: Vec<String>,
}

impl Layer {
    /// A layer with no coordinate system.
    pub fn new(features: impl IntoIterator<Item = Feature>) -> Self {
        Self { features: features.into_iter().collect(), ..Self::default() }
    }

    /// Sets the coordinate system.
    pub fn with_crs(self, crs: Option<&str>) -> Self {
        Self { crs: crs.map(Self::crs_name), ..self }
    }

    /// A coordinate system's short name: `EPSG:4527` for its URN or its bare number.
    pub fn crs_name(crs: &str) -> String {
        let crs = crs.trim();
        let code = crs.rsplit([':', '/']).next().unwrap_or(crs);
        let is_epsg = code == crs || crs.to_ascii_uppercase().contains("EPSG");
        if is_epsg && code.parse::<u32>().is_ok() { format!("EPSG:{code}") } else { crs.into() }
    }

    /// Reads GeoJSON or text DXF, whichever the file holds. The encoding is detected unless given.
    pub fn read(path: impl AsRef<Path>, encoding: Option<Encoding>) -> Result<Self, Error> {
        Self::parse(&path, &read_bytes(&path)?, encoding)
    }

    /// As [`read`](Self::read), from the bytes of the file `path`.
    pub fn parse(
        path: impl AsRef<Path>,
        bytes: &[u8],
        encoding: Option<Encoding>,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let refuse = |problem: &str| Error::content(path, problem);
        if bytes.starts_with(b"AutoCAD Binary DXF") || bytes.starts_with(b"AC10") {
            return Err(refuse("this is a DWG or a binary DXF; save it as an ASCII DXF"));
        }
        if bytes.starts_with(&9994u32.to_be_bytes()) {
            return Err(refuse("this is a shapefile; export it as GeoJSON"));
        }
        let text = decode(path, bytes, encoding)?;
        let text = text.trim();
        let layer = match text.lines().next().unwrap_or("").trim() {
            first if first.starts_with('{') => read_geojson::parse(text),
            "0" | "999" => read_dxf::parse(text),
            _ => Err("this is neither GeoJSON nor DXF; export the layer as one of them".into()),
        };
        let layer = layer.map_err(|problem| refuse(&problem))?;
        let on_earth = |p: Point| p.x.abs() < MAX_COORDINATE && p.y.abs() < MAX_COORDINATE;
        match layer.features.iter().position(|feature| !feature.shape.points().all(on_earth)) {
            None => Ok(layer),
            Some(index) => Err(refuse(&format!(
                "shape {} has a coordinate that no map has; correct or remove it",
                index + 1
            ))),
        }
    }

    /// The box around all features, unless there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.features.iter().flat_map(|feature| feature.shape.points()))
    }
}

/// A polygon whose rings do not repeat their first point.
fn polygon(mut rings: Vec<Vec<Point>>) -> Shape {
    for ring in &mut rings {
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
    }
    Shape::Polygon(rings)
}
