use inrush_fault_water_inrush::coefficient::Verdict;
use inrush_fault_water_inrush::{
    Assessment, CaseReader, Cases, Ensemble, Error, Folds, InrushModel, Novelty, Recipe, Table,
};
use ndarray::s;

use crate::{cloud_cases, clouds, history, table};

fn assess(rows: &str) -> Vec<Assessment> {
    let model = InrushModel::builder()
        .fit(&CaseReader::new("outcome").group("mine").read(&history()).unwrap())
        .unwrap();
    model
        .assess(&table(&format!(
            "seam,Rock,grouted,dip,aquiclude_thickness_m,copy,water_pressure_mpa\n{rows}"
        )))
        .unwrap()
}

#[test]
fn a_prediction_names_its_reasons_and_its_precedents() {
    let [wet, dry] = &assess("7,shale,0,6,39,3.2,3.2\n7,SHALE,0,9,44,1.1,1.1")[..] else {
        panic!()
    };
    assert!(wet.alarm && wet.class == 1 && !dry.alarm);
    assert_eq!(wet.pushed_up[0].factor, "water_pressure_mpa");
    assert_eq!((&*wet.similar[0].id, wet.similar[0].class), ("W8", 1));
    assert!(wet.novelties.is_empty() && dry.novelties.is_empty());
}

/// Checks each listed change against the row scored afresh without that factor.
fn assert_effects_are_exact(recipe: &Recipe, label: &str, past: &Table) {
    let model = recipe.fit(&CaseReader::new(label).read(past).unwrap()).unwrap();
    let (values, rows) = (model.values(past).unwrap(), model.assess(past).unwrap());
    let without = |factor: usize| {
        let mut values = values.clone();
        values.column_mut(factor).fill(f64::NAN);
        model.score(&values).unwrap()
    };
    let scores = Vec::from_iter((0..values.ncols()).map(without));
    for (place, row) in rows.iter().enumerate() {
        let class = if row.scores.len() == 2 { 1 } else { row.class };
        for (sign, listed) in [(1.0, &row.pushed_up), (-1.0, &row.pushed_down)] {
            let changes = scores.iter().map(|scores| row.score - scores[[place, class]]);
            let mut expected = Vec::from_iter(model.factors().iter().zip(changes));
            expected.retain(|(_, change)| sign * change >= 0.0005);
            expected.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            assert_eq!(listed.len(), expected.len().min(3));
            for (effect, (factor, change)) in listed.iter().zip(expected) {
                assert_eq!((&effect.factor, effect.change), (&factor.name, change));
            }
        }
    }
}

#[test]
fn a_listed_change_is_what_leaving_the_factor_out_does() {
    for recipe in [InrushModel::builder(), InrushModel::paper()] {
        assert_effects_are_exact(&recipe, "outcome", &history());
    }
    // More rows and factors than one block holds, and equal rows of different classes.
    let header = String::from_iter((0..34).map(|column| format!("x{column},")));
    let row = |row: usize| {
        let cell = |column: usize| format!("{}.5,", (row % 58 + 2).pow(2) * (column + 3) % 61);
        format!("{}{}\n", String::from_iter((0..34).map(cell)), ["a", "b", "c"][row % 3])
    };
    let wide = table(&format!("{header}grade\n{}", String::from_iter((0..70).map(row))));
    let recipe = InrushModel::builder().method(Ensemble::default().folds(1));
    assert_effects_are_exact(&recipe, "grade", &wide);
}

#[test]
fn rows_outside_the_past_cases_are_flagged() {
    let rows = assess(
        "7,shale,0,6,39,9,9\n7,granite,0,6,39,1.2,1.2\n7,,,,,1.2,1.2\n8,shale,0,6,39,1.2,1.2",
    );
    assert!(
        matches!(&rows[0].novelties[0], Novelty::OutOfRange { factor, .. } if factor == "water_pressure_mpa")
    );
    assert!(rows[0].novelties.contains(&Novelty::FarFromCases));
    assert!(rows[1].novelties.contains(&Novelty::NewCategory("rock".into())));
    assert!(rows[2].novelties.contains(&Novelty::MostlyMissing));
    assert_eq!((rows[2].missing.len(), rows[2].verdict()), (4, Verdict::Unknown));
    assert!(
        matches!(&rows[3].novelties[0], Novelty::OutOfRange { factor, .. } if factor == "seam")
    );
}

#[test]
fn an_exceeded_limit_raises_the_alarm_whatever_the_score() {
    let thin = &assess("7,limestone,1,9,18,1.1,1.1")[0];
    assert!(thin.class == 0 && thin.verdict() == Verdict::Exceeded && thin.alarm);
}

#[test]
fn columns_are_matched_by_name_and_a_missing_one_is_named() {
    let cases = cloud_cases(&[20, 10], 2.0, 0);
    let (model, values) = (InrushModel::builder().fit(&cases).unwrap(), cases.values());
    let reversed = values.slice(s![.., ..;-1]);
    assert_eq!(
        model.score_named(&["x4", "x3", "X2", "x1"], reversed).unwrap(),
        model.score(values).unwrap()
    );
    assert!(
        matches!(model.score_named(&["x4", "x3", "y", "x1"], reversed), Err(Error::MissingFactor(name)) if name == "x2")
    );
}

#[test]
fn the_order_of_the_columns_changes_nothing() {
    let (x, classes) = clouds(&[20, 10], 2.0, 0);
    let [forward, backward] = [x.view(), x.slice(s![.., ..;-1])].map(|x| {
        InrushModel::builder()
            .fit(&Cases::from_matrix(x, &classes).unwrap())
            .unwrap()
            .score(x)
            .unwrap()
    });
    assert_eq!(forward, backward);
}

#[test]
fn a_floor_with_no_aquiclude_gets_a_score_and_an_alarm() {
    assert!(
        assess("7,shale,0,6,0,1.2,1.2\n7,shale,0,6,0,3.2,3.2")
            .iter()
            .all(|row| row.alarm && row.score.is_finite())
    );
}

#[test]
fn a_rows_score_does_not_depend_on_the_other_rows() {
    let model = InrushModel::builder().fit(&cloud_cases(&[40, 15], 2.0, 1)).unwrap();
    let fresh = cloud_cases(&[1000, 100], 2.0, 2);
    let together = model.score(fresh.values()).unwrap();
    for row in [0, 63, 64, 1024, 1099] {
        let alone = model.score(fresh.values().slice(s![row..=row, ..])).unwrap();
        assert_eq!(alone.row(0), together.row(row));
    }
}

#[test]
fn the_thread_count_changes_nothing_and_the_seed_does() {
    let cases = cloud_cases(&[40, 15], 2.0, 3);
    for recipe in [InrushModel::builder(), InrushModel::paper()] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                (
                    recipe.fit(&cases).unwrap(),
                    recipe.cross_validate(&cases, &Folds::stratified(2)).unwrap(),
                )
            })
        });
        assert!(one == three);
        assert_ne!(
            recipe.seed(9).fit(&cases).unwrap().score(cases.values()).unwrap(),
            one.0.score(cases.values()).unwrap()
        );
    }
}
