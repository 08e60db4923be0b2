//! Trees compiled to send a whole tile of bin codes to their leaves without branching.

use fearless_simd::{Level, dispatch, i8x64, prelude::*, u8x64};

use crate::bins::{Codes, Plane};
use crate::{Margins, Node, Split, TILE, Tree};

/// The most leaves that a byte can number.
const BYTE: usize = 256;

/// A split in terms of codes: a row goes left if its code plus `bias`, with a sign, is below `limit`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Test {
    pub plane: u32,
    /// Wraps the code of a missing value round to the bottom or the top.
    bias: i8,
    pub limit: i8,
}

impl Test {
    /// `planes` are in order of column and edge, and one of them has the split's threshold.
    pub fn new(split: &Split, planes: &[Plane]) -> Self {
        let plane = planes.partition_point(|plane| {
            (plane.column, plane.edges[plane.edges.len() - 1]) < (split.column, split.threshold)
        });
        let edge = planes[plane].edges.partition_point(|&edge| edge < split.threshold);
        let bias = if split.missing_left { i8::MIN } else { i8::MAX };
        Self { plane: plane as u32, bias, limit: ((edge + 1) as i8).wrapping_add(bias) }
    }

    #[inline(always)]
    pub fn goes_left(self, code: u8) -> bool {
        code.cast_signed().wrapping_add(self.bias) < self.limit
    }

    /// A bit for each of `codes`.
    #[inline(always)]
    pub fn which_go_left<S: Simd>(self, codes: u8x64<S>) -> u64 {
        (codes.bitcast::<i8x64<S>>() + self.bias).simd_lt(self.limit).to_bitmask()
    }
}

/// The trees of one output.
#[derive(Clone, Debug)]
pub(crate) struct Router {
    routes: Vec<Route>,
    /// The values of all trees, padded so that any byte can be added to where a tree's start.
    values: Vec<f64>,
}

#[derive(Clone, Debug)]
enum Route {
    Sweep(Sweep),
    /// Each row follows its own path, in a tree with more leaves than a byte can number.
    Walk {
        hops: Vec<Hop>,
        first_value: usize,
    },
}

/// Every split is tried on every row, a vector of rows at a time. Leaves are numbered from the
/// left, and a row carries the number of the first leaf below the node that it has reached.
#[derive(Clone, Debug)]
struct Sweep {
    moves: Vec<Move>,
    first_value: usize,
}

/// Sends the rows at `from` that go right on to `to`. Each byte is stored four times, because
/// filling a vector with a word from memory takes no shuffle.
#[derive(Clone, Copy, Debug)]
struct Move {
    plane: u32,
    bias: u32,
    limit: u32,
    from: u32,
    to: u32,
}

/// Both children of a leaf are the leaf itself.
#[derive(Clone, Copy, Debug)]
struct Hop {
    test: Test,
    children: [u32; 2],
}

impl Router {
    pub fn new<'t>(trees: impl IntoIterator<Item = &'t Tree>, planes: &[Plane]) -> Self {
        let mut values = Vec::new();
        let route = |tree: &Tree| {
            let first_value = values.len();
            if tree.leaves() <= BYTE {
                values.extend(tree.nodes().iter().filter_map(Node::value));
                Route::Sweep(Sweep { moves: moves(tree, planes), first_value })
            } else {
                values.extend(tree.nodes().iter().map(|node| node.value().unwrap_or(0.0)));
                Route::Walk { hops: hops(tree, planes), first_value }
            }
        };
        let routes = trees.into_iter().map(route).collect();
        values.extend([0.0; BYTE]);
        Self { routes, values }
    }

    /// Adds the trees' values, in order, for each row of tile number `tile` to `margins`.
    pub fn add(&self, codes: &Codes, tile: usize, margins: &mut Margins) {
        let (start, mut routes) = (tile * TILE, &self.routes[..]);
        loop {
            use Route::{Sweep, Walk};
            routes = match routes {
                [] => return,
                // Four at a time, a margin is loaded and stored a quarter as often.
                [Sweep(a), Sweep(b), Sweep(c), Sweep(d), rest @ ..] => {
                    self.add_swept([a, b, c, d], codes, start, margins);
                    rest
                }
                [Sweep(sweep), rest @ ..] => {
                    self.add_swept([sweep], codes, start, margins);
                    rest
                }
                [Walk { hops, first_value }, rest @ ..] => {
                    for (margin, leaf) in margins.iter_mut().zip(walk(hops, codes, start)) {
                        *margin += self.values[first_value + leaf as usize];
                    }
                    rest
                }
            };
        }
    }

    fn add_swept<const N: usize>(
        &self,
        trees: [&Sweep; N],
        codes: &Codes,
        start: usize,
        margins: &mut Margins,
    ) {
        let mut leaves = [[0; TILE]; N];
        for (tree, leaves) in trees.iter().zip(&mut leaves) {
            dispatch!(Level::new(), simd => sweep(simd, &tree.moves, codes, start, leaves));
        }
        let values: [&[f64; BYTE]; N] = trees.map(|tree| {
            self.values[tree.first_value..].first_chunk().expect("the values are padded")
        });
        for (row, margin) in margins.iter_mut().enumerate() {
            for tree in 0..N {
                *margin += values[tree][usize::from(leaves[tree][row])];
            }
        }
    }
}

fn moves(tree: &Tree, planes: &[Plane]) -> Vec<Move> {
    let compile = |(splits_before, (index, split)): (usize, (usize, &Split))| {
        let Test { plane, bias, limit } = Test::new(split, planes);
        let from = index - splits_before;
        let to = from + tree.children(index).map_or(0, |[_, right]| (right - index) / 2);
        let bytes = [bias.cast_unsigned(), limit.cast_unsigned(), from as u8, to as u8];
        let [bias, limit, from, to] = bytes.map(|byte| u32::from_ne_bytes([byte; 4]));
        Move { plane, bias, limit, from, to }
    };
    tree.splits().enumerate().map(compile).collect()
}

fn hops(tree: &Tree, planes: &[Plane]) -> Vec<Hop> {
    let compile = |(index, node): (usize, &Node)| Hop {
        test: match node {
            Node::Split(split) => Test::new(split, planes),
            Node::Leaf { .. } => Test::default(),
        },
        children: tree.children(index).unwrap_or([index; 2]).map(|child| child as u32),
    };
    tree.nodes().iter().enumerate().map(compile).collect()
}

#[inline(always)]
fn sweep<S: Simd>(simd: S, moves: &[Move], codes: &Codes, start: usize, leaves: &mut [u8; TILE]) {
    // Enough independent vectors to hide the latency of a move.
    const VECTORS: usize = 8;
    let lanes = S::u8s::LEN;
    for (part, leaves) in leaves.chunks_exact_mut(VECTORS * lanes).enumerate() {
        let mut at = [repeat(simd, 0); VECTORS];
        for step in moves {
            let codes =
                codes.span(step.plane as usize, start + part * VECTORS * lanes, VECTORS * lanes);
            let (bias, limit) = (repeat(simd, step.bias), repeat(simd, step.limit));
            let (from, to) = (repeat(simd, step.from), repeat(simd, step.to));
            for (vector, at) in at.iter_mut().enumerate() {
                let codes: S::i8s =
                    S::u8s::from_slice(simd, &codes[vector * lanes..][..lanes]).bitcast();
                *at = (at.simd_eq(from) & !(codes + bias).simd_lt(limit)).select(to, *at);
            }
        }
        for (at, leaves) in at.iter().zip(leaves.chunks_exact_mut(lanes)) {
            at.bitcast::<S::u8s>().store_slice(leaves);
        }
    }
}

#[inline(always)]
fn repeat<S: Simd>(simd: S, word: u32) -> S::i8s {
    S::u32s::splat(simd, word).bitcast()
}

/// Moves all unfinished rows down one level at a time, so that their loads overlap.
fn walk(hops: &[Hop], codes: &Codes, start: usize) -> [u32; TILE] {
    let mut at = [0; TILE];
    let mut moving: [u16; TILE] = std::array::from_fn(|row| row as u16);
    let mut count = TILE;
    while count > 0 {
        for index in 0..std::mem::take(&mut count) {
            let row = usize::from(moving[index]) % TILE;
            let Hop { test, children } = &hops[at[row] as usize];
            let left = test.goes_left(codes.span(test.plane as usize, start + row, 1)[0]);
            at[row] = children[usize::from(!left)];
            moving[count % TILE] = row as u16;
            count += usize::from(children[0] != children[1]);
        }
    }
    at
}
