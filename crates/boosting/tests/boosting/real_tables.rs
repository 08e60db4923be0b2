//! Held-out loss on the public tables under `INRUSH_FAULT_DATA`, beside XGBoost's and LightGBM's.

use std::collections::BTreeSet;
use std::path::Path;

use boosting::ndarray::{Array1, Array2, Axis};
use boosting::{Booster, Objective};

use crate::data::fixture;

/// A plain CSV file of numbers whose last column is the class.
fn read(path: &Path) -> (Array2<f64>, Array1<usize>) {
    let text = std::fs::read_to_string(path).unwrap();
    let rows: Vec<_> = text.lines().skip(1).map(|line| line.rsplit_once(',').unwrap()).collect();
    let names: BTreeSet<&str> = rows.iter().map(|row| row.1).collect();
    let classes = rows.iter().map(|row| names.range(..row.1).count()).collect();
    let cells = rows.iter().flat_map(|row| row.0.split(',')).map(|cell| cell.parse().unwrap());
    let cells = Array1::from_iter(cells);
    let shape = (rows.len(), cells.len() / rows.len());
    (cells.into_shape_with_order(shape).unwrap(), classes)
}

/// The log loss of the default settings over four sets of five folds, dealt 1 to 4 rows at a time.
fn held_out_loss(x: &Array2<f64>, y: &Array1<usize>) -> f64 {
    let several = y.iter().any(|&class| class > 1);
    let recipe = Booster::builder().objective(if several {
        Objective::Softmax
    } else {
        Objective::Logistic
    });
    let of_fold = |(run, fold): (usize, usize)| {
        let (test, train): (Vec<_>, Vec<_>) = (0..y.len()).partition(|row| row / run % 5 == fold);
        let model = recipe.fit(&x.select(Axis(0), &train), &y.select(Axis(0), &train)).unwrap();
        let shares = model.probabilities(x).unwrap();
        test.into_iter().map(|row| -shares[[row, y[row]]].ln()).sum::<f64>()
    };
    let folds = (1..5).flat_map(|run| (0..5).map(move |fold| (run, fold)));
    folds.map(of_fold).sum::<f64>() / (4 * y.len()) as f64
}

#[test]
fn held_out_loss_matches_xgboost_and_lightgbm() {
    let Some(folder) = std::env::var_os("INRUSH_FAULT_DATA") else { return };
    let mut sums = [0.0; 3];
    for (name, peers) in fixture("held_out").as_object().unwrap() {
        let (x, y) = read(&Path::new(&folder).join("tables").join(name));
        let [xgboost, lightgbm] = ["xgboost", "lightgbm"].map(|peer| peers[peer].as_f64().unwrap());
        let losses = [held_out_loss(&x, &y), xgboost, lightgbm];
        println!("{name:50} {losses:.4?}");
        // The best tables have losses near 0.01, to which a single row matters.
        assert!(losses[0] < 1.01 * xgboost.max(lightgbm) + 0.0005, "{name}: {losses:?}");
        sums = std::array::from_fn(|side| sums[side] + losses[side]);
    }
    println!("{:50} {sums:.4?}", "sum");
    assert!(sums[0] < 1.005 * sums[1].min(sums[2]), "{sums:?}");
}
