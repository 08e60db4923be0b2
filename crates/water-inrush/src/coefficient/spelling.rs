//! How tables name P and M.

use inrush_fault_io::fold_name;

use super::{PRESSURE_COLUMN, THICKNESS_COLUMN};

/// The names of one of the two.
pub(super) struct Spelling {
    symbol: &'static str,
    column: &'static str,
    option: &'static str,
    /// Names that mean it if its unit follows them, with or without its symbol between.
    stems: &'static [&'static str],
    units: &'static [&'static str],
    /// Parts of the names that may mean it.
    clues: &'static [&'static str],
}

pub(super) const SPELLINGS: [Spelling; 2] = [
    Spelling {
        symbol: "P",
        column: PRESSURE_COLUMN,
        option: "--pressure",
        stems: &["water_pressure", "水压", "水压力", "含水层水压", "底板水压"],
        units: &["MPa", "兆帕"],
        clues: &["waterpressure", "aquiferpressure", "水压"],
    },
    Spelling {
        symbol: "M",
        column: THICKNESS_COLUMN,
        option: "--thickness",
        stems: &["aquiclude_thickness", "隔水层厚度", "隔水层厚", "底板隔水层厚度"],
        units: &["m", "米"],
        clues: &["aquiclude", "aquitard", "隔水层"],
    },
];

/// A name without its case, spaces and punctuation.
fn letters(name: &str) -> String {
    fold_name(name).replace(|c: char| !c.is_alphanumeric(), "")
}

impl Spelling {
    /// The place among `names` of the column `named`, or else of a usual name. A name without its unit is never taken.
    pub fn place(&self, named: Option<&str>, names: &[&str]) -> Option<usize> {
        let Some(named) = named else {
            return self
                .stems
                .iter()
                .find_map(|stem| names.iter().position(|name| self.spells(name, stem)));
        };
        let exact = names.iter().position(|&name| name == named);
        exact.or_else(|| names.iter().position(|name| letters(name) == letters(named)))
    }

    /// Whether `name` is `stem` and a unit. A symbol before the unit must stand apart from it, or mm would read as M in m.
    fn spells(&self, name: &str, stem: &str) -> bool {
        let folded = fold_name(name);
        let last = folded.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
        self.units.iter().any(|unit| {
            let is = |symbol| letters(name) == letters(&format!("{stem}{symbol}{unit}"));
            is("") || (is(self.symbol) && last == Some(&*letters(unit)))
        })
    }

    /// What to do when no column of `names` is known to hold it.
    pub fn advice(&self, names: &[&str]) -> String {
        let Self { symbol, column, option, .. } = self;
        let unit = self.units[0];
        let find = |clues: &[&str]| {
            names.iter().find(|name| clues.iter().any(|clue| letters(name).contains(clue)))
        };
        let aquifer =
            find(&["aquiferthickness", "含水层厚"]).filter(|_| *column == THICKNESS_COLUMN);
        match (find(self.clues), aquifer) {
            (Some(name), _) => {
                format!("if `{name}` is {symbol} in {unit}, give {option} \"{name}\"")
            }
            (None, Some(name)) => format!(
                "{symbol} needs a column `{column}`, or one named by {option} (`{name}` is the aquifer's thickness, not the aquiclude's)"
            ),
            (None, None) => format!("{symbol} needs a column `{column}`, or one named by {option}"),
        }
    }
}
