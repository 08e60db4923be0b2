use inrush_fault_io::{Cell as Field, Error, table_bytes};
use ndarray::Axis;
use rayon::prelude::*;

use crate::input::names::{
    COEFFICIENT, FAULT_DENSITY, FAULT_DISTANCE, FRACTURE_DEPTH, PRESSURE, THICKNESS, THROW,
};
use crate::{Cell, Crossing, Grid, RiskMap, Suggestion, Working, Zone};

type Column<'a, Row> = (String, Box<dyn Fn(Row) -> Field<'a> + Sync + 'a>);

/// A table's columns, each a name and the way to fill it from a row.
struct Columns<'a, Row>(Vec<Column<'a, Row>>);

impl<'a, Row: Copy + Send> Columns<'a, Row> {
    fn text<T: Into<Field<'a>>>(
        &mut self,
        name: &str,
        of: impl Fn(Row) -> T + Sync + 'a,
    ) -> &mut Self {
        // A borehole factor may be called anything.
        let is_taken = self.0.iter().any(|column| column.0 == name);
        let name = if is_taken { format!("borehole_{name}") } else { name.into() };
        self.0.push((name, Box::new(move |row| of(row).into())));
        self
    }

    fn number(
        &mut self,
        name: &str,
        decimals: i32,
        of: impl Fn(Row) -> f64 + Sync + 'a,
    ) -> &mut Self {
        self.text(name, move |row| Field::rounded(of(row), decimals))
    }

    fn bytes(&self, rows: impl Iterator<Item = Row>) -> Result<Vec<u8>, Error> {
        let rows = rows.map(|row| self.0.iter().map(move |column| column.1(row)));
        table_bytes("table.csv".as_ref(), self.0.iter().map(|column| &column.0), rows)
    }
}

pub(super) fn cells(map: &RiskMap) -> Result<Vec<u8>, Error> {
    let mut columns = Columns::<((usize, usize), &Cell)>(Vec::new());
    columns
        .number("x", 3, |(_, cell)| cell.place.x)
        .number("y", 3, |(_, cell)| cell.place.y)
        .number(COEFFICIENT, 6, |(_, cell)| cell.coefficient.value)
        .text("limit", |(_, cell)| cell.limit)
        .number(FAULT_DISTANCE, 2, |(_, cell)| cell.fault_distance_m)
        .text("zone", |(_, cell)| cell.zone().name())
        .text("reasons", |(_, cell)| cell.reasons.to_string())
        .number("coefficient_low", 6, |(_, cell)| cell.coefficient.low)
        .number("coefficient_high", 6, |(_, cell)| cell.coefficient.high)
        .number("chance_over_limit", 3, |(_, cell)| cell.chance_over_limit)
        .number(PRESSURE, 4, |(_, cell)| cell.pressure_mpa.value)
        .number("water_pressure_mpa_low", 3, |(_, cell)| cell.pressure_mpa.low)
        .number("water_pressure_mpa_high", 3, |(_, cell)| cell.pressure_mpa.high)
        .number(THICKNESS, 3, |(_, cell)| cell.thickness_m.value)
        .number("aquiclude_thickness_m_low", 2, |(_, cell)| cell.thickness_m.low)
        .number("aquiclude_thickness_m_high", 2, |(_, cell)| cell.thickness_m.high)
        .number(THROW, 2, |(_, cell)| cell.fault_throw_m)
        .number(FAULT_DENSITY, 2, |(_, cell)| cell.fault_density_km_per_km2)
        .number("band_m", 1, |(_, cell)| cell.band_m)
        .number(FRACTURE_DEPTH, 1, |(_, cell)| cell.fracture_depth_m)
        .number("borehole_distance_m", 0, |(_, cell)| cell.borehole_distance_m)
        .text("surveyed", |(_, cell)| if cell.surveyed { "yes" } else { "no" });
    if map.aquifers().len() > 1 {
        columns.text("aquifer", |(_, cell)| map.aquifers()[cell.aquifer].as_str());
    }
    if map.model_threshold().is_some() {
        columns.number("model_score", 3, |(_, cell)| cell.model_score);
    }
    for (name, estimates) in map.factors() {
        let largest = estimates.iter().map(|estimate| estimate.value.abs()).fold(1e-9, f64::max);
        let decimals = (4 - largest.log10().floor() as i32).max(0);
        columns
            .number(name, decimals, move |(at, _)| estimates[at].value)
            .number(&format!("{name}_low"), decimals, move |(at, _)| estimates[at].low)
            .number(&format!("{name}_high"), decimals, move |(at, _)| estimates[at].high);
    }
    let (cells, Grid { rows, columns: width, .. }) = (map.cells(), *map.grid());
    let strips = (0..rows).into_par_iter().map(|row| {
        let cells = cells.index_axis_move(Axis(0), row).into_iter();
        columns.bytes((0..width).map(|column| (row, column)).zip(cells))
    });
    Ok(joined(&strips.collect::<Result<Vec<_>, _>>()?))
}

/// Tables with the same header as one. Those beyond ASCII start with a byte-order mark.
fn joined(tables: &[Vec<u8>]) -> Vec<u8> {
    let rows_start =
        |table: &[u8]| table.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let marked = tables.iter().find(|table| !table[0].is_ascii()).or(tables.first());
    let header = marked.map(|table| &table[..rows_start(table)]);
    Vec::from_iter(header.into_iter().chain(tables.iter().map(|table| &table[rows_start(table)..])))
        .concat()
}

pub(super) fn workings(map: &RiskMap) -> Result<Vec<u8>, Error> {
    let mut columns = Columns::<(&Working, u32)>(Vec::new());
    columns
        .text("rank", |(_, rank)| f64::from(rank))
        .text("name", |(w, _)| w.name.as_str())
        .text("kind", |(w, _)| w.kind.to_string())
        .text("zone", |(w, _)| w.zone.name())
        .text("reasons", |(w, _)| w.reasons.to_string())
        .number(PRESSURE, 3, |(w, _)| w.worst.pressure_mpa.value)
        .number(THICKNESS, 2, |(w, _)| w.worst.thickness_m.value)
        .number(COEFFICIENT, 5, |(w, _)| w.worst.coefficient.value)
        .number("coefficient_high", 5, |(w, _)| w.worst.coefficient.high)
        .text("limit", |(w, _)| w.worst.limit)
        .text("aquifer", |(w, _)| map.aquifers()[w.worst.aquifer].as_str())
        .number("x", 1, |(w, _)| w.worst.place.x)
        .number("y", 1, |(w, _)| w.worst.place.y)
        .number("pressure_drop_mpa", 3, |(w, _)| w.pressure_drop_mpa)
        .number("passing_drop_mpa", 3, |(w, _)| w.passing_drop_mpa)
        .text("unit", |(w, _)| w.unit().replace('²', "2"))
        .number("size", 1, |(w, _)| w.size);
    for zone in Zone::ALL.into_iter().rev() {
        columns.number(&format!("size_{zone}"), 1, move |(w, _)| w.size_by_zone[zone as usize]);
    }
    columns
        .number(FAULT_DISTANCE, 2, |(w, _)| w.fault_distance_m)
        .text("crossings", |(w, _)| Vec::from_iter(w.crossings.iter().map(crossing)).join("; "))
        .text("roadway_check", |(w, _)| {
            w.roadway.map(|check| if check.passes() { "passes" } else { "fails" })
        })
        .number("roadway_floor_needed_m", 2, |(w, _)| {
            w.roadway.map_or(f64::NAN, |check| check.needed_m)
        })
        .number("model_score", 3, |(w, _)| w.model_score)
        .text("not_assessed", |(w, _)| w.not_assessed.join(" "));
    columns.bytes(map.workings().iter().zip(1..))
}

fn crossing(Crossing { name, kind, place, along_m, .. }: &Crossing) -> String {
    let along = along_m.map_or(String::new(), |along_m| format!(" ({along_m:.1} m along)"));
    format!("{kind} {name} at {:.1} {:.1}{along}", place.x, place.y)
}

pub(super) fn suggestions(map: &RiskMap) -> Result<Vec<u8>, Error> {
    let mut columns = Columns::<(&Suggestion, u32)>(Vec::new());
    columns
        .text("rank", |(_, rank)| f64::from(rank))
        .number("x", 1, |(hole, _)| hole.place.x)
        .number("y", 1, |(hole, _)| hole.place.y)
        .text("zone", |(hole, _)| hole.zone.name())
        .number("doubt_removed", 3, |(hole, _)| hole.doubt_removed);
    columns.bytes(map.suggestions().iter().zip(1..))
}
