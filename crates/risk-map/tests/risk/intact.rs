//! Ground in a hole never counts as intact, however the hole is drawn.

use inrush_fault_risk_map::{Feature, Layer, Shape, Site};
use proptest::prelude::*;

use crate::site::*;

type Block = ((f64, f64), (f64, f64));

const WHOLE: Block = ((0.0, 0.0), (600.0, 600.0));

fn separate(blocks: &[Block]) -> Layer {
    Layer::new(blocks.iter().map(|&(from, to)| block(from, to)))
}

/// One polygon whose later rings are holes, as in GeoJSON.
fn ringed(blocks: &[Block]) -> Layer {
    let rings = blocks.iter().map(|&(from, to)| block(from, to).shape.points().collect());
    Layer::new([Feature::new(Shape::Polygon(rings.collect()))])
}

fn declaring(layers: impl IntoIterator<Item = Layer>) -> Site {
    layers.into_iter().fold(uniform(3.2, 40.0), |site, layer| site.intact("i", layer))
}

/// Whether the higher limit applies at each easting, half-way up the site.
fn is_intact<const N: usize>(site: &Site, eastings: [f64; N]) -> [bool; N] {
    let map = map(site);
    eastings.map(|east| cell(&map, east, 305.0).limit > 0.06)
}

#[test]
fn holes_that_overlap_nest_or_touch_the_edge_are_all_cut_out() {
    let overlapping = [WHOLE, ((100.0, 200.0), (300.0, 400.0)), ((250.0, 250.0), (450.0, 350.0))];
    let nested = [WHOLE, ((100.0, 200.0), (450.0, 400.0)), ((250.0, 250.0), (300.0, 350.0))];
    let at_the_edge = [WHOLE, ((100.0, 200.0), (450.0, 600.0))];
    for blocks in [&overlapping[..], &nested, &at_the_edge] {
        for layer in [separate(blocks), ringed(blocks)] {
            let found = is_intact(&declaring([layer]), [55.0, 155.0, 275.0, 405.0, 505.0]);
            assert_eq!(found, [true, false, false, false, true], "{blocks:?}");
        }
    }
}

#[test]
fn a_hole_that_crosses_the_edge_is_not_intact_on_either_side() {
    let blocks = [((0.0, 0.0), (400.0, 600.0)), ((300.0, 200.0), (550.0, 400.0))];
    for layer in [separate(&blocks), ringed(&blocks)] {
        assert_eq!(is_intact(&declaring([layer]), [105.0, 355.0, 505.0]), [true, false, false]);
    }
    assert!(says(map(&declaring([separate(&blocks)])).not_assessed(), "taken as holes"));
}

#[test]
fn another_file_does_not_fill_a_hole_and_a_neighbour_is_none() {
    let holed = ringed(&[WHOLE, ((200.0, 200.0), (400.0, 400.0))]);
    assert_eq!(is_intact(&declaring([holed, separate(&[WHOLE])]), [105.0, 305.0]), [true, false]);
    let neighbours = separate(&[((0.0, 0.0), (350.2, 600.0)), ((350.0, 0.0), (600.0, 600.0))]);
    assert_eq!(is_intact(&declaring([neighbours]), [105.0, 505.0]), [true, true]);
    assert_eq!(is_intact(&declaring([separate(&[WHOLE, WHOLE])]), [305.0]), [true]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn no_cell_that_reaches_into_a_hole_is_intact(
        holes in prop::collection::vec((0.0..500.0, 0.0..500.0, 5.0..250.0, 5.0..250.0), 1..6),
    ) {
        let holes = holes.into_iter().map(|(x, y, width, height)| ((x, y), (x + width, y + height)));
        let blocks: Vec<Block> = [WHOLE].into_iter().chain(holes).collect();
        let holes = separate(&blocks[1..]).features;
        for layer in [separate(&blocks), ringed(&blocks)] {
            let map = coarse().cell_m(40.0).map(&declaring([layer])).unwrap();
            for cell in map.cells().iter().filter(|cell| cell.limit > 0.06) {
                prop_assert!(holes.iter().all(|hole| hole.shape.distance(cell.place) >= 20.0));
            }
        }
    }
}
