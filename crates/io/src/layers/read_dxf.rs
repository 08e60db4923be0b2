use std::collections::{BTreeMap, HashMap};
use std::f64::consts::TAU;

use dxf::entities::{Entity, EntityType, Insert};
use dxf::{Block, Drawing, Vector, XDataItem};
use inrush_fault_core::geometry::{Point, Shape};

use super::sift_dxf::{Sifted, sift};
use super::{
    DXF_APPLICATION, DXF_CRS, DXF_HOLE, Feature, Layer, MAX_PROPERTY_BYTES, curves, polygon,
};

const MAX_NESTING: usize = 16;
/// Blocks within blocks multiply, so a small file could otherwise fill the memory.
const MAX_POINTS: usize = 5_000_000;
/// Ends this close were drawn to meet.
const SNAP: f64 = 1e-3;

pub(super) fn parse(text: &str) -> Result<Layer, String> {
    let Sifted { pairs, unread, project } =
        sift(text).ok_or("this DXF is cut short or damaged; export it again")?;
    let drawing = Drawing::load_with_encoding(&mut pairs.as_bytes(), encoding_rs::UTF_8)
        .map_err(|cause| format!("this DXF cannot be read ({cause}); export it again"))?;
    let blocks: HashMap<_, _> =
        drawing.blocks().map(|block| (block.name.as_str(), block)).collect();
    let mut counter = Reader { blocks: blocks.clone(), only_counts: true, ..Reader::default() };
    drawing.entities().try_for_each(|entity| counter.add(entity, &[], "0"))?;
    let mut reader = Reader { blocks, unread, ..Reader::default() };
    reader.skip_unread("");
    drawing.entities().try_for_each(|entity| reader.add(entity, &[], "0"))?;

    let mut layer = Layer::new(reader.features);
    let skipped: Vec<_> = reader.skipped.iter().map(|(kind, n)| format!("{n} {kind}")).collect();
    if !skipped.is_empty() {
        layer.notes.push(format!(
            "skipped DXF entities: {}; redraw any that matter as polylines",
            skipped.join(", ")
        ));
    }
    Ok(layer.with_crs(project.strip_prefix(DXF_CRS)))
}

#[derive(Default)]
struct Reader<'a> {
    blocks: HashMap<&'a str, &'a Block>,
    unread: HashMap<&'a str, Vec<&'a str>>,
    features: Vec<Feature>,
    skipped: BTreeMap<&'a str, usize>,
    points: usize,
    property_bytes: usize,
    /// Whether it keeps nothing, to check the limits before memory is taken.
    only_counts: bool,
}

impl<'a> Reader<'a> {
    fn skip(&mut self, kind: &'a str) {
        *self.skipped.entry(kind).or_default() += 1;
    }

    fn skip_unread(&mut self, block: &str) {
        self.unread.remove(block).into_iter().flatten().for_each(|kind| self.skip(kind));
    }

    /// Adds an entity that lies within `inserts`, innermost first, whose layer is `inherited`.
    fn add(
        &mut self,
        entity: &'a Entity,
        inserts: &[(&'a Insert, &'a Block)],
        inherited: &'a str,
    ) -> Result<(), String> {
        self.points += 1;
        if inserts.len() > MAX_NESTING
            || self.points > MAX_POINTS
            || self.property_bytes > MAX_PROPERTY_BYTES
        {
            return Err(format!(
                "this DXF has blocks over {MAX_NESTING} deep, over {MAX_POINTS} points or over 256 MiB of properties; export only the layers that are needed"
            ));
        }
        let layer = if entity.common.layer == "0" { inherited } else { &entity.common.layer };
        let shape = match &entity.specific {
            _ if entity.common.is_in_paper_space => Err("in paper space"),
            EntityType::Insert(insert) => match self.block(insert) {
                Ok(block) => {
                    self.skip_unread(&block.name);
                    let within = [&[(insert, block)], inserts].concat();
                    return block.entities.iter().try_for_each(|e| self.add(e, &within, layer));
                }
                Err(kind) => Err(kind),
            },
            specific => shape(specific),
        };
        match shape {
            Ok(Some(shape)) => {
                let placed = shape.map(|point| inserts.iter().fold(point, place));
                self.keep(placed, layer, &extended_data(entity));
            }
            Ok(None) => {}
            Err(kind) => self.skip(kind),
        }
        Ok(())
    }

    fn block(&self, insert: &Insert) -> Result<&'a Block, &'static str> {
        facing(&insert.extrusion_direction)?;
        if insert.row_count > 1 || insert.column_count > 1 {
            return Err("INSERT in an array");
        }
        let block = self.blocks.get(insert.name.as_str()).copied();
        block.filter(|block| block.xref_path_name.is_empty()).ok_or("INSERT of an absent block")
    }

    fn keep(&mut self, shape: Shape, layer: &str, data: &str) {
        self.points += shape.points().count();
        self.property_bytes += layer.len() + data.len();
        if self.only_counts {
            return;
        }
        match (shape, self.features.last_mut().map(|last| &mut last.shape)) {
            (Shape::Polygon(hole), Some(Shape::Polygon(rings))) if data == DXF_HOLE => {
                rings.extend(hole);
            }
            (shape, _) => {
                let properties = serde_json::from_str(data).unwrap_or_default();
                self.features.push(Feature { shape, properties }.with("layer", unescape(layer)));
            }
        }
    }
}

/// An entity's shape; `None` for a part of another; or why it is skipped.
fn shape(entity: &EntityType) -> Result<Option<Shape>, &'static str> {
    let circle = |centre, radius, start, sweep| {
        curves::arc(flat(centre), Point::new(radius, 0.0), 1.0, start, sweep)
    };
    let (points, closed, mirror) = match entity {
        EntityType::ModelPoint(point) => return Ok(Some(Shape::Point(flat(&point.location)))),
        EntityType::Line(line) => (vec![flat(&line.p1), flat(&line.p2)], false, 1.0),
        EntityType::LwPolyline(line) => {
            let vertices: Vec<_> =
                line.vertices.iter().map(|v| (Point::new(v.x, v.y), v.bulge)).collect();
            let closed = line.is_closed();
            (curves::bulged(&vertices, closed), closed, facing(&line.extrusion_direction)?)
        }
        EntityType::Polyline(line) if line.is_polyface_mesh() || line.is_3d_polygon_mesh() => {
            return Err("POLYLINE mesh");
        }
        EntityType::Polyline(line) => {
            let on_curve = line.vertices().filter(|v| !v.is_spline_frame_control_point());
            let vertices: Vec<_> = on_curve.map(|v| (flat(&v.location), v.bulge)).collect();
            let mirror = if line.is_3d_polyline() { 1.0 } else { facing(&line.normal)? };
            (curves::bulged(&vertices, line.is_closed()), line.is_closed(), mirror)
        }
        EntityType::Circle(c) => (circle(&c.center, c.radius, 0.0, TAU), true, facing(&c.normal)?),
        EntityType::Arc(arc) => {
            let (start, end) = (arc.start_angle.to_radians(), arc.end_angle.to_radians());
            let points = circle(&arc.center, arc.radius, start, curves::sweep(start, end));
            (points, false, facing(&arc.normal)?)
        }
        EntityType::Ellipse(oval) => {
            let major = Point::new(oval.major_axis.x, oval.major_axis.y);
            let ratio = oval.minor_axis_ratio * facing(&oval.normal)?;
            let sweep = curves::sweep(oval.start_parameter, oval.end_parameter);
            (curves::arc(flat(&oval.center), major, ratio, oval.start_parameter, sweep), false, 1.0)
        }
        EntityType::Spline(curve) => {
            let controls: Vec<_> = curve.control_points.iter().map(flat).collect();
            let degree = curve.degree_of_curve as usize;
            let points =
                curves::spline(degree, &curve.knot_values, &controls, &curve.weight_values)
                    .unwrap_or_else(|| curve.fit_points.iter().map(flat).collect());
            (points, curve.is_closed(), 1.0)
        }
        _ => return Ok(None),
    };
    let mut points: Vec<_> = points.iter().map(|p| Point::new(mirror * p.x, p.y)).collect();
    let (first, last) = points.first().zip(points.last()).ok_or("with no points")?;
    let meets = points.len() > 3 && first.distance(*last) < SNAP;
    points.truncate(points.len() - usize::from(meets));
    let is_ring = (closed || meets) && points.len() > 2;
    Ok(Some(if is_ring { polygon(vec![points]) } else { Shape::Line(points) }))
}

fn flat(point: &dxf::Point) -> Point {
    Point::new(point.x, point.y)
}

/// The sign of x in an entity's own frame, which faces down once it has been mirrored.
fn facing(normal: &Vector) -> Result<f64, &'static str> {
    let level = normal.x.hypot(normal.y) <= 1e-9 * normal.z.abs();
    if level { Ok(normal.z.signum()) } else { Err("in a tilted plane") }
}

/// Where a point of a block lands.
fn place(point: Point, (insert, block): &(&Insert, &Block)) -> Point {
    let x = (point.x - block.base_point.x) * insert.x_scale_factor;
    let y = (point.y - block.base_point.y) * insert.y_scale_factor;
    let (sin, cos) = insert.rotation.to_radians().sin_cos();
    let mirror = insert.extrusion_direction.z.signum();
    Point::new(
        mirror * (insert.location.x + x * cos - y * sin),
        insert.location.y + x * sin + y * cos,
    )
}

fn extended_data(entity: &Entity) -> String {
    let ours = entity.common.x_data.iter().filter(|data| data.application_name == DXF_APPLICATION);
    let pieces = ours.flat_map(|data| &data.items).filter_map(|item| match item {
        XDataItem::Str(piece) => Some(piece.as_str()),
        _ => None,
    });
    pieces.collect()
}

/// Drawings from before 2007 spell a character outside their code page as `\U+65AD`.
fn unescape(text: &str) -> String {
    let mut pieces = text.split("\\U+");
    let start = pieces.next().unwrap_or_default().to_string();
    pieces.fold(start, |done, piece| {
        let code = piece.get(..4).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        match code.and_then(char::from_u32) {
            Some(character) => format!("{done}{character}{}", &piece[4..]),
            None => format!("{done}\\U+{piece}"),
        }
    })
}
