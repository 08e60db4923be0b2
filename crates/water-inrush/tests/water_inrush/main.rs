//! The crate against planted answers, scikit-learn's values and bad input.

mod bad_input;
mod cases;
mod evaluation;
mod members;
mod model;
mod oversample;
mod saved;

use inrush_fault_core::seed;
use inrush_fault_water_inrush::members::{Forest, Logistic};
use inrush_fault_water_inrush::{
    Cases, Ensemble, InrushModel, Learner, Lens, Member, Recipe, Table, TableReader,
};
use ndarray::Array2;
use rand::RngExt;
use rand_distr::StandardNormal;

/// Normal rows in four columns. Each class lies `gap` further along column 0 than the one before.
fn clouds(counts: &[usize], gap: f64, seed: u64) -> (Array2<f64>, Vec<usize>) {
    let classes: Vec<usize> =
        counts.iter().enumerate().flat_map(|(class, &count)| vec![class; count]).collect();
    let rng = &mut seed::stream(seed, 0);
    let x = Array2::from_shape_fn((classes.len(), 4), |(row, column)| {
        rng.sample::<f64, _>(StandardNormal)
            + if column == 0 { gap * classes[row] as f64 } else { 0.0 }
    });
    (x, classes)
}

fn cloud_cases(counts: &[usize], gap: f64, seed: u64) -> Cases {
    let (x, classes) = clouds(counts, gap, seed);
    Cases::from_matrix(&x, &classes).unwrap()
}

fn table(text: &str) -> Table {
    TableReader::default().parse("cases.csv", text.as_bytes()).unwrap()
}

/// Forty untidy cases. Those with a pressure of 3 or more are inrushes.
fn history() -> Table {
    let rows = (0..40).map(|case| {
        let (pressure, inrush) = if case % 4 == 0 { (3.0 + f64::from(case) / 40.0, "突水") } else { (1.0 + f64::from(case) / 50.0, "未突水") };
        let dip = if case % 7 == 3 { String::new() } else { (5 + case * 5 % 13).to_string() };
        let rock = ["shale", "sandstone", "limestone"][case as usize % if case % 4 == 0 { 2 } else { 3 }];
        let (thickness, grouted) = (38 + case * 7 % 11, u8::from(case % 4 == 1));
        format!("W{case},{},{pressure:.2},{pressure:.2},{thickness},{dip},{rock},{grouted},7,{inrush}\n", case % 5)
    });
    table(&format!(
        "face,mine,water_pressure_mpa,copy,aquiclude_thickness_m,dip,rock,grouted,seam,outcome\n{}",
        rows.collect::<String>()
    ))
}

fn only(learner: Learner) -> Recipe {
    InrushModel::builder().method(Ensemble::default().folds(1).members(vec![Member {
        learner,
        lens: Lens::Plain,
        weight: 1.0,
    }]))
}

/// A recipe that is quick enough to fit thousands of times.
fn linear() -> Recipe {
    only(Learner::Logistic(Logistic::default()))
}

/// A quick recipe that learns its training rows by heart, and so shows any leak.
fn memoriser() -> Recipe {
    only(Learner::Forest(Forest::default().trees(16)))
}
