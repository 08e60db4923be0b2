//! Tells the ground that is declared intact from the holes in it.

use inrush_fault_core::geometry::{Point, Shape};

/// Neighbours that were drawn to share an edge overlap by less than this share.
const SLIVER: f64 = 0.01;
const SCAN_LINES: u8 = 64;

/// Single rings. Ground is intact if it is in an outline and in no hole, whichever layers they came from.
#[derive(Default)]
pub(crate) struct Intact {
    pub outlines: Vec<Shape>,
    pub holes: Vec<Shape>,
}

impl Intact {
    /// Adds the polygons of one layer, and counts those that were taken as holes though they reach
    /// beyond the larger one.
    ///
    /// CAD has no holes, so a polygon that overlaps a larger one is taken to be cut out of it.
    pub fn add(&mut self, polygons: &[Shape]) -> usize {
        let mut outers = Vec::new();
        for polygon in polygons {
            let mut rings = polygon.parts().map(|ring| Shape::Polygon(vec![ring.to_vec()]));
            outers.extend(rings.next());
            self.holes.extend(rings);
        }
        outers.sort_by(|a, b| b.area().total_cmp(&a.area()));
        let boxes: Vec<_> = outers.iter().map(|outer| outer.bounds().unwrap_or_default()).collect();
        let mut straddling = 0;
        for (index, outer) in outers.iter().enumerate() {
            // An outline that is drawn twice is no hole in itself.
            if outers[..index].contains(outer) {
                continue;
            }
            let near = (0..index).filter(|&larger| boxes[larger].gap(boxes[index]) == 0.0);
            let share = near.map(|larger| share_within(outer, &outers[larger])).fold(0.0, f64::max);
            straddling += usize::from(share > SLIVER && share < 1.0 - SLIVER);
            if share > SLIVER { &mut self.holes } else { &mut self.outlines }.push(outer.clone());
        }
        straddling
    }
}

/// The share of `polygon` that lies in `other`, measured along level lines.
fn share_within(polygon: &Shape, other: &Shape) -> f64 {
    let bounds = polygon.bounds().unwrap_or_default();
    let (mut whole, mut shared) = (0.0, 0.0);
    for line in 0..SCAN_LINES {
        let share = (f64::from(line) + 0.5) / f64::from(SCAN_LINES);
        let Point { y, .. } = bounds.min.towards(bounds.max, share);
        let theirs = spans(other, y);
        for [west, east] in spans(polygon, y) {
            whole += east - west;
            shared += theirs
                .iter()
                .map(|[from, to]| (east.min(*to) - west.max(*from)).max(0.0))
                .sum::<f64>();
        }
    }
    shared / whole
}

/// The stretches of the level line at `y` that are inside `polygon`.
fn spans(polygon: &Shape, y: f64) -> Vec<[f64; 2]> {
    let mut crossings: Vec<f64> = polygon.segments().filter_map(|edge| edge.x_at(y)).collect();
    crossings.sort_by(f64::total_cmp);
    crossings.as_chunks().0.to_vec()
}
