"""Perceptrons of the same layers, batches, steps and rate, trained by Adam."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from harness import Case, Quality, Run, Tier, best_time, on_average, run_rust, untimed
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Problem:
    """`batch` divides `rows`, so that both sides take the same steps."""

    seed: int
    rows: int
    columns: int
    layers: tuple[int, ...]
    batch: int
    epochs: int
    activation: str = "relu"
    rate: float = 0.001
    classes: int = 2
    step: int = 1
    unseen_rows: int = 5000
    # If this is set, scoring is timed in place of training.
    scored_at_once: int | None = None

    @cached_property
    def table(self) -> tuple[Floats, NDArray[np.uint32]]:
        """The training rows, then the unseen ones. Each class is a pair of Gaussian clusters."""
        rng = np.random.default_rng([self.seed, self.rows, self.columns])
        centres = rng.standard_normal((2 * self.classes, self.columns))
        centres *= 3 / np.linalg.norm(centres, axis=1, keepdims=True)
        cluster = rng.integers(len(centres), size=self.rows + self.unseen_rows)
        x = centres[cluster] + rng.standard_normal((len(cluster), self.columns))
        return x, (cluster % self.classes).astype(np.uint32)

    def ours(self) -> Run:
        x, y = (part[: self.rows].repeat(self.step, axis=0) for part in self.table)
        names = ("seed", "layers", "batch", "epochs", "activation", "rate", "step", "scored_at_once")
        settings = {name: getattr(self, name) for name in names}
        return run_rust("network", x=x, y=y, unseen=self.table[0][self.rows :], **settings)

    def peer(self, precision: str) -> Run:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        x, unseen = np.split(self.table[0].astype(precision), [self.rows])
        network = MLPClassifier(
            self.layers,
            self.activation,
            alpha=0,
            batch_size=self.batch,
            learning_rate_init=self.rate,
            max_iter=self.epochs,
            n_iter_no_change=self.epochs,
            random_state=self.seed,
        )

        def fit() -> Any:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                return network.fit(x, self.table[1][: self.rows])

        if self.scored_at_once is None:
            return Run(best_time(fit).seconds, network.predict_proba(unseen))
        fit()
        blocks = np.split(unseen, len(unseen) // self.scored_at_once)
        seconds = best_time(lambda: [network.predict_proba(block) for block in blocks]).seconds
        return Run(seconds, network.predict_proba(unseen))

    def accuracy(self, scores: Floats) -> float:
        return float(np.mean(scores.argmax(axis=1) == self.table[1][self.rows :]))

    def judge(self, ours: dict[str, Floats], theirs: Floats) -> Quality:
        """The first weights differ, so one run shows only gross faults."""
        a, b = self.accuracy(ours["scores"]), self.accuracy(theirs)
        return Quality(a >= b - 0.005 - 0.6 / self.rows**0.5, f"accuracy on new rows {a:.3f} against {b:.3f}")


@cache
def audit(problem: Problem, seeds: int) -> Quality:
    """Against scikit-learn in its default, double precision."""

    def shortfall(seed: int) -> float:
        other = replace(problem, seed=seed)
        theirs, ours = untimed(partial(other.peer, "float64")), untimed(other.ours)["scores"]
        return other.accuracy(theirs) - other.accuracy(ours)

    first = 1000 * (problem.seed + 1)
    return on_average("our error rate", [shortfall(seed) for seed in range(first, first + seeds)], 0.005)


def cases(seed: int) -> Iterator[Case]:
    def case(name: str, tier: Tier, problem: Problem, seeds: int = 0) -> Case:
        widths = "-".join(map(str, (problem.columns, *problem.layers, problem.classes)))
        name = f"Network {widths}, {name or f'{problem.rows:,} rows, batches of {problem.batch}'}"
        precisions = () if tier == "large" else ("float32", "float64")
        peers = {f"scikit-learn f{precision[-2:]}": partial(problem.peer, precision) for precision in precisions}
        over_seeds = (lambda _: audit(problem, seeds)) if seeds else None
        return Case(name, tier, problem.ours, peers, problem.judge, 10 if tier == "goal" else 2, over_seeds)

    stack = Problem(seed, 384, 17, (12, 8, 6), batch=32, epochs=25, activation="tanh", rate=0.003)
    plain = Problem(seed, 2000, 14, (20, 20), batch=200, epochs=50)
    yield case("", "goal", stack, seeds=100)
    yield case("", "goal", plain, seeds=20)
    yield case("", "goal", Problem(seed, 20_000, 42, (100,), batch=200, epochs=5), seeds=5)
    yield case("", "shape", replace(stack, rows=32, epochs=100))
    yield case("", "shape", replace(stack, batch=1, epochs=3))
    yield case("", "shape", replace(plain, batch=2000, epochs=200, rate=0.003))
    yield case("", "shape", replace(plain, classes=10, rate=0.01))
    yield case("", "shape", Problem(seed, 2000, 1000, (32,), batch=50, epochs=5))
    yield case("", "shape", Problem(seed, 10_000, 128, (256, 128), batch=200, epochs=3))
    yield case("2,000 strided rows", "shape", replace(plain, step=2))
    yield case("scoring 200,000 rows", "shape", replace(plain, unseen_rows=200_000, scored_at_once=200_000))
    yield case("scoring 2,000 rows one at a time", "shape", replace(plain, unseen_rows=2000, scored_at_once=1))
    yield case("", "large", Problem(seed, 200_000, 42, (100,), batch=200, epochs=5))
