use std::ops::ControlFlow;

use natural_neighbors::{Cancelled, Index, Neighbors, Progress, Step, squared_distance};
use ndarray::{Array2, Axis, s};
use proptest::prelude::*;

use crate::{full_scan, random};

fn list(nearest: &Neighbors, query: usize) -> Vec<(usize, f64)> {
    nearest
        .rows
        .row(query)
        .into_iter()
        .zip(nearest.distances.row(query))
        .map(|(&r, &d)| (r, d))
        .collect()
}

/// Checks every way to search, on up to about fifty of the indexed rows.
fn assert_exact(x: &Array2<f64>, queries: &Array2<f64>, k: usize) {
    let index = Index::new(x).unwrap();
    let found = index.query(queries, k).unwrap();
    for (query, values) in queries.outer_iter().enumerate() {
        assert_eq!(list(&found, query), full_scan(x, values)[..k], "query {query}");
        let alone = index.query(values.insert_axis(Axis(0)), k).unwrap();
        assert_eq!(list(&alone, 0), list(&found, query), "query {query} alone");
    }
    let some: Vec<_> = (0..x.nrows()).rev().step_by(x.nrows().div_ceil(50)).collect();
    let (of_all, of_some) = (index.neighbors(k).unwrap(), index.neighbors_of(&some, k).unwrap());
    for (place, &row) in some.iter().enumerate() {
        let mut expected = full_scan(x, x.row(row));
        expected.retain(|&(other, _)| other != row);
        assert_eq!(list(&of_all, row), expected[..k], "row {row}");
        assert_eq!(list(&of_some, place), expected[..k], "chosen row {row}");
    }
}

/// Changes the value at a row and column.
type Hardship = fn((usize, usize), f64) -> f64;

/// Ways to make rounding, ties or the tree's shape matter.
const HARDSHIPS: [Hardship; 11] = [
    |_, value| value,
    |_, value| (2.0 * value).round(),
    |_, value| (10.0 * value).round() * 0.1,
    |_, value| value + 1e12,
    |_, value| value * 1e139,
    |_, value| value * 1e-90,
    |_, value| (40.0 * value).exp(),
    |(_, column), value| if column % 2 == 0 { 3.0 } else { value },
    |(_, column), value| value * 1e4_f64.powi(column as i32 % 4),
    |(row, _), value| if row == 1 { value * 1e100 } else { value },
    |(row, _), value| (row % 3) as f64 + value * 1e-9,
];

fn hard(rows: usize, columns: usize, stream: u64, hardship: usize) -> Array2<f64> {
    let mut x = random(rows, columns, stream);
    x.indexed_iter_mut().for_each(|(place, value)| *value = HARDSHIPS[hardship](place, *value));
    x
}

#[test]
fn every_hardship_in_every_width_matches_a_full_scan() {
    for hardship in 0..HARDSHIPS.len() {
        for columns in [1, 2, 3, 7, 33] {
            assert_exact(&hard(700, columns, 1, hardship), &hard(20, columns, 2, hardship), 9);
        }
    }
}

#[test]
fn every_hardship_in_a_small_index_matches_a_full_scan() {
    for hardship in 0..HARDSHIPS.len() {
        for (rows, columns, k) in [(2, 1, 1), (57, 70, 56), (81, 13, 16), (256, 2, 9), (257, 2, 9)]
        {
            assert_exact(&hard(rows, columns, 1, hardship), &hard(11, columns, 2, hardship), k);
        }
    }
}

#[test]
fn every_hardship_with_many_neighbours_matches_a_full_scan() {
    for hardship in 0..HARDSHIPS.len() {
        for (columns, k) in [(2, 70), (2, 600), (7, 130)] {
            assert_exact(&hard(900, columns, 1, hardship), &hard(3, columns, 2, hardship), k);
        }
    }
}

#[test]
fn queries_far_outside_the_rows_match_a_full_scan() {
    for (columns, scale) in [(2, 1e6), (5, 1e6), (12, 1e30), (12, 1e139)] {
        assert_exact(&(random(600, columns, 1) * 1e-20), &(random(20, columns, 2) * scale), 4);
    }
}

#[test]
fn any_k_up_to_all_the_rows_matches_a_full_scan() {
    for k in [1, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 200, 699] {
        assert_exact(&random(700, 9, 1), &random(5, 9, 2), k);
        assert_exact(&hard(700, 5, 1, 1), &hard(5, 5, 2, 1), k);
    }
}

#[test]
fn rows_that_are_all_equally_far_apart_come_in_order() {
    assert_exact(&Array2::eye(300), &Array2::zeros((1, 300)), 5);
}

#[test]
fn rows_too_wide_for_the_cache_match_a_full_scan() {
    assert_exact(&random(600, 141, 1), &random(5, 141, 2), 3);
}

#[test]
fn queries_just_past_a_leaf_horizon_match_a_full_scan() {
    for scale in [2.0, 3.0, 5.0, 30.0] {
        assert_exact(&random(1100, 4, 1), &(random(100, 4, 2) * scale), 3);
    }
}

#[test]
fn the_distance_is_the_sum_of_squares() {
    let steps: Vec<_> = (1..=11).map(f64::from).collect();
    assert_eq!(squared_distance(&steps, &[0.0; 11]), 506.0);
}

#[test]
fn views_of_any_layout_give_the_same_answer() {
    let wide = random(12, 300, 1);
    let view = wide.slice(s![..;2, ..;-1]).reversed_axes();
    let copy = view.as_standard_layout();
    assert_eq!(
        Index::new(view).unwrap().query(view, 3),
        Index::new(&copy).unwrap().query(&copy, 3)
    );
}

#[test]
fn a_hundred_thousand_copies_share_one_search() {
    let x = random(2, 6, 1).select(Axis(0), &[0, 1].repeat(50_000));
    let nearest = Index::new(&x).unwrap().neighbors(2).unwrap();
    assert_eq!(list(&nearest, 99_999), [(1, 0.0), (3, 0.0)]);
}

#[test]
fn the_thread_count_changes_nothing() {
    let x = hard(5000, 6, 1, 2);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Index::new(&x).unwrap().neighbors(5).unwrap())
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn the_callback_can_cancel() {
    let stop = |_: Step<'_>| ControlFlow::Break(());
    let stopped =
        Index::new(&random(200, 4, 1)).unwrap().neighbors_with_progress(1, Progress::new(&stop));
    assert_eq!(stopped, Err(Cancelled.into()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_shape_matches_a_full_scan(
        rows in 2..600_usize,
        columns in 1..20_usize,
        k in 1..40_usize,
        hardship in 0..HARDSHIPS.len(),
        stream in 0..1000_u64,
    ) {
        let queries = hard(3, columns, stream + 1, hardship);
        assert_exact(&hard(rows, columns, stream, hardship), &queries, k.min(rows - 1));
    }
}
