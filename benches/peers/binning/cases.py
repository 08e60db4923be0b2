"""Supervised binning into at most six bins, each with at least 5% of the rows.

Ours are made by ChiMerge where its test of significance guards a short column against noise, and
otherwise by the optimal search. Bins are judged by their log loss on new rows: the information
value of the training rows also rewards fitting noise. In long columns that value must also
reach 99% of the peer's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from harness import Case, Quality, Run, Tier, best_time, run_rust
from numpy.typing import NDArray

MAX_BINS, MIN_SHARE = 6, 0.05
# The most rows of a short column. Beyond it toad's ChiMerge, whose time is quadratic, is left out.
SHORT = 5000
# From this many rows on, little of the information value is noise.
LONG = 100_000

Floats = NDArray[np.float64]
Labels = NDArray[np.int32]
Cutter = Callable[[Floats, Labels], Any]


def optbinning_cutter(monotone: bool) -> Cutter:
    from optbinning import OptimalBinning

    trend = "auto_asc_desc" if monotone else None
    new = partial(OptimalBinning, max_n_bins=MAX_BINS, min_bin_size=MIN_SHARE, monotonic_trend=trend)
    return lambda x, y: new().fit(x, y).splits


def toad_cutter(method: str) -> Cutter:
    import toad

    merge = {"chi": partial(toad.ChiMerge, constraint_mode="all"), "tree": toad.DTMerge}[method]
    return lambda x, y: merge(x, y, n_bins=MAX_BINS, min_samples=MIN_SHARE)


def fastbinning_cutter(missing: float) -> Cutter:
    from fastbinning import NumericalBinning

    # It steers the sizes of its bins towards the middle of these two limits, which it takes as
    # shares of the values that are present, not of all rows.
    new = partial(NumericalBinning, MAX_BINS, MIN_SHARE / (1 - missing), min(1.0, 0.3 / (1 - missing)))
    return lambda x, y: [found.range[1] for found in new().fit(x, y) if not found.is_missing][:-1]


@dataclass(frozen=True)
class Problem:
    seed: int
    rows: int
    monotone: bool = False
    columns: int = 18
    missing: float = 0.0
    few_values: bool = False
    step: int = 1
    balanced: bool = False
    """Half the rows are positive, not a fifth. Otherwise fastbinning gives up, and returns one bin."""

    def draw(self, rows: int, stream: int) -> tuple[Floats, Labels]:
        """Normal, log-normal and rounded columns, whose mean moves with the label by up to 1.5."""
        rng = np.random.default_rng([self.seed, rows, stream])
        y = (rng.random(rows) < (0.5 if self.balanced else 0.2)).astype(np.int32)
        x = rng.standard_normal((rows, self.columns)) + np.outer(y, np.linspace(-1.5, 1.5, self.columns))
        x = x.round() if self.few_values else x
        x[:, 1::3] = np.exp(x[:, 1::3])
        x[:, 2::3] = (1000 + 100 * x[:, 2::3]).round()
        x[rng.random(x.shape) < self.missing] = np.nan
        return x, y

    @cached_property
    def table(self) -> tuple[Floats, Labels]:
        return self.draw(self.rows, 0)

    @cached_property
    def unseen(self) -> tuple[Floats, Labels]:
        """So many values that their luck is well inside the allowance, also in a single column."""
        return self.draw(4_000_000 // self.columns, 1)

    def ours(self) -> Run:
        x, y = (part.repeat(self.step, axis=0) for part in self.table)
        method = "optimal" if self.monotone or self.rows > SHORT else "chi_merge"
        trend = "monotone" if self.monotone else "any"
        settings = {"method": method, "trend": trend, "max_bins": MAX_BINS, "min_bin_share": MIN_SHARE}
        return run_rust("binning", x=x, y=y > 0, step=self.step, settings=settings)

    def peers(self) -> dict[str, Callable[[], Run]]:
        cutters: dict[str, Callable[[], Cutter]] = {"optbinning": partial(optbinning_cutter, self.monotone)}
        if self.monotone and self.balanced:
            cutters["fastbinning"] = partial(fastbinning_cutter, self.missing)
        elif not self.monotone:
            cutters["toad (tree)"] = partial(toad_cutter, "tree")
            if self.rows <= SHORT or self.few_values:
                cutters["toad (ChiMerge)"] = partial(toad_cutter, "chi")
        return {name: partial(self.peer, cutter) for name, cutter in cutters.items()}

    def peer(self, new_cutter: Callable[[], Cutter]) -> Run:
        """The peers take one column at a time, and are handed it contiguous."""
        cut, (x, y) = new_cutter(), self.table
        columns = np.ascontiguousarray(x.T)
        cut(columns[0], y)
        return best_time(lambda: [cut(column, y) for column in columns])

    def judge(self, ours: dict[str, Floats], theirs: list[Any]) -> Quality:
        """The allowance is for the luck of one sample: 1.5% at 400 rows and 0.1% at 100,000."""
        sides = [ours[str(column)] for column in range(self.columns)], theirs
        loss, value = (
            [np.mean([measure(column, cuts) for column, cuts in enumerate(side)]) for side in sides]
            for measure in (self.unseen_loss, self.information_value)
        )
        figures = "log loss on new rows {:.4f} against {:.4f}, training IV {:.3f} against {:.3f}"
        as_good = loss[0] <= loss[1] * (1 + 0.3 / self.rows**0.5) and (value[0] >= 0.99 * value[1] or self.rows < LONG)
        return Quality(bool(as_good), figures.format(*loss, *value))

    def information_value(self, column: int, cuts: Any) -> float:
        y = self.table[1]
        counts = tally(self.table, column, cuts)
        negative, positive = ((counts[counts.any(axis=1)] + 0.5) / np.bincount(y)).T
        return float((positive - negative) @ np.log(positive / negative))

    def unseen_loss(self, column: int, cuts: Any) -> float:
        fitted, unseen = tally(self.table, column, cuts) + 0.5, tally(self.unseen, column, cuts)
        return float(-(unseen * np.log(fitted / fitted.sum(axis=1, keepdims=True))).sum() / unseen.sum())


def tally(table: tuple[Floats, Labels], column: int, cuts: Any) -> NDArray[np.int64]:
    """The negatives and positives of each bin; the last bin is for missing values."""
    x, y = table
    bins = np.searchsorted([*cuts, np.inf], x[:, column])
    return np.bincount(2 * bins + y, minlength=2 * len(cuts) + 4).reshape(-1, 2)


def cases(seed: int) -> Iterator[Case]:
    def case(name: str, tier: Tier, problem: Problem) -> Case:
        name = f"{'Monotone binning' if problem.monotone else 'Binning'}, {problem.rows:,} x {problem.columns}{name}"
        peers = {} if tier == "large" else problem.peers()
        return Case(name, tier, problem.ours, peers, problem.judge, 10 if tier == "goal" else 2)

    for monotone in (False, True):
        new = partial(Problem, seed, monotone=monotone, balanced=monotone)
        yield case("", "goal", new(400))
        yield case("", "goal", new(100_000))
        yield case("", "shape", new(60))
        yield case("", "shape", new(400, columns=200))
        yield case("", "shape", new(200_000, columns=1))
        yield case(", 80% missing", "shape", new(20_000, missing=0.8))
        yield case(", few distinct values", "shape", new(20_000, few_values=True))
        yield case(", strided", "shape", new(20_000, step=2))
        yield case("", "large", new(1_000_000))
    for rows in (400, 100_000):
        yield case(", a fifth positive", "shape", Problem(seed, rows, monotone=True))
