//! The report of a fault detection.

mod map;
mod section;

use std::fmt::Display;

use inrush_fault_small_faults::{Coverage, Detection, DetectionLimit, Fault, SuspectKind, Trial};

use self::map::View;
use crate::{Chart, Colour, Marker, Page, Style, Table, number, percent};

/// The rows of one table. A longer list is of more use in a spreadsheet.
const MAX_ROWS: usize = 300;

/// The HTML report of a detection in the survey called `survey`: maps of the seam and of the
/// scores, sections across the largest faults, tables, and what could have been missed.
pub fn faults(detection: &Detection, survey: impl Display) -> String {
    let mut page = Page::new(format_args!("Faults in {survey}"));
    summary(&mut page, detection);
    let view = View::new(detection);
    page.heading("The seam and its faults");
    page.figure(view.seam(), "The seam's two-way time, with what was found on it.");
    page.figure(
        view.scores(),
        "The evidence of a fault in each bin. It ranks places; it is not a probability.",
    );
    missed(&mut page, detection);
    if !detection.sections.is_empty() {
        page.heading("Sections across the largest faults");
    }
    for cut in &detection.sections {
        page.figure(section::figure(cut), section::caption(cut));
    }
    page.heading("Faults");
    if detection.faults.is_empty() {
        page.paragraph("None was detected. That does not show that there is none.");
    }
    fault_table(&mut page, detection, &detection.faults);
    if !detection.possible_faults.is_empty() {
        page.heading("Possible faults");
        page.paragraph(
            "These are too faint or too small to count as faults. Look at each in the data.",
        );
        fault_table(&mut page, detection, &detection.possible_faults);
    }
    suspect_table(&mut page, detection);
    page.html()
}

fn summary(page: &mut Page, detection: &Detection) {
    let assessed = detection.bins(Coverage::Assessed) as f64 / detection.coverage.len() as f64;
    let limit = detection.limit.as_ref().map(DetectionLimit::reliable);
    page.facts([
        ("Faults", detection.faults.len().to_string()),
        ("Possible faults", detection.possible_faults.len().to_string()),
        ("Suspect places", detection.suspects.len().to_string()),
        ("Bins assessed", percent(assessed)),
        (
            "Found reliably from",
            limit.map_or("not measured".into(), |trial| trial.map_or("no throw".into(), throw)),
        ),
    ]);
    page.warning(
        "Ground where no fault is drawn is not shown to be safe. Small faults are often missed, \
         and some of those drawn may not exist. Confirm by drilling or in roadways.",
    );
    if detection.suspects.iter().any(|suspect| suspect.kind == SuspectKind::HorizonJump) {
        page.warning(
            "The horizon jumps at some of the suspect places. A jump may be a large fault that is \
             not drawn, or whose throw is understated.",
        );
    }
    let settings = [
        Some(format!("Method: {}.", detection.method)),
        detection.threshold.map(|least| format!("A fault scores at least {least:.2}.")),
        detection.dominant_hz.map(|hz| format!("The dominant frequency is {hz:.0} Hz.")),
        Some(match detection.velocity_m_per_s {
            Some(velocity) => format!("Throws in metres assume {velocity:.0} m/s."),
            None => "No velocity was given, so throws are in two-way time only.".into(),
        }),
    ];
    page.paragraph(settings.into_iter().flatten().collect::<Vec<_>>().join(" "));
    if !detection.notes.is_empty() {
        page.list(&detection.notes);
    }
}

fn throw(trial: &Trial) -> String {
    trial.throw_m.map_or(format!("{:.1} ms", trial.throw_ms), |metres| format!("{metres:.1} m"))
}

fn missed(page: &mut Page, detection: &Detection) {
    page.heading("What could have been missed");
    match &detection.limit {
        Some(limit) => limit_of_detection(page, limit),
        None => {
            page.warning(
                "The limit of detection was not measured: faults of any size may have been missed.",
            );
        }
    }
    let counts = Coverage::ALL.map(|coverage| (coverage, detection.bins(coverage)));
    let table = counts.iter().filter(|(_, bins)| *bins > 0).fold(
        Table::new(["Coverage", "Bins", "Share"]),
        |table, &(coverage, bins)| {
            let share = percent(bins as f64 / detection.coverage.len() as f64);
            match coverage {
                Coverage::Assessed => table.row(["Assessed".into(), bins.to_string(), share]),
                _ => table.flagged_row(
                    true,
                    [format!("Not assessed: {coverage}"), bins.to_string(), share],
                ),
            }
        },
    );
    page.table(table);
}

fn limit_of_detection(page: &mut Page, limit: &DetectionLimit) {
    page.warning(limit);
    let Some(largest) = limit.trials.last() else { return };
    let size = |trial: &Trial| trial.throw_m.unwrap_or(trial.throw_ms);
    let found = || limit.trials.iter().map(|trial| (size(trial), 100.0 * trial.found));
    let reliable = [0.0, size(largest)].map(|throw| (throw, 100.0 * DetectionLimit::RELIABLE));
    let unit = if largest.throw_m.is_some() { "m" } else { "two-way ms" };
    let chart = Chart::new(format_args!("Planted throw ({unit})"), "Found (%)")
        .y_range(0.0, 100.0)
        .line("Counts as reliable", Style::line(Colour::GREY, 1.0).dashed(), reliable)
        .line("", Style::line(Colour::BLUE, 2.0), found())
        .points("Planted faults", Style::marker(Marker::Circle, Colour::BLUE), found());
    let planted: usize = limit.trials.iter().map(|trial| trial.faults).sum();
    page.figure(
        chart.figure(),
        format_args!(
            "{planted} faults were planted in this survey's own traces and searched for again. \
             Real faults that are shorter or less sharp are harder to find."
        ),
    );
}

fn fault_table(page: &mut Page, detection: &Detection, faults: &[Fault]) {
    let rows = faults.iter().map(|fault| {
        let place = fault.greatest().map(|point| [point.row, point.column]);
        let facts = [
            number(fault.length_m, 0),
            number(fault.strike_deg, 0),
            fault.downthrown_side().unwrap_or("–").into(),
            number(fault.throw_ms, 1),
            number(fault.throw_m, 1),
            number(fault.confidence, 2),
        ];
        [fault.name()].into_iter().chain(place_cells(detection, place)).chain(facts)
    });
    let facts = [
        "Length (m)",
        "Strike (°)",
        "Downthrown",
        "Greatest throw (ms)",
        "Greatest throw (m)",
        "Confidence",
    ];
    add_table(page, &facts, rows);
}

fn suspect_table(page: &mut Page, detection: &Detection) {
    if detection.suspects.is_empty() {
        return;
    }
    page.heading("Suspect places").paragraph(
        "A lost reflection or a ring-shaped sag may be a collapse column, which conducts water. \
         A jump in the horizon may be a large fault.",
    );
    let rows = detection.suspects.iter().zip(1..).map(|(suspect, id)| {
        let centre = suspect.outline.bounds().map(|bounds| bounds.centre());
        let place = place_cells(detection, centre.map(|bin| [bin.y, bin.x]));
        [format!("S{id}")].into_iter().chain(place).chain([suspect.kind.to_string()])
    });
    add_table(page, &["Evidence"], rows);
}

/// A table whose rows are a name, the [`place_cells`] and `facts`.
fn add_table(page: &mut Page, facts: &[&str], rows: impl Iterator<Item: Iterator<Item = String>>) {
    let rows: Vec<_> = rows.collect();
    let count = rows.len();
    if count > 0 {
        let header = ["Name", "Inline", "Crossline", "Easting", "Northing"].iter().chain(facts);
        page.table(Table::new(header).rows(rows.into_iter().take(MAX_ROWS)));
    }
    if count > MAX_ROWS {
        page.paragraph(format_args!("These are the first {MAX_ROWS}; faults.csv has all {count}."));
    }
}

fn place_cells(detection: &Detection, position: Option<[f64; 2]>) -> [String; 4] {
    let grid = &detection.grid;
    let bin = position.and_then(|position| grid.nearest(position));
    let lines = bin.map(|(row, column)| grid.numbers(row, column));
    let point = position.and_then(|[row, column]| grid.point(row, column));
    [
        lines.map(|(inline, _)| inline.into()),
        lines.map(|(_, crossline)| crossline.into()),
        point.map(|point| point.x),
        point.map(|point| point.y),
    ]
    .map(|value| number(value, 0))
}
