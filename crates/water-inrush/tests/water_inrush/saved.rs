use inrush_fault_core::seed;
use inrush_fault_io::model;
use inrush_fault_water_inrush::members::{Forest, Logistic, Networks, Svm, View};
use inrush_fault_water_inrush::{CaseReader, Ensemble, InrushModel, Learner, Lens, Member, Recipe};
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::{history, table};

/// Every kind of member and lens, kept small.
fn every_kind() -> Recipe {
    let members = [
        (Learner::Forest(Forest::default().trees(2).view(View::Fisher(1.0))), Lens::Ranks),
        (Learner::Svm(Svm::default().bags(1)), Lens::Whitened),
        (Learner::Logistic(Logistic::default()), Lens::Plain),
        (Learner::Networks(Box::new(Networks::default().count(1))), Lens::WhitenedRanks),
    ];
    InrushModel::builder().method(
        Ensemble::default()
            .folds(2)
            .selectivity(1.0)
            .members(members.map(|(learner, lens)| Member { learner, lens, weight: 1.0 }).into()),
    )
}

fn fit(recipe: Recipe) -> InrushModel {
    recipe.fit(&CaseReader::new("outcome").read(&history()).unwrap()).unwrap()
}

#[test]
fn a_loaded_model_predicts_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    for saved in
        [InrushModel::builder(), InrushModel::paper(), every_kind().min_recall(0.9)].map(fit)
    {
        model::save(&path, &saved).unwrap();
        let loaded: InrushModel = model::load(&path).unwrap();
        assert_eq!(loaded.assess(&history()).unwrap(), saved.assess(&history()).unwrap());
    }
}

#[test]
fn models_of_format_version_1_still_open() {
    let face = table(
        "mine,water_pressure_mpa,copy,aquiclude_thickness_m,dip,rock,grouted,seam\n\
         1,2.4,2.4,42,9,shale,0,7\n",
    );
    for (name, recorded) in [("ensemble", 0.69432), ("paper", 0.74116)] {
        let path = format!("{}/tests/fixtures/{name}-v1.json", env!("CARGO_MANIFEST_DIR"));
        let rows = model::load::<InrushModel>(path).unwrap().assess(&face).unwrap();
        approx::assert_abs_diff_eq!(rows[0].score, recorded, epsilon = 1e-4);
    }
}

/// The JSON pointer of every value, taking only the ends of long lists.
fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    found.push(at.into());
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| pointers(field, &format!("{at}/{name}"), found))
        }
        Value::Array(items) => {
            let ends = items
                .iter()
                .enumerate()
                .filter(|(place, _)| *place < 3 || place + 1 == items.len());
            ends.for_each(|(place, item)| pointers(item, &format!("{at}/{place}"), found));
        }
        _ => {}
    }
}

#[test]
fn a_damaged_model_is_refused_or_still_gives_scores() {
    let (whole, table) = (serde_json::to_value(fit(every_kind())).unwrap(), history());
    let (mut places, rng) = (Vec::new(), &mut seed::stream(0, 0));
    pointers(&whole, "", &mut places);
    let damages =
        [json!(0), json!(-1), json!(99), json!(u64::MAX), json!(1e300), json!(null), json!([])];
    for place in &places {
        let mut damaged = whole.clone();
        match damaged.pointer_mut(place).unwrap() {
            Value::Array(items) => drop(items.pop()),
            value => *value = damages.choose(rng).unwrap().clone(),
        }
        let rows = serde_json::from_value::<InrushModel>(damaged)
            .ok()
            .and_then(|model| model.assess(&table).ok());
        assert!(rows.iter().flatten().all(|row| (0.0..=1.0).contains(&row.score)), "{place}");
    }
}
