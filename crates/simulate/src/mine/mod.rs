//! One simulated mining district, with every file that the product reads. It describes no real mine.
//!
//! The layout is fixed, so that its risk map always has all four zones. The seed decides the
//! folds, the seismic noise, the boreholes and the cases.
//!
//! ```
//! use inrush_fault_simulate::mine::MineSimulator;
//!
//! let mine = MineSimulator::default().seed(7).simulate()?;
//! assert!(mine.boreholes.column("water_pressure_mpa").is_ok());
//! assert!(mine.files()?.iter().any(|(name, _)| *name == "survey.sgy"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boreholes;
mod layout;

use inrush_fault_core::geometry::Point;
use inrush_fault_core::seed;
use inrush_fault_io::{Layer, Table};
use inrush_fault_seismic::synthetic::Simulation;
use serde::{Deserialize, Serialize};

use crate::cases::{CaseSimulator, FACTOR_COLUMNS, ID_COLUMN};

/// The coordinate system of every file: CGCS2000, Gauss-Krüger zone 39.
pub const CRS: &str = "EPSG:4527";

const PLANNED_CASES: usize = 8;
/// The row and column of a bin that is far from every planted structure.
const QUIET_BIN: (usize, usize) = (120, 40);

/// Makes a [`Mine`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MineSimulator {
    /// The seed.
    pub seed: u64,
}

/// A simulated district, about 1.8 by 1 km.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mine {
    /// A 3D survey of its middle, with four small faults and a collapse column, and the truth about it.
    pub seismic: Simulation,
    /// A point on the seam to track it from: inline, crossline and time in ms.
    pub seam_point: (i32, i32, f64),
    /// Past cases, with their outcomes.
    pub cases: Table,
    /// Cases to assess, with no outcomes.
    pub planned_cases: Table,
    /// The boreholes.
    pub boreholes: Table,
    /// The faults that the mine knows without the survey.
    pub faults: Layer,
    /// A known collapse column, an unsealed borehole and a water-rich anomaly.
    pub structures: Layer,
    /// Ground that is declared intact.
    pub intact: Layer,
    /// Planned faces and roadways.
    pub plan: Layer,
}

/// Why a mine could not be simulated or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The cases could not be made.
    #[error(transparent)]
    Cases(#[from] crate::cases::Error),
    /// The survey could not be made.
    #[error(transparent)]
    Seismic(#[from] inrush_fault_seismic::Error),
    /// A table could not be made.
    #[error(transparent)]
    Table(#[from] inrush_fault_io::Error),
}

impl MineSimulator {
    inrush_fault_core::setters! { seed: u64 }

    /// The district. The same seed always gives the same one.
    pub fn simulate(&self) -> Result<Mine, Error> {
        let part = |number| seed::derive(self.seed, number);
        let seismic = layout::scene(part(0)).simulate()?;
        let (inline, crossline) = seismic.survey.grid().numbers(QUIET_BIN.0, QUIET_BIN.1);
        let time_ms = f64::from(seismic.horizon.times_ms()[QUIET_BIN]).round();
        Ok(Mine {
            seismic,
            seam_point: (inline, crossline, time_ms),
            cases: CaseSimulator::default().seed(part(1)).simulate()?,
            planned_cases: planned_cases(part(2))?,
            boreholes: boreholes::table(part(3))?,
            faults: layout::known_faults(),
            structures: layout::structures(),
            intact: layout::intact(),
            plan: layout::plan(),
        })
    }
}

impl Mine {
    /// The name and the bytes of each of its files, in ordinary formats that serve as templates.
    pub fn files(&self) -> Result<Vec<(&'static str, Vec<u8>)>, Error> {
        let Simulation { survey, horizon, labels, .. } = &self.seismic;
        let mut segy = Vec::new();
        survey.write_segy(&mut segy, &["SIMULATED SURVEY OF NO REAL MINE", CRS])?;
        let mut files = vec![
            ("survey.sgy", segy),
            ("horizon.txt", horizon.to_text(survey.grid()).into_bytes()),
            ("fault-labels.csv", labels.to_csv(survey.grid())?),
        ];
        let tables = [
            ("cases.csv", &self.cases),
            ("planned-cases.csv", &self.planned_cases),
            ("boreholes.csv", &self.boreholes),
        ];
        for (name, table) in tables {
            files.push((name, table.to_bytes(name)?));
        }
        let layers = [
            ("mine-faults.geojson", &self.faults),
            ("structures.geojson", &self.structures),
            ("intact.geojson", &self.intact),
            ("plan.geojson", &self.plan),
        ];
        files.extend(layers.map(|(name, layer)| (name, layer.to_geojson().into_bytes())));
        files.push(("SIMULATED.txt", NOTICE.into()));
        Ok(files)
    }
}

const NOTICE: &str = "The survey, the horizon, the fault labels, the cases, the boreholes and the map layers here are simulated.
They describe no real mine. Use them as templates, and use no model trained on them for a decision.
";

fn planned_cases(seed: u64) -> Result<Table, Error> {
    let cases = CaseSimulator::default().count(PLANNED_CASES).seed(seed).simulate()?;
    let factors: Vec<_> =
        FACTOR_COLUMNS.iter().map(|name| cases.column(name)).collect::<Result<_, _>>()?;
    let row = |row: usize| {
        let values = factors.iter().map(move |column| column.cell(row).into());
        [format!("simulated-planned-{}", row + 1).into()].into_iter().chain(values)
    };
    let names = [ID_COLUMN].into_iter().chain(FACTOR_COLUMNS);
    Ok(Table::from_rows("simulated planned cases", names, (0..PLANNED_CASES).map(row))?)
}

/// The place that is so many metres east and north of the district's corner.
fn at(east_m: f64, north_m: f64) -> Point {
    Point::new(39_482_000.0 + east_m, 3_921_000.0 + north_m)
}
