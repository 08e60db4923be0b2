use geojson::{GeoJson, GeometryValue, JsonObject, Position};
use inrush_fault_core::geometry::{Point, Shape};

use super::{Feature, Layer, MAX_PROPERTY_BYTES, polygon};

pub(super) fn parse(text: &str) -> Result<Layer, String> {
    let parsed = text.parse::<GeoJson>().map_err(|cause| {
        format!("this is not valid GeoJSON ({cause}); correct it or export it again")
    })?;
    let (crs, features) = match parsed {
        GeoJson::FeatureCollection(all) => (crs(&all.foreign_members), all.features),
        GeoJson::Feature(feature) => (crs(&feature.foreign_members), vec![feature]),
        GeoJson::Geometry(geometry) => (crs(&geometry.foreign_members), vec![geometry.into()]),
    };
    let mut layer = Layer::default().with_crs(crs.as_deref());
    let (mut empty, mut copied) = (Vec::new(), 0usize);
    for (feature, number) in features.into_iter().zip(1usize..) {
        let parts = feature.geometry.map_or(Ok(Vec::new()), |geometry| shapes(&geometry.value));
        let mut parts = parts.map_err(|problem| format!("feature {number} {problem}"))?;
        parts.retain(|shape| shape.bounds().is_some());
        if parts.is_empty() {
            empty.push(number);
        }
        let properties = feature.properties.unwrap_or_default();
        if parts.len() > 1 {
            let bytes = serde_json::to_vec(&properties).map_or(0, |text| text.len());
            copied = copied.saturating_add(bytes.saturating_mul(parts.len()));
        }
        if copied > MAX_PROPERTY_BYTES {
            return Err(format!(
                "by feature {number}, the properties of all the parts are over the limit of 256 MiB; export only those that are needed"
            ));
        }
        let described = |shape| Feature { shape, properties: properties.clone() };
        layer.features.extend(parts.into_iter().map(described));
    }
    layer.notes.extend(empty.first().map(|first| {
        format!("skipped features with no geometry: {}, starting at number {first}", empty.len())
    }));
    Ok(layer)
}

fn crs(members: &Option<JsonObject>) -> Option<String> {
    members.as_ref()?.get("crs")?.pointer("/properties/name")?.as_str().map(Into::into)
}

type Read<T> = Result<T, &'static str>;

fn shapes(geometry: &GeometryValue) -> Read<Vec<Shape>> {
    let spot = |position: &Position| point(position).map(Shape::Point);
    let line = |positions: &Vec<Position>| points(positions).map(Shape::Line);
    let area = |rings: &Vec<Vec<Position>>| {
        rings.iter().map(|ring| points(ring)).collect::<Read<_>>().map(polygon)
    };
    match geometry {
        GeometryValue::Point { coordinates } => Ok(vec![spot(coordinates)?]),
        GeometryValue::LineString { coordinates } => Ok(vec![line(coordinates)?]),
        GeometryValue::Polygon { coordinates } => Ok(vec![area(coordinates)?]),
        GeometryValue::MultiPoint { coordinates } => coordinates.iter().map(spot).collect(),
        GeometryValue::MultiLineString { coordinates } => coordinates.iter().map(line).collect(),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(area).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            let parts = geometries.iter().map(|part| shapes(&part.value));
            Ok(parts.collect::<Read<Vec<_>>>()?.concat())
        }
    }
}

fn points(positions: &[Position]) -> Read<Vec<Point>> {
    positions.iter().map(point).collect()
}

fn point(position: &Position) -> Read<Point> {
    match *position.as_slice() {
        [x, y, ..] => Ok(Point::new(x, y)),
        _ => Err("has a position with fewer than two numbers; give each its x and y"),
    }
}
