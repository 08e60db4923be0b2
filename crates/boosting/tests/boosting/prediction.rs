//! Every route to a prediction against a plain walk down the trees.

use approx::assert_abs_diff_eq;
use boosting::ndarray::{Array2, ArrayView2, Axis, ShapeBuilder, s};
use boosting::{Booster, Classifier, Dataset, Importance, Node, Objective};

use crate::data::{OBJECTIVES, leaf, regression, table, targets};

fn walked(model: &Booster, x: ArrayView2<'_, f64>) -> Array2<f64> {
    Array2::from_shape_fn((x.nrows(), model.outputs()), |(row, output)| {
        let trees = model.trees().iter().skip(output).step_by(model.outputs());
        trees.fold(model.intercepts()[output], |sum, tree| sum + leaf(tree, x.row(row)).0)
    })
}

/// New rows, with cells on each threshold, just below it, and at the ends of the range.
fn probes(model: &Booster, scale: f64) -> Array2<f64> {
    let mut x = table(1100, model.columns(), 0.1, 99).0 * scale;
    let nodes = model.trees().iter().flat_map(|tree| tree.nodes());
    for (row, node) in (0..1000).zip(nodes) {
        if let Node::Split(split) = node {
            let below = split.threshold.next_down().max(f64::MIN);
            x[[row, split.column]] = if row % 2 == 0 { split.threshold } else { below };
        }
    }
    for (row, value) in (1000..).zip([f64::MIN, f64::MAX, 0.0, -0.0, 5e-324, 1e39, -1e39]) {
        x.row_mut(row).fill(value);
    }
    x
}

fn assert_walks(model: &Booster, x: ArrayView2<'_, f64>) {
    let expected = walked(model, x);
    for rows in [0, 1, 2, 64, 65, 512, 513, x.nrows()] {
        assert_eq!(model.margins(x.slice(s![..rows, ..])).unwrap(), expected.slice(s![..rows, ..]));
    }
    for (row, expected) in x.axis_chunks_iter(Axis(0), 1).zip(expected.outer_iter()) {
        assert_eq!(model.margins(row).unwrap().row(0), expected);
    }
    let singles = x.mapv(|cell| (cell as f32).clamp(f32::MIN, f32::MAX));
    let expected = walked(model, singles.mapv(f64::from).view());
    assert_eq!(model.margins(&singles).unwrap(), expected);
}

#[test]
fn trees_of_every_size_predict_as_they_are_walked() {
    for (objective, depth) in OBJECTIVES
        .into_iter()
        .zip([1, 4, 6])
        .chain([7, 8, 0].map(|depth| (Objective::SquaredError, depth)))
    {
        let (x, y) = table(3000, 11, 0.1, 1);
        let recipe = Booster::builder().objective(objective).rounds(9).max_depth(depth).lambda(0.0);
        let model = recipe.fit(&x, &targets(objective, &y)).unwrap();
        assert_walks(&model, probes(&model, 1.0).view());
    }
}

#[test]
fn many_trees_of_mixed_sizes_are_added_in_order() {
    let (x, y) = table(1000, 4, 0.1, 5);
    let data = Dataset::new(&x, &y).unwrap();
    let mut model = regression().rounds(70).max_depth(2).training(&data).fit().unwrap();
    for (rounds, depth) in [(2, 0), (61, 3)] {
        let recipe = regression().rounds(rounds).max_depth(depth).lambda(0.0);
        model = recipe.training(&data).continuing(&model).fit().unwrap();
    }
    assert!(model.trees()[70].leaves() > 256);
    assert_walks(&model, probes(&model, 1.0).view());
}

#[test]
fn many_shallow_trees_on_any_number_of_columns_predict_as_they_are_walked() {
    for (columns, rounds) in [(40, 65), (128, 130), (200, 130)] {
        let (x, y) = table(400, columns, 0.1, 6);
        let model = regression().rounds(rounds).max_depth(4).fit(&x, &y).unwrap();
        let used = model.importance(Importance::Splits).into_iter().filter(|&share| share > 0.0);
        assert!(used.count() > columns * 3 / 4);
        assert_walks(&model, probes(&model, 1.0).view());
    }
}

#[test]
fn values_that_single_precision_cannot_tell_apart_are_kept_apart() {
    let (x, y) = table(600, 3, 0.1, 2);
    let plain = regression().rounds(5).fit(&x, &y).unwrap().predict(&x).unwrap();
    for (scale, offset) in [(1e300, 0.0), (1e-300, 0.0), (1.0, 1e9)] {
        let x = &x * scale + offset;
        let model = regression().rounds(5).fit(&x, &y).unwrap();
        assert_eq!(model.predict(&x).unwrap(), plain);
        assert_walks(&model, probes(&model, scale).view());
    }
}

#[test]
fn a_column_may_have_more_thresholds_than_bins() {
    let mut model = None;
    for seed in 0..4 {
        let (x, y) = table(1000, 1, 0.1, seed);
        let (data, recipe) = (Dataset::new(&x, &y).unwrap(), regression().rounds(2).max_depth(0));
        let training = recipe.training(&data);
        model = Some(
            model.as_ref().map_or(training, |model| training.continuing(model)).fit().unwrap(),
        );
    }
    let model = model.unwrap();
    assert_walks(&model, probes(&model, 1.0).view());
}

#[test]
fn layout_and_precision_change_nothing() {
    let (x, y) = table(700, 19, 0.1, 3);
    let singles = x.mapv(|cell| cell as f32);
    let recipe = regression().rounds(5);
    let model = recipe.fit(&singles, &y).unwrap();
    let expected = model.predict(&singles).unwrap();
    assert_eq!(recipe.fit(&singles.mapv(f64::from), &y).unwrap(), model);

    let mut by_column = Array2::zeros(x.dim().f());
    by_column.assign(&singles);
    let mut spaced = Array2::from_elem((1400, 57), f32::INFINITY);
    spaced.slice_mut(s![..;-2, ..;3]).assign(&singles);
    let mut padded = Array2::from_elem((700, 30), f32::INFINITY);
    padded.slice_mut(s![.., 2..21]).assign(&singles);
    for view in [by_column.view(), spaced.slice(s![..;-2, ..;3]), padded.slice(s![.., 2..21])] {
        assert_eq!(recipe.fit(view, &y).unwrap(), model);
        assert_eq!(model.predict(view).unwrap(), expected);
        assert_eq!(model.predict(view.slice(s![..1, ..])).unwrap()[0], expected[0]);
    }
}

#[test]
fn probabilities_classes_and_predictions_agree() {
    let (x, y) = table(300, 3, 0.0, 4);
    for objective in [Objective::Logistic, Objective::Softmax] {
        let model = Booster::builder()
            .objective(objective)
            .rounds(10)
            .fit(&x, &targets(objective, &y))
            .unwrap();
        let (probabilities, predictions) =
            (model.probabilities(&x).unwrap(), model.predict(&x).unwrap());
        probabilities
            .outer_iter()
            .for_each(|row| assert_abs_diff_eq!(row.sum(), 1.0, epsilon = 1e-12));
        assert_eq!(model.scores(x.view()).unwrap(), probabilities);
        match objective {
            Objective::Logistic => assert_eq!(predictions, probabilities.column(1)),
            _ => assert_eq!(
                predictions,
                model.classify(x.view()).unwrap().mapv(|class| class as f64)
            ),
        }
    }
}
