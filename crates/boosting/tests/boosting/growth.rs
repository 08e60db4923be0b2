//! Which splits and leaves a tree gets.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use boosting::ndarray::{Array1, Array2, ArrayView1, Axis, array};
use boosting::{Booster, BoosterBuilder, Dataset, Importance, Monotone, Node, Objective, Tree};

use crate::data::{fixture, leaf, list, matrix, path, regression, table, targets};

/// The column and the gain of each split that `row` meets.
fn splits(tree: &Tree, row: ArrayView1<'_, f64>) -> Vec<(usize, f32)> {
    let split = |at: usize| match tree.nodes()[at] {
        Node::Split(split) => Some((split.column, split.gain)),
        Node::Leaf { .. } => None,
    };
    path(tree, row).into_iter().filter_map(split).collect()
}

/// XGBoost puts a threshold on a value and we put it halfway, so the trees are compared by what
/// they do to each row.
#[test]
fn small_trees_have_the_splits_leaves_and_importance_of_xgboost() {
    let fixture = fixture("grown");
    let (x, weights) = (matrix(&fixture["rows"]), list(&fixture["weights"]));
    for case in fixture["cases"].as_array().unwrap() {
        let settings = &case["settings"];
        println!("{settings}");
        let theirs = Booster::from_xgboost_json(&case["model"].to_string()).unwrap();
        let y = list(&fixture["targets"][settings["objective"].as_str().unwrap()]);
        let data = Dataset::new(&x, &y).unwrap().weights(&weights).unwrap();
        let data = data.base_margins(&Array2::<f64>::zeros((y.len(), theirs.outputs()))).unwrap();
        let recipe: BoosterBuilder = serde_json::from_value(settings.clone()).unwrap();
        let ours = recipe.training(&data).fit().unwrap();

        assert_eq!(ours.trees().len(), theirs.trees().len());
        for (ours, theirs) in ours.trees().iter().zip(theirs.trees()) {
            for row in x.outer_iter() {
                assert_abs_diff_eq!(leaf(ours, row).0, leaf(theirs, row).0, epsilon = 1e-5);
                assert_relative_eq!(leaf(ours, row).1, leaf(theirs, row).1, max_relative = 1e-5);
                assert_eq!(splits(ours, row).len(), splits(theirs, row).len());
                for (ours, theirs) in splits(ours, row).into_iter().zip(splits(theirs, row)) {
                    assert_eq!(ours.0, theirs.0);
                    assert_abs_diff_eq!(ours.1, theirs.1, epsilon = 2e-3);
                }
            }
        }
        let kinds = [Importance::Gain, Importance::Cover, Importance::Splits];
        for (kind, totals) in kinds.into_iter().zip(matrix(&case["importance"]).outer_iter()) {
            assert_abs_diff_eq!(ours.importance(kind), &totals / totals.sum(), epsilon = 1e-5);
        }
    }
}

/// The highest gain of any split of `rows` under squared error with λ = 1, found by trying each.
fn best_gain(x: &Array2<f64>, gradients: &Array1<f64>, rows: &[usize]) -> f64 {
    let score = |sum: f64, count: usize| sum * sum / (count as f64 + 1.0);
    let total: f64 = rows.iter().map(|&row| gradients[row]).sum();
    let mut best = 0.0_f64;
    for column in x.columns() {
        let mut sorted = rows.to_vec();
        sorted.sort_by(|&a, &b| column[a].total_cmp(&column[b]));
        let missing = rows.iter().filter(|&&row| column[row].is_nan()).count();
        for missing_left in [false, true] {
            sorted.rotate_right(usize::from(missing_left) * missing);
            let mut sum = 0.0;
            for (index, &[low, high]) in sorted.array_windows().enumerate() {
                sum += gradients[low];
                if column[low].total_cmp(&column[high]).is_ne() {
                    best = best
                        .max(score(sum, index + 1) + score(total - sum, rows.len() - index - 1));
                }
            }
        }
    }
    best - score(total, rows.len())
}

/// The shapes take every route through the histograms: large and small nodes, many groups of
/// columns, few bins, and columns that are mostly missing.
#[test]
fn every_split_is_the_best_that_its_rows_allow() {
    for (rows, columns, missing, levels) in [
        (60, 150, 0.0, 100.0),
        (400, 42, 0.1, 120.0),
        (9000, 19, 0.05, 120.0),
        (70_000, 3, 0.0, 1.0),
        (9001, 29, 0.05, 7.0),
        (5003, 6, 0.0, 1.0),
        (1500, 70, 0.0, 20.0),
        (3000, 40, 0.9, 50.0),
    ] {
        let (x, y) = table(rows, columns, missing, 2);
        let x = x.mapv(|cell| (cell * levels).round() + 0.0);
        let model = regression().rounds(1).learning_rate(1.0).max_depth(7).fit(&x, &y).unwrap();
        let (tree, gradients) = (&model.trees()[0], model.intercepts()[0] - &y);
        let mut members = vec![Vec::new(); tree.nodes().len()];
        for (index, row) in x.outer_iter().enumerate() {
            path(tree, row).into_iter().for_each(|node| members[node].push(index));
        }
        for (node, rows) in tree.nodes().iter().zip(&members) {
            match *node {
                Node::Split(split) => {
                    let best = best_gain(&x, &gradients, rows);
                    assert_relative_eq!(
                        f64::from(split.gain),
                        best,
                        epsilon = 5e-3,
                        max_relative = 1e-4
                    );
                }
                Node::Leaf { value, cover } => {
                    let sum = gradients.select(Axis(0), rows).sum();
                    assert_eq!(cover, rows.len() as f32);
                    assert_abs_diff_eq!(value, -sum as f32 / (cover + 1.0), epsilon = 1e-4);
                }
            }
        }
    }
}

#[test]
fn sampled_columns_of_a_large_table_give_the_tree_that_they_give_alone() {
    let (x, _) = table(33_000, 100, 0.05, 8);
    let y = x.map_axis(Axis(1), |row| row.fold(0.0, |sum, cell| sum + cell.max(0.0)));
    for share in [0.05, 0.3, 0.7] {
        let recipe = regression().rounds(1).max_depth(4);
        let sampled = recipe.clone().column_sample(share).fit(&x, &y).unwrap();
        let importance = sampled.importance(Importance::Splits);
        let used: Vec<usize> = (0..100).filter(|&column| importance[column] > 0.0).collect();
        let few = x.select(Axis(1), &used);
        let alone = recipe.fit(&few, &y).unwrap();
        assert_eq!(alone.predict(&few).unwrap(), sampled.predict(&x).unwrap());
    }
}

#[test]
fn depth_and_leaves_are_limited() {
    let (x, y) = table(2000, 4, 0.0, 3);
    for (depth, leaves, expected) in [(3, 0, 8), (3, 100, 8), (3, 5, 5), (0, 40, 40), (6, 1, 1)] {
        let model = regression().rounds(1).max_depth(depth).max_leaves(leaves).fit(&x, &y).unwrap();
        assert_eq!(model.trees()[0].leaves(), expected);
        assert!(depth == 0 || model.trees()[0].depth() <= depth);
    }
}

#[test]
fn a_tree_that_peels_off_one_row_at_a_time_stops_at_the_deepest_level() {
    let x = Array2::<f32>::eye(1100);
    let y = Array1::from_shape_fn(1100, |row| row as f64);
    let model = regression().rounds(1).max_depth(0).lambda(0.0).fit(&x, &y).unwrap();
    assert_eq!(model.trees()[0].depth(), 1000);
}

#[test]
fn being_missing_can_be_the_only_signal() {
    let x = Array2::from_shape_fn((100, 1), |(row, _)| if row < 30 { f64::NAN } else { 7.0 });
    let model = Booster::builder().fit(&x, &x.column(0).mapv(f64::is_nan)).unwrap();
    let risk = model.predict(&array![[f64::NAN], [7.0], [f64::MIN], [f64::MAX]]).unwrap();
    assert!(risk[0] > 0.9 && risk.iter().skip(1).all(|&risk| risk < 0.1), "{risk}");
}

#[test]
fn monotone_columns_never_move_the_margin_the_wrong_way() {
    for (seed, objective) in [(4, Objective::Logistic), (5, Objective::SquaredError)] {
        let (x, y) = table(1500, 4, 0.1, seed);
        let recipe =
            Booster::builder().objective(objective).rounds(30).max_leaves(seed as usize % 2 * 20);
        let recipe = recipe.row_sample(0.8).alpha(0.1).max_delta_step(1.0);
        let recipe = recipe.monotone(0, Monotone::Increasing).monotone(1, Monotone::Decreasing);
        let model = recipe.fit(&x, &targets(objective, &y)).unwrap();
        for (column, sign) in [(0, 1.0), (1, -1.0)] {
            let margins = |step: i32| {
                let mut x = x.clone();
                x.column_mut(column).fill(f64::from(step) / 20.0);
                model.margins(&x).unwrap() * sign
            };
            let sweep: Vec<_> = (-21..=21).map(margins).collect();
            assert!(
                sweep
                    .array_windows()
                    .all(|[low, high]| (high - low).iter().all(|&rise| rise >= 0.0))
            );
            assert!(column == 1 || (&sweep[42] - &sweep[0]).mean().unwrap() > 1.0);
        }
    }
}

#[test]
fn samples_take_their_share_of_rows_and_columns() {
    let (x, y) = table(4000, 10, 0.0, 6);
    let model = regression().rounds(20).row_sample(0.3).column_sample(0.2).fit(&x, &y).unwrap();
    for tree in model.trees() {
        let (mut rows, mut columns) = (0.0, std::collections::BTreeSet::new());
        for node in tree.nodes() {
            match node {
                Node::Split(split) => _ = columns.insert(split.column),
                Node::Leaf { cover, .. } => rows += cover,
            }
        }
        // The count is binomial, with a standard deviation of 29.
        assert!((rows - 1200.0).abs() < 130.0 && columns.len() == 2, "{rows}, {columns:?}");
    }
    let stumps = regression().rounds(60).max_depth(1).learning_rate(1e-6);
    let first_share =
        |recipe: BoosterBuilder| recipe.fit(&x, &y).unwrap().importance(Importance::Splits)[0];
    assert_eq!(first_share(stumps.clone()), 1.0);
    assert!((0.3..0.7).contains(&first_share(stumps.column_sample_per_split(0.5))));
}

#[test]
fn fewer_bins_allow_fewer_distinct_predictions() {
    let (x, y) = table(1000, 1, 0.0, 7);
    let data = Dataset::new(&x, &y).unwrap().max_bins(4).unwrap();
    let mut predictions = regression().training(&data).fit().unwrap().predict(&x).unwrap().to_vec();
    predictions.sort_by(f64::total_cmp);
    let counts: Vec<_> = predictions.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
    assert_eq!(counts, [250; 4]);
}
