//! What the features of a layer stand for.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::fmt;

use inrush_fault_core::geometry::{Point, Shape};
use inrush_fault_io::{DecimalMark, Feature, fold_name, parse_number};
use serde::Serialize;

use super::names::{self, FACE_WIDTH, MINING_AREA, Names, ROADWAY_WIDTH, STRIKE_LENGTH, THROW};

/// Larger numbers are codes for an unknown throw.
const MAX_THROW_M: f64 = 5_000.0;
const MAX_RADIUS_M: f64 = 5_000.0;
const CIRCLE_SIDES: u8 = 48;

/// A fault or another structure that may carry water.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hazard {
    /// Its name, or else its layer and its number there.
    pub name: String,
    /// What it is.
    pub kind: HazardKind,
    /// Where it is.
    pub shape: Shape,
    /// A fault's greatest throw, if that is known.
    pub throw_m: Option<f64>,
}

/// The kinds of [`Hazard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HazardKind {
    /// A fault. Every one is taken to conduct water.
    Fault,
    /// A collapse column.
    CollapseColumn,
    /// A borehole that was not sealed.
    UnsealedBorehole,
    /// A structure of no stated kind, which is taken to be a conduit.
    Unspecified,
    /// A water-rich anomaly.
    WaterRich,
    /// Something that may be a fault or a collapse column.
    Suspect,
}

impl HazardKind {
    /// The kind that a `kind` property or a drawing layer names.
    pub(super) fn named(text: &str) -> Option<Self> {
        let words = [
            (Self::CollapseColumn, ["collapse", "陷落柱"]),
            (Self::UnsealedBorehole, ["unsealed", "封闭不良"]),
            (Self::Fault, ["fault", "断层"]),
            (Self::WaterRich, ["rich", "富水"]),
            (Self::WaterRich, ["anomal", "异常区"]),
            (Self::Suspect, ["suspect", "疑似"]),
        ];
        let says = |word: &&str| {
            text.match_indices(word)
                .any(|(at, _)| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
        };
        words.into_iter().find(|(_, words)| words.iter().any(says)).map(|(kind, _)| kind)
    }
}

impl fmt::Display for HazardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fault => "fault",
            Self::CollapseColumn => "collapse column",
            Self::UnsealedBorehole => "unsealed borehole",
            Self::Unspecified => "structure",
            Self::WaterRich => "water-rich anomaly",
            Self::Suspect => "suspect",
        })
    }
}

/// The kinds of [`Working`](crate::Working).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WorkingKind {
    /// A longwall face or another area to be mined.
    Face,
    /// A roadway.
    Roadway,
}

impl fmt::Display for WorkingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Face { "face" } else { "roadway" })
    }
}

/// A face or roadway as it is drawn, with its own values.
pub(crate) struct Planned {
    pub name: String,
    pub kind: WorkingKind,
    pub shape: Shape,
    pub values: BTreeMap<String, f64>,
    /// Every property as it was written.
    pub texts: BTreeMap<String, String>,
}

/// A feature in the map's frame, with its properties under their usual names.
pub(super) struct Described {
    pub name: String,
    pub shape: Shape,
    properties: BTreeMap<String, String>,
}

impl Described {
    pub fn new(feature: &Feature, shape: Shape, names: &Names, unnamed: String) -> Self {
        // A property with the usual name comes last, and so replaces another spelling: `kind` beats `type`.
        let mut keys: Vec<&String> = feature.properties.keys().collect();
        keys.sort_by_cached_key(|key| names.of(key) == fold_name(key));
        let texts = keys.into_iter().filter_map(|key| Some((names.of(key), feature.text(key)?)));
        let properties: BTreeMap<_, _> = texts.collect();
        let name = properties.get("name").or(properties.get("id")).cloned().unwrap_or(unnamed);
        Self { name, shape, properties }
    }

    /// What its `kind` says it is, and then its drawing layer.
    pub fn kinds(&self) -> impl Iterator<Item = String> {
        ["kind", "layer"].into_iter().filter_map(|key| Some(fold_name(self.properties.get(key)?)))
    }

    pub fn hazard(self, kind: HazardKind) -> Result<Hazard, String> {
        let throw_m = self.properties.get(THROW).and_then(|text| throw_m(text));
        let size = [("radius_m", 1.0), ("diameter_m", 0.5)]
            .into_iter()
            .find_map(|(name, share)| Some((self.properties.get(name)?, share)));
        let shape = match (&self.shape, size) {
            (&Shape::Point(centre), Some((text, share))) => {
                let size = number(text).filter(|size| (0.0..=MAX_RADIUS_M).contains(size));
                let size =
                    size.ok_or_else(|| self.refusal(text, "is no size in metres; correct it"))?;
                circle(centre, share * size)
            }
            _ => self.shape,
        };
        Ok(Hazard { name: self.name, kind, shape, throw_m })
    }

    pub fn planned(self) -> Result<Planned, String> {
        let says_roadway =
            self.kinds().next().is_some_and(|kind| kind.contains("road") || kind.contains('巷'));
        let is_face = self.shape.is_polygon() && !says_roadway;
        let mut values = BTreeMap::new();
        for (name, text) in &self.properties {
            let name = match name.as_str() {
                "width_m" if is_face => FACE_WIDTH,
                "width_m" => ROADWAY_WIDTH,
                name => name,
            };
            let problem = match number(text) {
                Some(value) => {
                    values.insert(name.to_string(), value);
                    names::refusal(name, value)
                }
                None => Some("is not a number; write a bare number".into()),
            };
            if let Some(problem) = problem.filter(|_| names::is_checked(name)) {
                return Err(self.refusal(text, &format!("for `{name}` {problem}")));
            }
        }
        if is_face {
            let (width, length) = sides(&self.shape);
            for (name, value) in
                [(FACE_WIDTH, width), (STRIKE_LENGTH, length), (MINING_AREA, self.shape.area())]
            {
                values.entry(name.into()).or_insert(value);
            }
        }
        let kind = if is_face { WorkingKind::Face } else { WorkingKind::Roadway };
        Ok(Planned { name: self.name, kind, shape: self.shape, values, texts: self.properties })
    }

    fn refusal(&self, value: &str, problem: &str) -> String {
        format!("in `{}`, `{value}` {problem}", self.name)
    }
}

fn number(text: &str) -> Option<f64> {
    parse_number(text, DecimalMark::Point)
}

/// The largest figure in a note such as `3.5`, `2,5 m` or `0~5`. Zero is how GIS tools spell unknown.
fn throw_m(text: &str) -> Option<f64> {
    let pointed = text.replace(',', ".");
    let figures = pointed.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(number);
    let throw = number(text).map(f64::abs).or_else(|| figures.reduce(f64::max))?;
    (throw > 0.0 && throw < MAX_THROW_M && !text.starts_with("-999")).then_some(throw)
}

/// A polygon that holds the whole circle.
fn circle(centre: Point, radius: f64) -> Shape {
    let sides = f64::from(CIRCLE_SIDES);
    let radius = radius / (PI / sides).cos();
    let corner = |side: u8| {
        let (sin, cos) = (TAU * f64::from(side) / sides).sin_cos();
        Point::new(centre.x + radius * cos, centre.y + radius * sin)
    };
    Shape::Polygon(vec![(0..CIRCLE_SIDES).map(corner).collect()])
}

/// The shorter and the longer side of the box around `shape` that lies along its longest edge.
fn sides(shape: &Shape) -> (f64, f64) {
    let edges = shape.segments().filter(|edge| edge.length() > 0.0);
    let Some(edge) = edges.max_by(|a, b| a.length().total_cmp(&b.length())) else {
        return (0.0, 0.0);
    };
    let (cos, sin) = ((edge.1.x - edge.0.x) / edge.length(), (edge.1.y - edge.0.y) / edge.length());
    let turned = shape.map(|point| {
        let (x, y) = (point.x - edge.0.x, point.y - edge.0.y);
        Point::new(x * cos + y * sin, y * cos - x * sin)
    });
    let bounds = turned.bounds().unwrap_or_default();
    (bounds.width().min(bounds.height()), bounds.width().max(bounds.height()))
}
