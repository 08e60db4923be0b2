//! `inspect`: says what a file holds, as the other commands will read it.

mod layer;
mod model;
mod seismic;
mod table;

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use inrush_fault::io::{Layer, read_bytes};
use inrush_fault::seismic::SegyFile;
use serde::Serialize;

use crate::console;
use crate::seismic_options::SurveyOptions;

#[derive(clap::Args)]
pub struct Inspect {
    /// SEG-Y, a horizon, fault labels, a table, a map layer or a model
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// What the file is [default: told from its content]
    #[arg(long = "as", value_name = "KIND")]
    kind: Option<Kind>,
    #[command(flatten)]
    reading: SurveyOptions,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Segy,
    /// A horizon or fault labels
    Picks,
    Table,
    /// GeoJSON or DXF
    Layer,
    Model,
}

/// What a file holds: as JSON, or as labelled lines.
trait Description: Serialize {
    fn lines(&self) -> Lines;
}

#[derive(Clone, Default)]
struct Lines(Vec<String>);

impl Lines {
    fn add(&mut self, label: &str, value: impl Display) -> &mut Self {
        // A file's own text must not steer the terminal.
        self.0.push(format!("{label:13} {value}").replace(char::is_control, " "));
        self
    }

    /// Adds a line for each value: none for `None` or an empty list.
    fn each(&mut self, label: &str, values: impl IntoIterator<Item = impl Display>) -> &mut Self {
        values.into_iter().fold(self, |lines, value| lines.add(label, value))
    }
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let path = &self.file;
        if self.kind.map_or_else(|| SegyFile::recognises(path), |kind| kind == Kind::Segy) {
            let reader = self.reading.segy.reader();
            return self.show(
                Kind::Segy,
                console::with_progress(|progress| reader.describe_with_progress(path, progress))?,
            );
        }
        let (bytes, picks) = (read_bytes(path)?, self.reading.horizon_reader());
        let layer = || Layer::parse(path, &bytes, self.reading.table.encoding);
        let guess = || match bytes.iter().find(|byte| byte.is_ascii_graphic()) {
            _ if layer::is_named_so(path) => Kind::Layer,
            Some(b'{') if layer().is_ok() => Kind::Layer,
            Some(b'{') => Kind::Model,
            _ if picks.recognises(&bytes) => Kind::Picks,
            _ => Kind::Table,
        };
        match self.kind.unwrap_or_else(guess) {
            Kind::Layer => self.show(Kind::Layer, layer::describe(layer()?)),
            Kind::Model => self.show(Kind::Model, model::describe(path, &bytes)?),
            Kind::Picks => self.show(Kind::Picks, picks.parse(path, &bytes)?.summary()),
            _ => self.show(Kind::Table, table::describe(&picks.table.parse(path, &bytes)?)),
        }
    }

    fn show(&self, kind: Kind, description: impl Description) -> Result<()> {
        #[derive(Serialize)]
        struct Tagged<D> {
            kind: Kind,
            #[serde(flatten)]
            description: D,
        }
        if self.json {
            console::json(&Tagged { kind, description })
        } else {
            console::say(description.lines().0.join("\n"))
        }
    }
}

/// Six significant digits.
fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// The first few of `names`.
fn listed(names: &[impl Display]) -> String {
    first_of(names, names.len())
}

/// The first few of `count` names.
fn first_of(names: impl IntoIterator<Item = impl Display>, count: usize) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.into_iter().take(SHOWN).map(|name| format!("{name:.60}")).collect();
    let more = if count > SHOWN { format!(" and {} more", count - SHOWN) } else { String::new() };
    shown.join(", ") + &more
}
