//! `demo`: the whole story on one simulated mine, told by the ordinary commands.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use inrush_fault::io::Outputs;
use inrush_fault::seismic::PaperSection;
use inrush_fault::simulate::mine::{CRS, Mine, MineSimulator};

use crate::{Arguments, console};

#[derive(clap::Args)]
pub struct Demo {
    /// Folder for the simulated input files, with the results in `results` inside it
    #[arg(long, value_name = "DIR", default_value = "inrush-fault-demo")]
    out: PathBuf,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let folder = self.out.display();
        let mine = MineSimulator::default().simulate()?;
        write_inputs(&self.out, &mine)?;
        console::say(format_args!(
            "Everything here is simulated and describes no real mine.\n\
             The commands below run in {folder}, whose input files serve as templates."
        ))?;
        env::set_current_dir(&self.out).with_context(|| format!("cannot enter {folder}"))?;
        for ((title, commands), number) in story(&mine).into_iter().zip(1..) {
            console::say(format_args!("\n== {number}. {title} =="))?;
            for command in commands {
                let line = format!("inrush-fault {command}");
                console::say(format_args!("\n$ {line}"))?;
                Arguments::try_parse_from(line.split_whitespace())?.command.run()?;
            }
        }
        console::say("\nOpen these in a browser:")?;
        ["results/risk/report.html", "results/faults/report.html", "results/evaluation.html"]
            .iter()
            .try_for_each(|report| {
                console::say(format_args!("  {}", self.out.join(report).display()))
            })
    }
}

/// Stops at a file that differs from ours: it may be a template that the user has filled in.
fn write_inputs(folder: &Path, mine: &Mine) -> Result<()> {
    let mut files: Vec<_> =
        mine.files()?.into_iter().map(|(name, bytes)| (folder.join(name), bytes)).collect();
    for (name, seed) in [("section-known", 0), ("section-new", 1)] {
        let section = PaperSection::default().noise(0.01).seed(seed).files()?;
        files.extend(section.map(|(file, bytes)| (folder.join(name).join(file), bytes)));
    }
    let mut outputs = Outputs::default();
    for (path, bytes) in files {
        ensure!(
            !path.is_file() || fs::read(&path).is_ok_and(|found| found == bytes),
            "{} exists and is not the demo's own file; give another folder with --out",
            path.display()
        );
        outputs.stage(path, bytes)?;
    }
    crate::saving::commit(outputs).map(drop)
}

fn story(mine: &Mine) -> [(&'static str, Vec<String>); 5] {
    let (inline, crossline, time_ms) = mine.seam_point;
    [
        (
            "The two papers' methods, as published",
            vec![
                "inrush evaluate cases.csv --label inrush --method paper".into(),
                "fault train section-known/survey.sgy --horizon section-known/horizon.txt \
                 --labels section-known/faults.csv --method paper --out results/paper-faults.json"
                    .into(),
                "fault detect section-new/survey.sgy --horizon section-new/horizon.txt \
                 --model results/paper-faults.json --out results/paper-faults"
                    .into(),
            ],
        ),
        (
            "Follow the seam through the mine's survey",
            vec![
                "inspect survey.sgy".into(),
                format!("horizon track survey.sgy --seed {inline},{crossline},{time_ms} --out results/seam.csv"),
            ],
        ),
        (
            "Find its faults, with no labels",
            vec!["fault detect survey.sgy --horizon results/seam.csv --velocity 3200 --out results/faults".into()],
        ),
        (
            "Learn from past inrush cases",
            vec![
                "inrush evaluate cases.csv --label inrush --report results/evaluation.html".into(),
                "inrush train cases.csv --label inrush --out results/inrush.json".into(),
                "inrush predict results/inrush.json planned-cases.csv --out results/predictions.csv".into(),
            ],
        ),
        (
            "Map the risk and rank the planned workings",
            vec![format!(
                "risk map --boreholes boreholes.csv --faults results/faults/faults.geojson \
                 --faults mine-faults.geojson --structures structures.geojson --intact intact.geojson \
                 --plan plan.geojson --model results/inrush.json --crs {CRS} --out results/risk"
            )],
        ),
    ]
}
