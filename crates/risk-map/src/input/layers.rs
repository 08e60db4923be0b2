//! Places each layer beside the boreholes and sorts its features.

use inrush_fault_core::geometry::{Bounds, Point, Shape};
use inrush_fault_io::Layer;

use super::coordinates::{self, Axis, Source};
use super::features::{Described, Hazard, HazardKind, Planned};
use super::intact::Intact;
use super::{Boreholes, Names};
use crate::site::Role;

/// The most faces and roadways in a plan.
pub const MAX_WORKINGS: usize = 5_000;
/// A layer that is further than this from the boreholes may be misplaced.
const OVERLAP_M: f64 = 500.0;
/// One that is further than this is on another map.
const NEIGHBOUR_M: f64 = 2_000.0;
/// A layer that spans less than this was not drawn in millimetres.
const LEAST_SPAN_MM: f64 = 10_000.0;
/// A shape further than this from them is a stray, such as a drawing's title block.
const STRAY_M: f64 = 100_000.0;

#[derive(Default)]
pub(crate) struct Layers {
    pub sources: Vec<Source>,
    /// Whether faults were given at all, though there may be none.
    pub has_faults: bool,
    pub hazards: Vec<Hazard>,
    pub intact: Intact,
    pub surveyed: Vec<Shape>,
    pub plan: Vec<Planned>,
    /// What was in the files and is not on the map.
    pub left_out: Vec<String>,
}

impl Layers {
    /// Adds a layer, or says what is wrong with it.
    pub(super) fn add(
        &mut self,
        (role, name, layer): &(Role, String, Layer),
        x_axis: Option<Axis>,
        boreholes: &Boreholes,
        names: &Names,
    ) -> Result<(), String> {
        self.has_faults |= *role == Role::Faults;
        self.left_out.extend(layer.notes.iter().map(|note| format!("{name}: {note}.")));
        if layer.bounds().is_none() {
            // A survey may well find nothing.
            let may_be_empty =
                matches!(role, Role::Faults | Role::Structures) && layer.notes.is_empty();
            let problem =
                [vec!["it holds no shapes that can be read".into()], layer.notes.clone()].concat();
            self.left_out.push(format!("{name} holds no shapes."));
            return if may_be_empty { Ok(()) } else { Err(problem.join("; ")) };
        }
        let source = place(name, layer, x_axis, boreholes, &mut self.left_out)?;
        let (mut unused, mut declared) = (Vec::new(), Vec::new());
        for (feature, number) in layer.features.iter().zip(1usize..) {
            let shape = feature.shape.map(|point| source.place(point));
            let Some(bounds) = shape.bounds() else { continue };
            let is_stray =
                bounds.gap(boreholes.bounds).max(bounds.width()).max(bounds.height()) > STRAY_M;
            let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let described = Described::new(feature, shape, names, format!("{file} no. {number}"));
            if is_stray && (*role == Role::Plan || bounds.gap(boreholes.bounds) > STRAY_M) {
                self.left_out.push(format!(
                    "{name}: `{}` is over 100 km from the boreholes; check its coordinates.",
                    described.name
                ));
            } else if !self.sort(*role, described, &mut declared)? {
                unused.push(number);
            }
        }
        let needs = if *role == Role::Intact { "closed polygons" } else { "polygons or lines" };
        if unused.len() == layer.features.len() {
            return Err(format!("none of its shapes can be used; draw them as {needs}"));
        }
        self.left_out.extend(unused.first().map(|first| {
            format!(
                "{name}: {} shapes, starting at number {first}, are not {needs} and were skipped.",
                unused.len()
            )
        }));
        if self.plan.len() > MAX_WORKINGS {
            return Err(format!(
                "the plan has over {MAX_WORKINGS} shapes; export only the faces and roadways"
            ));
        }
        let straddling = self.intact.add(&declared);
        self.left_out.extend((straddling > 0).then(|| {
            format!(
                "{name}: {straddling} polygons overlap a larger one in part, and were taken as holes; \
                 if they are intact too, merge them with it."
            )
        }));
        self.sources.push(source);
        Ok(())
    }

    /// Files a feature under what it is. `false` if its shape does not suit its layer.
    fn sort(
        &mut self,
        role: Role,
        feature: Described,
        intact: &mut Vec<Shape>,
    ) -> Result<bool, String> {
        let (is_polygon, is_area) = (feature.shape.is_polygon(), feature.shape.area() > 0.0);
        let says = |word: &str| feature.kinds().next().is_some_and(|kind| kind == word);
        match role {
            Role::Intact if says("assessed") || says("not_assessed") => {
                return Err("it is a fault survey's result, and finding no fault does not make ground intact; draw the ground that you declare intact".into());
            }
            Role::Intact if is_area => intact.push(feature.shape),
            Role::Plan if feature.shape.segments().any(|piece| piece.length() > 0.0) => {
                self.plan.push(feature.planned()?);
            }
            Role::Intact | Role::Plan => return Ok(false),
            _ if is_polygon && says("assessed") => {
                self.surveyed.extend(is_area.then_some(feature.shape));
            }
            // Whatever is outside the assessed area is that already.
            _ if is_polygon && says("not_assessed") => {}
            _ => {
                let named = feature.kinds().find_map(|kind| HazardKind::named(&kind));
                let kind = match (role, named) {
                    (Role::Structures, _) => named.unwrap_or(HazardKind::Unspecified),
                    // Among faults, a word such as "suspected" or "water-rich" describes a fault.
                    (_, Some(HazardKind::Suspect)) if !says("suspect") => HazardKind::Fault,
                    (_, Some(HazardKind::WaterRich)) if !says("water_rich") => HazardKind::Fault,
                    _ => named.unwrap_or(HazardKind::Fault),
                };
                self.has_faults |= kind == HazardKind::Fault;
                self.hazards.push(feature.hazard(kind)?);
            }
        }
        Ok(true)
    }
}

fn place(
    name: &str,
    layer: &Layer,
    x_axis: Option<Axis>,
    boreholes: &Boreholes,
    left_out: &mut Vec<String>,
) -> Result<Source, String> {
    let shapes = || layer.features.iter().map(|feature| &feature.shape);
    let points: Vec<Point> = shapes().flat_map(Shape::points).collect();
    if !points.iter().all(|point| point.x.abs() < 1e12 && point.y.abs() < 1e12) {
        return Err("it has a coordinate that no map has; correct or remove that shape".into());
    }
    let mut source = Source::new(name, layer.features.len(), &points, x_axis);
    let near = boreholes.bounds.grown(OVERLAP_M);
    let reaches = |area: Bounds, place: &dyn Fn(Point) -> Point| {
        shapes().filter_map(|shape| shape.map(place).bounds()).any(|bounds| bounds.gap(area) == 0.0)
    };
    let overlaps = |place: &dyn Fn(Point) -> Point| reaches(near, place);
    let written = layer.bounds().unwrap_or_default();
    let placed =
        Bounds::around(points.iter().map(|&point| source.place(point))).unwrap_or_default();
    source.align(&boreholes.source);
    let fits = overlaps(&|point| source.place(point));
    // On a local grid, a lone point may have small coordinates by right.
    let is_drawn = shapes().any(|shape| !matches!(shape, Shape::Point(_)));
    if let Some(problem) = coordinates::degrees(written).filter(|_| !fits || is_drawn) {
        return Err(problem);
    }
    if fits {
        return Ok(source);
    }
    let shrunk = |point: Point| Point::new(point.x / 1000.0, point.y / 1000.0);
    let cause = match (source.zone_prefix, boreholes.source.zone_prefix) {
        _ if overlaps(&|point| coordinates::swapped(source.place(point))) => {
            let other = if source.x_axis == Axis::Easting { Axis::Northing } else { Axis::Easting };
            format!(
                "They would overlap with x and y swapped: give --layer-x-axis {other} if the layers' x \
                 is the {other}, and --x-axis for the boreholes'"
            )
        }
        (Some(ours), Some(theirs)) if ours != theirs => {
            format!("Its zone prefix is {ours} and theirs is {theirs}; project both into one zone")
        }
        _ if written.width().max(written.height()) >= LEAST_SPAN_MM && overlaps(&shrunk) => {
            "It seems to be drawn in millimetres; scale it to metres".into()
        }
        _ if reaches(boreholes.bounds.grown(NEIGHBOUR_M), &|point| source.place(point)) => {
            left_out.push(format!(
                "{name} does not overlap the boreholes: all of it is over {OVERLAP_M} m from them. If it \
                 should be nearer, it is in another coordinate system; export it in the boreholes' system."
            ));
            return Ok(source);
        }
        _ => "It is probably in another coordinate system, or of another mine; export it in the boreholes' system".into(),
    };
    Err(format!(
        "it does not overlap the boreholes: it covers {placed}, and they cover {}. {cause}",
        boreholes.bounds
    ))
}
