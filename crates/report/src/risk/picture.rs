use inrush_fault_core::stats;
use inrush_fault_risk_map::{Cell, HazardKind, Point, RiskMap, Shape, WorkingKind, Zone};
use ndarray::Array2;

use crate::{Colour, Map, MapLayer, Marker, Ramp, Raster, Style};

pub(super) fn title(zone: Zone) -> &'static str {
    match zone {
        Zone::High => "High: fails a check",
        Zone::Unknown => "Unknown: far from boreholes",
        Zone::Medium => "Medium: may fail a check",
        Zone::Low => "Low: does not mean safe",
    }
}

pub(super) fn zones(map: &RiskMap) -> Map {
    let zones = Zone::ALL.into_iter().rev().fold(MapLayer::new("Zones"), |layer, zone| {
        let style = Style::area(Colour(zone.colour()));
        let style = if zone == Zone::Unknown { style.hatched(Colour::WHITE) } else { style };
        layer.shapes(title(zone), style, map.outlines(zone))
    });
    Map::plan(map.grid().bounds).backdrop(zones)
}

/// Adds a backdrop for each quantity that is known anywhere.
pub(super) fn with_quantities(picture: Map, map: &RiskMap) -> Map {
    let of = |value: fn(&Cell) -> f64| map.cells().map(value);
    let top = 2.0 * map.settings().rules.limits.ordinary_mpa_per_m;
    let quantities = [
        ("T", "T = P/M (MPa/m)", of(|cell| cell.coefficient.value), Ramp::Heat, Some(top)),
        (
            "T upper",
            "Upper bound of T (MPa/m)",
            of(|cell| cell.coefficient.high),
            Ramp::Heat,
            Some(top),
        ),
        (
            "Chance over limit",
            "Chance that T is over its limit",
            of(|cell| cell.chance_over_limit),
            Ramp::Heat,
            Some(1.0),
        ),
        ("Limit", "Limit of T (MPa/m)", of(|cell| cell.limit), Ramp::Blues, Some(top)),
        ("P", "Water pressure (MPa)", of(|cell| cell.pressure_mpa.value), Ramp::Blues, None),
        ("M", "Aquiclude thickness (m)", of(|cell| cell.thickness_m.value), Ramp::Viridis, None),
        (
            "Fault density",
            "Fault density (km/km²)",
            of(|cell| cell.fault_density_km_per_km2),
            Ramp::Heat,
            None,
        ),
        ("Model score", "Model score", of(|cell| cell.model_score), Ramp::Heat, Some(1.0)),
    ];
    // A pale colour must not pass for knowledge where there is no borehole.
    let (hatch, far) = (Style::hatch(Colour::GREY), map.outlines(Zone::Unknown));
    let picture =
        picture.layer(MapLayer::new("Unknown ground").shapes("No borehole near", hatch, far));
    quantities.into_iter().fold(
        picture,
        |picture, (name, key, values, ramp, top): (_, _, Array2<f64>, _, _)| {
            let Some(range) = stats::range(values.iter().copied()) else { return picture };
            let (low, high) = top.map_or(range, |top| (0.0, top));
            let raster = Raster::new(values.view(), ramp.over(low, high), |row, column| {
                map.grid().point(row, column)
            });
            picture.backdrop(MapLayer::new(name).raster(key, raster))
        },
    )
}

pub(super) fn overlaid(picture: Map, map: &RiskMap) -> Map {
    let hazards =
        |kind| map.hazards().iter().filter(move |h| h.kind == kind).map(|h| h.shape.clone());
    let plan =
        |kind| map.workings().iter().filter(move |w| w.kind == kind).map(|w| w.shape.clone());
    let conduit = |marker| Style::marker(marker, Colour::INK).outlined(Colour::WHITE, 1.0);
    let boreholes = map.boreholes().iter();
    let suggested = map.suggestions().iter().map(|hole| hole.place);
    let hazard_names = map.hazards().iter().map(|hazard| (middle(&hazard.shape), &hazard.name));
    let layers = [
        MapLayer::new("Fault survey").shapes(
            "Edge of the fault survey",
            Style::line(Colour([0x55; 3]), 1.0).dashed(),
            map.surveyed().to_vec(),
        ),
        MapLayer::new("Intact ground").shapes(
            "Declared intact",
            Style::line(Colour::GREEN, 2.0).dashed(),
            [map.intact(), map.intact_holes()].concat(),
        ),
        MapLayer::new("Structures")
            .shapes(
                "Water-rich anomaly",
                Style::hatch(Colour::BLUE).outlined(Colour::BLUE, 1.0),
                hazards(HazardKind::WaterRich),
            )
            .shapes(
                "Suspected structure",
                Style::line(Colour::INK, 1.5).dashed(),
                hazards(HazardKind::Suspect),
            )
            .shapes("Collapse column", conduit(Marker::Circle), hazards(HazardKind::CollapseColumn))
            .shapes(
                "Unsealed borehole",
                conduit(Marker::Triangle),
                hazards(HazardKind::UnsealedBorehole),
            )
            .shapes("Other conduit", conduit(Marker::Square), hazards(HazardKind::Unspecified)),
        MapLayer::new("Faults").shapes(
            "Fault",
            Style::line(Colour::INK, 2.0),
            hazards(HazardKind::Fault),
        ),
        MapLayer::new("Boreholes").shapes(
            "Borehole",
            Style::marker(Marker::Circle, Colour::WHITE),
            boreholes.clone().map(|hole| Shape::Point(hole.place)),
        ),
        MapLayer::new("Plan")
            .shapes("Planned face", Style::line(NAVY, 1.4), plan(WorkingKind::Face))
            .shapes("Planned roadway", Style::line(NAVY, 3.0), plan(WorkingKind::Roadway))
            .labels(map.workings().iter().map(|working| (middle(&working.shape), &working.name))),
        MapLayer::new("Next boreholes")
            .shapes(
                "Drill next",
                Style::marker(Marker::Cross, Colour::YELLOW),
                suggested.clone().map(Shape::Point),
            )
            .labels(suggested.zip((1..).map(|rank: u32| format!("N{rank}")))),
        MapLayer::new("Structure names").labels(hazard_names).hidden(),
        MapLayer::new("Borehole names")
            .labels(
                boreholes.filter(|hole| !hole.name.is_empty()).map(|hole| (hole.place, &hole.name)),
            )
            .hidden(),
    ];
    layers.into_iter().fold(picture, Map::layer)
}

const NAVY: Colour = Colour([0x12, 0x3f, 0x8c]);

/// Where a shape's label goes.
fn middle(shape: &Shape) -> Point {
    let longest = shape.segments().max_by(|a, b| a.length().total_cmp(&b.length()));
    match longest.filter(|_| !shape.is_polygon()) {
        Some(piece) => piece.0.towards(piece.1, 0.5),
        None => shape.bounds().unwrap_or_default().centre(),
    }
}
