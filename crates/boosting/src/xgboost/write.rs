use serde::Serialize;
use serde_json::{Value, json};

use super::{base_margin, refusal};
use crate::{Booster, Error, Node, Objective, Tree};

/// What XGBoost writes as the parent of a root.
const NO_PARENT: usize = i32::MAX as usize;

impl Booster {
    /// The model as text that XGBoost's `load_model` reads from a file named `*.json`.
    ///
    /// XGBoost works in single precision: it predicts what this model does for the same rows
    /// rounded to `f32`. The part of an intercept that a single `base_score` cannot hold goes into
    /// the first round's leaves.
    pub fn to_xgboost_json(&self) -> Result<String, Error> {
        let (objective, outputs, columns) = (self.objective(), self.outputs(), self.columns());
        let score = single(match objective {
            Objective::Logistic => {
                (1.0 + (-self.intercepts()[0]).exp()).recip().clamp(1e-5, 1.0 - 1e-5)
            }
            Objective::Softmax => 0.0,
            Objective::SquaredError => self.intercepts()[0],
        })?;
        let stump = Tree::constant(0.0);
        let count = self.trees().len().max(outputs);
        let tree = |id: usize| {
            let rest = self.intercepts().get(id).map(|all| all - base_margin(objective, score));
            let tree = self.trees().get(id).unwrap_or(&stump);
            Ok(json!(Arrays::new(tree, id, columns, rest.unwrap_or(0.0))?))
        };
        let classes = if objective == Objective::Softmax { outputs } else { 0 };
        let model = json!({
            "gbtree_model_param": { "num_parallel_tree": "1", "num_trees": count.to_string() },
            "iteration_indptr": Vec::from_iter((0..=count).step_by(outputs)),
            "tree_info": Vec::from_iter((0..outputs).cycle().take(count)),
            "trees": (0..count).map(tree).collect::<Result<Value, Error>>()?,
        });
        let learner = json!({
            "attributes": {},
            "feature_names": [],
            "feature_types": [],
            "gradient_booster": { "model": model, "name": "gbtree" },
            "learner_model_param": {
                "base_score": format!("{score:E}"),
                "boost_from_average": "0",
                "num_class": classes.to_string(),
                "num_feature": columns.to_string(),
                "num_target": "1",
            },
            "objective": loss(objective, classes),
        });
        Ok(json!({ "learner": learner, "version": [2, 0, 0] }).to_string())
    }
}

fn loss(objective: Objective, classes: usize) -> Value {
    let plain = |name| json!({ "name": name, "reg_loss_param": { "scale_pos_weight": "1" } });
    match objective {
        Objective::Logistic => plain("binary:logistic"),
        Objective::SquaredError => plain("reg:squarederror"),
        Objective::Softmax => json!({
            "name": "multi:softprob",
            "softmax_multiclass_param": { "num_class": classes.to_string() },
        }),
    }
}

fn single(value: f64) -> Result<f32, Error> {
    let beyond = || refusal(format!("{value:e} is beyond single precision; rescale the data"));
    Some(value as f32).filter(|single| single.is_finite()).ok_or_else(beyond)
}

/// The least `f32` that is not below `threshold`, which sends every `f32` the same way.
fn single_threshold(threshold: f64) -> Result<f32, Error> {
    let nearest = single(threshold.max(f32::MIN.into()))?;
    single(if f64::from(nearest) < threshold { nearest.next_up() } else { nearest }.into())
}

/// One tree, with an element of each array for each node.
#[derive(Default, Serialize)]
struct Arrays {
    base_weights: Vec<f32>,
    categories: [u8; 0],
    categories_nodes: [u8; 0],
    categories_segments: [u8; 0],
    categories_sizes: [u8; 0],
    default_left: Vec<u8>,
    id: usize,
    left_children: Vec<i64>,
    loss_changes: Vec<f32>,
    parents: Vec<usize>,
    right_children: Vec<i64>,
    split_conditions: Vec<f32>,
    split_indices: Vec<usize>,
    split_type: Vec<u8>,
    sum_hessian: Vec<f32>,
    tree_param: Value,
}

impl Arrays {
    /// `tree` with `shift` added to its leaves. The nodes go level by level, as XGBoost expects a
    /// right child straight after the left one.
    fn new(tree: &Tree, id: usize, columns: usize, shift: f64) -> Result<Self, Error> {
        let (covers, count) = (tree.covers(), tree.nodes().len());
        let mut arrays = Self {
            base_weights: vec![0.0; count],
            default_left: vec![0; count],
            id,
            left_children: vec![-1; count],
            loss_changes: vec![0.0; count],
            parents: vec![NO_PARENT],
            right_children: vec![-1; count],
            split_indices: vec![0; count],
            split_type: vec![0; count],
            tree_param: json!({
                "num_deleted": "0",
                "num_feature": columns.to_string(),
                "num_nodes": count.to_string(),
                "size_leaf_vector": "1",
            }),
            ..Self::default()
        };
        for (at, (index, left)) in tree.by_level().into_iter().enumerate() {
            if let Some(left) = left {
                arrays.left_children[at] = left as i64;
                arrays.right_children[at] = left as i64 + 1;
                arrays.parents.extend([at; 2]);
            }
            arrays.sum_hessian.push(single(covers[index])?);
            match tree.nodes()[index] {
                Node::Leaf { value, .. } => {
                    arrays.base_weights[at] = single(f64::from(value) + shift)?;
                    arrays.split_conditions.push(arrays.base_weights[at]);
                }
                Node::Split(split) => {
                    arrays.split_conditions.push(single_threshold(split.threshold)?);
                    arrays.split_indices[at] = split.column;
                    arrays.default_left[at] = split.missing_left.into();
                    arrays.loss_changes[at] = split.gain;
                }
            }
        }
        Ok(arrays)
    }
}
