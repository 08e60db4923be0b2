use inrush_fault_water_inrush::members::{Forest, Logistic, Networks, Svm, View};
use inrush_fault_water_inrush::{
    Cases, Classifier, Ensemble, Error, InrushModel, Pipeline, Progress,
};
use ndarray::{Array2, ArrayView2, Axis, concatenate, s};

use crate::{cloud_cases, clouds};

type Fitted = Result<Box<dyn Classifier>, Error>;
type Fit = fn(ArrayView2<'_, f64>, &[usize]) -> Fitted;

fn boxed(model: Result<impl Classifier + 'static, impl Into<Error>>) -> Fitted {
    model.map(|model| Box::new(model) as _).map_err(Into::into)
}

const ESTIMATORS: [Fit; 8] = [
    |x, y| boxed(Forest::random().trees(10).fit(x, y)),
    |x, y| boxed(Forest::default().trees(10).view(View::Rotated(3)).fit(x, y)),
    |x, y| boxed(Forest::default().trees(10).view(View::Fisher(1.0)).fit(x, y)),
    |x, y| boxed(Svm::default().fit(x, y)),
    |x, y| boxed(Logistic::default().fit(x, y)),
    |x, y| boxed(Networks::default().count(1).fit(x, y)),
    |x, y| boxed(Ensemble::default().fit(x, y)),
    |x, y| boxed(Pipeline::default().fit(x, y)),
];

#[test]
fn unusable_rows_are_refused_with_their_cause() {
    let (x, y) = clouds(&[12, 6], 6.0, 1);
    let with = |value: f64| {
        let mut x = x.clone();
        x[[3, 2]] = value;
        x
    };
    for fit in ESTIMATORS {
        let refusal = |x: ArrayView2<'_, f64>, y: &[usize]| fit(x, y).err().unwrap().to_string();
        assert!(refusal(x.slice(s![..0, ..]), &[]).contains("0 rows"));
        assert!(refusal(x.slice(s![..1, ..]), &[0]).contains("1 rows"));
        assert!(refusal(x.slice(s![.., ..0]), &y).contains("no columns"));
        assert!(refusal(x.view(), &[1; 18]).contains("one class"));
        assert!(refusal(x.view(), &y[1..]).contains("17 labels"));
        let model = fit(x.view(), &y).unwrap();
        for bad in [f64::NAN, f64::INFINITY] {
            assert!(refusal(with(bad).view(), &y).contains("row 3, column 2"));
            assert!(model.scores(with(bad).view()).is_err());
        }
        assert!(model.scores(x.slice(s![.., ..3])).is_err());
        assert_eq!(model.scores(x.slice(s![..0, ..])).unwrap().dim(), (0, 2));
        assert!(
            model.scores(with(f64::MAX).view()).iter().flatten().all(|score| score.is_finite())
        );
    }
}

#[test]
fn awkward_rows_get_right_answers() {
    let (x, y) = clouds(&[12, 6], 12.0, 2);
    let first = x.slice(s![.., ..1]);
    let variants = [
        (concatenate![Axis(1), x, Array2::ones((18, 1)), x], y.clone()),
        (concatenate![Axis(0), x, x], y.repeat(2)),
        (
            Array2::from_shape_fn((18, 70), |(row, column)| x[[row, column % 2]] + column as f64),
            y.clone(),
        ),
        (&x * 1e100, y.clone()),
        (&x * 1e-100, y.clone()),
        (first.select(Axis(0), &[0, 17]), vec![0, 1]),
        (x.clone(), y.iter().map(|class| 2 * class).collect()),
    ];
    for (estimator, fit) in ESTIMATORS.into_iter().enumerate() {
        for (variant, (x, y)) in variants.iter().enumerate() {
            let model = fit(x.view(), y).unwrap();
            assert_eq!(
                &model.classify(x.view()).unwrap().to_vec(),
                y,
                "estimator {estimator}, variant {variant}"
            );
            assert!(
                model
                    .scores(x.view())
                    .unwrap()
                    .outer_iter()
                    .all(|row| (row.sum() - 1.0).abs() < 1e-6)
            );
        }
        let constant = Array2::ones((18, 2));
        assert!(
            fit(constant.view(), &y)
                .unwrap()
                .scores(constant.view())
                .unwrap()
                .iter()
                .all(|score| score.is_finite())
        );
    }
}

#[test]
fn the_layout_of_a_view_changes_nothing() {
    let (wide, y) = clouds(&[20, 8], 2.0, 3);
    let strided = wide.slice(s![.., ..;-2]);
    let packed = strided.as_standard_layout();
    for fit in ESTIMATORS {
        assert_eq!(
            fit(strided, &y).unwrap().scores(strided),
            fit(packed.view(), &y).unwrap().scores(packed.view())
        );
    }
}

#[test]
fn settings_out_of_range_are_named() {
    let (x, y) = clouds(&[12, 6], 6.0, 4);
    let refusals = [
        (boxed(Forest::default().trees(usize::MAX).fit(&x, &y)), "trees"),
        (boxed(Forest::default().column_share(Some(f64::NAN)).fit(&x, &y)), "column_share"),
        (boxed(Forest::default().view(View::Rotated(0)).fit(&x, &y)), "rotated"),
        (boxed(Svm::default().cost(0.0).fit(&x, &y)), "cost"),
        (boxed(Logistic::default().penalty(-1.0).fit(&x, &y)), "penalty"),
        (boxed(Networks::default().count(0).fit(&x, &y)), "count"),
        (boxed(Ensemble::default().folds(0).fit(&x, &y)), "folds"),
        (boxed(Ensemble::default().selectivity(f64::NAN).fit(&x, &y)), "selectivity"),
        (boxed(Ensemble::default().members(Vec::new()).fit(&x, &y)), "members"),
    ];
    for (outcome, name) in refusals {
        assert!(outcome.err().unwrap().to_string().contains(name));
    }
    let cases = Cases::from_matrix(&x, &y).unwrap();
    assert!(
        InrushModel::builder()
            .min_recall(95.0)
            .fit(&cases)
            .unwrap_err()
            .to_string()
            .contains("below 1")
    );
}

#[test]
fn training_can_be_cancelled() {
    let stop = Progress::new(&|_| std::ops::ControlFlow::Break(()));
    for recipe in [InrushModel::builder(), InrushModel::paper()] {
        assert!(matches!(
            recipe.fit_with_progress(&cloud_cases(&[9, 5], 2.0, 5), stop),
            Err(Error::Cancelled(_))
        ));
    }
}
