//! Bands, fault statistics and the limit that applies at each point.

use std::f64::consts::PI;

use inrush_fault_core::geometry::{Bounds, Shape};

use super::nearby::Nearby;
use super::{Assessor, NearFault};
use crate::{Cell, HazardKind, Reason};

impl Assessor<'_> {
    /// Fills in what the layers say of `cells`, whose bands are set, and lists the faults in reach.
    pub(super) fn place_structures(
        &self,
        cells: &mut [Cell],
        around: Bounds,
        slack_m: f64,
    ) -> Vec<NearFault> {
        let (settings, layers) = (self.settings, &self.inputs.layers);
        let widest = cells.iter().map(|cell| cell.band_m).fold(0.0, f64::max);
        let banded_m = widest + settings.intact_clearance_m + slack_m;
        let faults = layers.hazards.iter().filter(|hazard| hazard.kind == HazardKind::Fault);
        let nearest =
            faults.map(|fault| fault.shape.distance(around.centre())).fold(f64::INFINITY, f64::min);
        let searched_m =
            banded_m.max(settings.fault_reach_m).max(nearest + around.min.distance(around.max));
        let hazards = layers.hazards.iter().filter_map(|hazard| {
            let reach_m = if hazard.kind == HazardKind::Fault { searched_m } else { banded_m };
            Some((hazard, Nearby::new(&hazard.shape, around, reach_m)?))
        });
        let hazards: Vec<_> = hazards.collect();
        let areas = |shapes: &[Shape]| {
            Vec::from_iter(shapes.iter().filter_map(|shape| Nearby::new(shape, around, slack_m)))
        };
        let (intact, holes) = (areas(&layers.intact.outlines), areas(&layers.intact.holes));
        let surveyed = areas(&layers.surveyed);
        let per_m = 1000.0 / (PI * settings.fault_reach_m.powi(2));

        let mut in_reach = Vec::new();
        for (point, cell) in cells.iter_mut().enumerate() {
            let (place, mut is_clear) = (cell.place, true);
            for (hazard, near) in &hazards {
                let distance_m = near.distance(place);
                let (reason, band_m) = match hazard.kind {
                    HazardKind::Fault => (Reason::Fault, cell.band_m),
                    HazardKind::Suspect => (Reason::Anomaly, cell.band_m),
                    HazardKind::WaterRich => (Reason::Anomaly, settings.location_error_m),
                    _ => (Reason::Conduit, cell.band_m),
                };
                cell.reasons.add(reason, distance_m <= band_m + slack_m);
                is_clear &= distance_m > band_m + slack_m + settings.intact_clearance_m;
                if reason != Reason::Fault {
                    continue;
                }
                if distance_m < cell.fault_distance_m || cell.fault_distance_m.is_nan() {
                    (cell.fault_distance_m, cell.fault_throw_m) =
                        (distance_m, hazard.throw_m.unwrap_or(f64::NAN));
                }
                if distance_m <= settings.fault_reach_m {
                    // A fault that is drawn as a polygon has two sides.
                    let sides = if hazard.shape.is_polygon() { 2.0 } else { 1.0 };
                    cell.fault_density_km_per_km2 +=
                        per_m * near.length_within(place, settings.fault_reach_m) / sides;
                    let throw_m = hazard.throw_m.unwrap_or(settings.unknown_throw_m);
                    in_reach.extend(self.scorer.is_some().then_some(NearFault {
                        point,
                        throw_m,
                        distance_m,
                    }));
                }
            }
            let holds =
                |area: &Nearby| area.contains(place) && area.edge_distance(place) >= slack_m;
            is_clear &= holes
                .iter()
                .all(|hole| !hole.contains(place) && hole.edge_distance(place) >= slack_m);
            cell.limit = settings.rules.limits.of(is_clear && intact.iter().any(holds));
            cell.surveyed = surveyed.iter().any(|area| area.contains(place));
        }
        in_reach
    }
}
