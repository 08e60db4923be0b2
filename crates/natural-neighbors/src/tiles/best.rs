use fearless_simd::prelude::*;

use super::pool::Pool;
use super::ranking::Ranking;
use crate::distance::Found;

/// An ordered list takes about k² to fill, so longer ones are sorted only at the end.
const LONGEST_RANKING: usize = 64;

/// For each query, the `k` nearest of the rows that it was offered.
pub(super) enum Best<S: Simd> {
    Few(Ranking<S>),
    Many(Vec<Pool>),
}

impl<S: Simd> Best<S> {
    #[inline(always)]
    pub fn new(simd: S, queries: usize, k: usize) -> Self {
        match k <= LONGEST_RANKING {
            true => Self::Few(Ranking::new(simd, queries, k)),
            false => Self::Many((0..queries).map(|_| Pool::new(k)).collect()),
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, query: usize, found: Found) {
        match self {
            Self::Few(ranking) => ranking.offer(query, found),
            Self::Many(pools) => pools[query].offer(found),
        }
    }

    #[inline(always)]
    pub fn offer_all(&mut self, query: usize, found: &[Found]) {
        match self {
            Self::Few(ranking) => ranking.offer_all(query, found),
            Self::Many(pools) => pools[query].offer_all(found),
        }
    }

    /// A squared distance that the `k`th row is within. It is infinite while there are fewer.
    #[inline(always)]
    pub fn worst(&self, query: usize) -> f64 {
        match self {
            Self::Few(ranking) => ranking.worst(query),
            Self::Many(pools) => pools[query].worst,
        }
    }

    /// The rows of each query in turn, in order.
    #[inline(always)]
    pub fn into_found(self) -> Vec<Found> {
        match self {
            Self::Few(ranking) => ranking.into_found(),
            Self::Many(pools) => pools.into_iter().flat_map(Pool::into_found).collect(),
        }
    }
}
