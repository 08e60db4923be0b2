"""Exact nearest neighbours. Times include building the index, and every peer may use all cores."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, Literal

import faiss
import numpy as np
from harness import Case, Quality, Run, Tier, best_time, run_rust
from numpy.typing import NDArray
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors

Matrix = NDArray[np.float64]
Search = Callable[[Matrix, int], Any]
Task = Literal["every row", "new rows", "one at a time", "natural"]


def scipy_tree(x: Matrix) -> Search:
    tree = cKDTree(x)
    return lambda queries, k: tree.query(queries, k, workers=-1 if len(queries) > 1000 else 1)[0]


def pykdtree_tree(x: Matrix) -> Search:
    tree = KDTree(np.ascontiguousarray(x))
    return lambda queries, k: tree.query(np.ascontiguousarray(queries), k)[0]


def sklearn_scan(x: Matrix) -> Search:
    index = NearestNeighbors(algorithm="brute").fit(x)
    return lambda queries, k: index.kneighbors(queries, k)[0]


def faiss_scan(x: Matrix) -> Search:
    """Single precision, so its distances are close and not exact."""
    index: Any = faiss.IndexFlatL2(x.shape[1])
    index.add(x)
    return lambda queries, k: np.sqrt(index.search(queries, k)[0].clip(0))


PEERS = {"SciPy": scipy_tree, "pykdtree": pykdtree_tree, "scikit-learn": sklearn_scan, "Faiss": faiss_scan}
# Trees are many times slower than scans in many columns, and scans than trees on many narrow rows.
TREES, SCANS = ["SciPy", "pykdtree"], ["scikit-learn", "Faiss"]


def time_peer(name: str, task: Task, x: Matrix, queries: Matrix, k: int) -> Run:
    build = PEERS[name]
    if task == "every row":
        return best_time(lambda: build(x)(x, k + 1)[:, 1:])
    if task == "new rows":
        return best_time(lambda: build(x)(queries, k))
    search = build(x)
    return best_time(lambda: np.vstack([search(row[None], k) for row in queries]))


def same_distances(ours: dict[str, Matrix], theirs: Any) -> Quality:
    error = np.abs(ours["distances"] - theirs.reshape(ours["distances"].shape)).max() / ours["distances"].max()
    return Quality(error < (1e-3 if theirs.dtype == np.float32 else 1e-7), f"distances differ by {error:.0e}")


def cases(seed: int) -> Iterator[Case]:
    def case(
        tier: Tier,
        rows: int,
        columns: int,
        peers: Sequence[str],
        k: int = 16,
        task: Task = "every row",
        note: str = "",
        change: Callable[[Matrix], Matrix] = lambda x: x,
    ) -> Case:
        @cache
        def data() -> tuple[Matrix, Matrix]:
            rng = np.random.default_rng([seed, rows, columns])
            return change(rng.standard_normal((rows, columns))), rng.standard_normal((1000, columns))

        def ours() -> Run:
            return run_rust("neighbors", task=task, x=data()[0], queries=data()[1], k=k)

        def theirs(name: str) -> Run:
            return time_peer(name, task, *data(), k)

        what = {
            "every row": f"{k} neighbours of every row",
            "new rows": f"{k} neighbours of 1,000 new rows",
            "one at a time": f"{k} neighbours of 1,000 rows, one at a time",
            "natural": "natural neighbours",
        }[task]
        name = f"{what}: {rows:,} x {columns}{note}"
        runs = {peer: partial(theirs, peer) for peer in peers}
        return Case(name, tier, ours, runs, same_distances, 3 if tier == "goal" else 2)

    yield case("goal", 100_000, 6, TREES)
    yield case("goal", 20_000, 12, TREES + SCANS)
    yield case("goal", 20_000, 30, SCANS)

    yield case("shape", 80, 12, TREES + SCANS)
    yield case("shape", 400, 12, TREES + SCANS)
    yield case("shape", 100_000, 2, TREES)
    yield case("shape", 100_000, 3, TREES)
    yield case("shape", 2_000, 500, SCANS)
    yield case("shape", 10_000, 12, SCANS, k=1)
    yield case("shape", 10_000, 12, SCANS, k=200)
    yield case("shape", 20_000, 6, TREES, note=", few values", change=np.round)
    yield case("shape", 20_000, 6, TREES, note=", heavy tails", change=lambda x: np.exp(3 * x))
    yield case("shape", 10_000, 12, SCANS, note=", column-major", change=np.asfortranarray)
    yield case("shape", 50_000, 12, TREES + SCANS, task="new rows")
    yield case("shape", 20_000, 2, TREES, task="one at a time")
    yield case("shape", 20_000, 12, TREES + ["Faiss"], task="one at a time")

    yield case("large", 1_000_000, 6, [])
    yield case("large", 200_000, 12, [])
    yield case("large", 200_000, 30, [])
    yield case("large", 1_000_000, 6, [], task="natural")
