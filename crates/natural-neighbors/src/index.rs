use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use inrush_fault_core::{Progress, check};
use ndarray::{Array2, ArrayView2, AsArray, Ix2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::answers::Answers;
use crate::distance::{Found, Points, check_queries, check_rows};
use crate::distinct::Distinct;
use crate::kd::kd_tree;
use crate::partition::Partition;
use crate::small::SmallScan;
use crate::tiles::TileTree;

/// The most neighbours, over all queries, that one call returns: 16 GB of them.
pub const MAX_NEIGHBORS: usize = 1_000_000_000;

/// The queries that are searched together, one for each bit of a mask.
pub(crate) const BLOCK: usize = 64;

/// For more neighbours than this, the k-d tree is slower than tiles.
const MOST_FROM_KD_TREE: usize = 128;

/// A search over distinct rows.
pub(crate) trait Engine: Send + Sync + std::panic::RefUnwindSafe {
    /// The `k` nearest rows of each of 1 to [`BLOCK`] queries in turn, by distance and then row.
    fn nearest(&self, queries: &[&[f64]], k: usize) -> Vec<Found>;
}

/// The nearest rows of some queries: one row for each query, nearest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbors {
    /// Row numbers in the indexed matrix.
    pub rows: Array2<usize>,
    /// Their Euclidean distances.
    pub distances: Array2<f64>,
}

/// Rows arranged for exact nearest-neighbour search. It is saved as its rows and rebuilt on load.
///
/// ```
/// use natural_neighbors::{Index, ndarray::array};
///
/// let index = Index::new(&array![[0.0], [1.0], [1.0], [5.0]])?;
/// assert_eq!(index.neighbors(1)?.rows, array![[1], [2], [1], [1]]);
/// assert_eq!(index.query(&array![[4.0]], 2)?.distances, array![[1.0, 3.0]]);
/// # Ok::<(), natural_neighbors::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Array2<f64>", into = "Array2<f64>")]
pub struct Index {
    points: Points,
    distinct: Distinct,
    /// The first of each group of equal rows, in spatial order unless they are few.
    order: Vec<usize>,
    engine: Arc<dyn Engine>,
    /// Built when it is first needed.
    kd_tree: OnceLock<Option<Arc<dyn Engine>>>,
}

/// A query, and the indexed row that it is, if any.
type Query<'a> = (&'a [f64], Option<usize>);

impl Index {
    /// Indexes a copy of `x`, which has at least one row.
    pub fn new<'a>(x: impl AsArray<'a, f64, Ix2>) -> Result<Self, Error> {
        let x = x.into();
        check_rows(x)?;
        Ok(Self::of_points(Points::new(x)))
    }

    pub(crate) fn of_points(points: Points) -> Self {
        let distinct = Distinct::new(&points);
        let firsts = distinct.firsts();
        let (order, engine): (_, Arc<dyn Engine>) =
            if SmallScan::suits(firsts.len(), points.columns) {
                (
                    firsts.clone(),
                    Arc::new(SmallScan { points: points.select(&firsts), rows: firsts }),
                )
            } else {
                let leaf_len = TileTree::leaf_len(points.columns);
                let Partition { order, cuts } =
                    Partition::new(firsts, leaf_len, &|row| points.row(row));
                (order.clone(), Arc::new(TileTree::new(points.select(&order), order, &cuts)))
            };
        Self { points, distinct, order, engine, kd_tree: OnceLock::new() }
    }

    /// The number of rows indexed.
    #[expect(clippy::len_without_is_empty, reason = "an index is never empty")]
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// The rows indexed.
    pub fn rows(&self) -> ArrayView2<'_, f64> {
        self.points.view()
    }

    /// The `k` nearest indexed rows of each row of `x`.
    pub fn query<'a>(&self, x: impl AsArray<'a, f64, Ix2>, k: usize) -> Result<Neighbors, Error> {
        self.query_with_progress(x, k, Progress::NONE)
    }

    /// [`query`](Self::query), reporting to a callback that can cancel it.
    pub fn query_with_progress<'a>(
        &self,
        x: impl AsArray<'a, f64, Ix2>,
        k: usize,
        progress: Progress<'_>,
    ) -> Result<Neighbors, Error> {
        let x = x.into();
        check::columns(x.ncols(), self.points.columns)?;
        check_k(k, self.len(), x.nrows())?;
        check_queries(x)?;
        let queries = Points::new(x);
        let order = Partition::new(0..x.nrows(), BLOCK, &|query| queries.row(query)).order;
        self.search(&order, |query| (queries.row(query), None), k, progress)
    }

    /// The `k` nearest other rows of every indexed row. A row's copies count; the row does not.
    pub fn neighbors(&self, k: usize) -> Result<Neighbors, Error> {
        self.neighbors_with_progress(k, Progress::NONE)
    }

    /// [`neighbors`](Self::neighbors), reporting to a callback that can cancel it.
    pub fn neighbors_with_progress(
        &self,
        k: usize,
        progress: Progress<'_>,
    ) -> Result<Neighbors, Error> {
        check::shape(self.rows(), 2)?;
        check_k(k, self.len() - 1, self.len())?;
        let order: Cow<'_, [usize]> = match self.distinct.has_copies() {
            true => self.order.iter().flat_map(|&row| self.copies(row)).copied().collect(),
            false => Cow::from(&self.order),
        };
        self.search(&order, |row| (self.points.row(row), Some(row)), k, progress)
    }

    /// [`neighbors`](Self::neighbors) of only some indexed rows, in the order given.
    pub fn neighbors_of(&self, rows: &[usize], k: usize) -> Result<Neighbors, Error> {
        self.neighbors_of_with_progress(rows, k, Progress::NONE)
    }

    /// [`neighbors_of`](Self::neighbors_of), reporting to a callback that can cancel it.
    pub fn neighbors_of_with_progress(
        &self,
        rows: &[usize],
        k: usize,
        progress: Progress<'_>,
    ) -> Result<Neighbors, Error> {
        check::shape(self.rows(), 2)?;
        check_k(k, self.len() - 1, rows.len())?;
        rows.iter().try_for_each(|&row| check::count("row", row, 0, self.len() - 1))?;
        let order =
            Partition::new(0..rows.len(), BLOCK, &|query| self.points.row(rows[query])).order;
        self.search(&order, |query| (self.points.row(rows[query]), Some(rows[query])), k, progress)
    }

    /// Answers the queries numbered in `order`, a permutation, a block of that order at a time.
    fn search<'a>(
        &self,
        order: &[usize],
        query: impl Fn(usize) -> Query<'a> + Sync,
        k: usize,
        progress: Progress<'_>,
    ) -> Result<Neighbors, Error> {
        let answers = Answers::new(order.len(), k);
        let engine = self.engine(order.len(), k);
        let block_done = progress.counter("finding neighbours", order.len().div_ceil(BLOCK));
        // In a small index, a block is over before another thread could start.
        let fewest_blocks = 8 * BLOCK / self.len();
        order.par_chunks(BLOCK).with_min_len(fewest_blocks).try_for_each(|numbers| {
            let block: Vec<_> = numbers.iter().map(|&number| query(number)).collect();
            answers.store(numbers, &self.answer(engine, &block, k));
            block_done()
        })?;
        let (rows, distances) = answers.into_values();
        Ok(Neighbors { rows: matrix(rows, k), distances: matrix(distances, k) })
    }

    /// Tiles pay where queries lie close enough together to share them.
    fn engine(&self, queries: usize, k: usize) -> &dyn Engine {
        let scattered = queries <= self.order.len() / BLOCK && k <= MOST_FROM_KD_TREE;
        let kd_tree =
            scattered.then(|| self.kd_tree.get_or_init(|| kd_tree(&self.points, &self.order)));
        kd_tree.and_then(Option::as_deref).unwrap_or(&*self.engine)
    }

    /// The `k` nearest other rows of each query in turn.
    fn answer(&self, engine: &dyn Engine, block: &[Query<'_>], k: usize) -> Vec<Found> {
        let wanted = k + usize::from(block[0].1.is_some());
        let groups = wanted.min(self.distinct.len());
        // Copies lie together in a block and share one search.
        let same = |a: &Query<'_>, b: &Query<'_>| a.0 == b.0;
        let mut queries = Vec::with_capacity(block.len());
        queries.extend(block.chunk_by(same).map(|copies| copies[0].0));
        let found = engine.nearest(&queries, groups);
        let (mut all, mut with_copies) = (Vec::with_capacity(block.len() * k), Vec::new());
        for (copies, mut found) in block.chunk_by(same).zip(found.chunks(groups)) {
            if self.distinct.has_copies() {
                self.add_copies(found, wanted, &mut with_copies);
                found = &with_copies;
            }
            for &(_, row) in copies {
                let own = found[..k].iter().position(|found| Some(found.row) == row).unwrap_or(k);
                all.extend_from_slice(&found[..own]);
                all.extend_from_slice(found.get(own + 1..).unwrap_or_default());
            }
        }
        all
    }

    /// The `k` nearest rows, given the first rows of the nearest groups.
    fn add_copies(&self, firsts: &[Found], k: usize, all: &mut Vec<Found>) {
        all.clear();
        for &Found { squared, row } in firsts {
            if all.len() >= k && all[k - 1].squared < squared {
                break;
            }
            all.extend(self.copies(row).iter().take(k).map(|&row| Found { squared, row }));
        }
        Found::keep_nearest(all, k);
    }

    fn copies(&self, row: usize) -> &[usize] {
        self.distinct.members(self.distinct.group_of[row])
    }
}

fn check_k(k: usize, available: usize, queries: usize) -> Result<(), Error> {
    check::count("k", k, 1, available)?;
    let most = MAX_NEIGHBORS / queries.max(1);
    let expected = format_args!("at most {most} for {queries} queries; ask about fewer at a time");
    Ok(check::parameter("k", k, k <= most, expected)?)
}

fn matrix<T>(values: Vec<T>, columns: usize) -> Array2<T> {
    Array2::from_shape_vec((values.len() / columns, columns), values)
        .expect("the values are whole rows")
}

impl TryFrom<Array2<f64>> for Index {
    type Error = Error;

    fn try_from(rows: Array2<f64>) -> Result<Self, Error> {
        Self::new(&rows)
    }
}

impl From<Index> for Array2<f64> {
    fn from(index: Index) -> Self {
        matrix(index.points.values, index.points.columns)
    }
}

impl PartialEq for Index {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("shape", &self.rows().dim()).finish_non_exhaustive()
    }
}
