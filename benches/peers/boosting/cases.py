"""Gradient boosting beside LightGBM, XGBoost and hessboost, on simulated classes.

Every side grows 100 rounds of depth 6 with the same rate, L2 penalty and least Hessian in a leaf, on all
cores, from single-precision rows. A fit includes its binning. Quality is the log loss on new rows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any, Literal

import lightgbm
import numpy as np
import xgboost
from harness import Case, Quality, Run, Tier, best_time, on_average, run_rust, untimed

ROUNDS, DEPTH, RATE = 100, 6, 0.1


@dataclass(frozen=True)
class Problem:
    seed: int
    rows: int
    task: Literal["fit", "predict", "predict each", "explain"] = "fit"
    new_rows: int = 20_000
    columns: int = 42
    classes: int = 2
    missing: float = 0.0
    whole_numbers: bool = False
    step: int = 1
    """The libraries are given a view of every so-manyth column of a wider table."""


@lru_cache(maxsize=1)
def tables(problem: Problem) -> tuple[Any, Any, Any, Any]:
    """Rows to fit with their classes, then new rows with theirs. Twelve columns decide the class."""
    rng = np.random.default_rng(problem.seed)
    rows = problem.rows + problem.new_rows
    wider = rng.standard_normal((rows, problem.columns * problem.step), dtype=np.float32)
    x = wider[:, :: problem.step]
    used = x[:, rng.permutation(problem.columns)[np.arange(12) % problem.columns]].T
    signal = np.linspace(1, 0.3, 6) @ used[:6] + used[6] * used[7] + np.sin(2 * used[8]) + np.abs(used[9])
    signal += (used[10] > 0.5) * used[11] + 0.5 * rng.logistic(size=rows)
    y = np.digitize(signal, np.quantile(signal, np.arange(1, problem.classes) / problem.classes)).astype(np.float32)
    if problem.whole_numbers:
        x[:] = x.round().clip(-2, 2)
    if problem.missing:
        x[rng.random(x.shape) < problem.missing] = np.nan
    return wider[: problem.rows], y[: problem.rows], wider[problem.rows :], y[problem.rows :]


def rust(example: str, problem: Problem) -> Run:
    x, y, new, _ = tables(problem)
    settings = {"task": problem.task, "classes": problem.classes, "step": problem.step}
    run = run_rust(example, x=x, y=y, new=new, rounds=ROUNDS, depth=DEPTH, rate=RATE, **settings)
    return Run(run.seconds, run.answer["probabilities"], run.peak_mib)


def python(
    problem: Problem,
    fit: Callable[[Any, Any], Any],
    predict: Callable[[Any, Any], Any],
    explain: Callable[[Any, Any], Any],
) -> Run:
    x, y, new, _ = tables(problem)
    x, new = x[:, :: problem.step], new[:, :: problem.step]
    if problem.task == "fit":
        run = best_time(lambda: fit(x, y))
        return Run(run.seconds, predict(run.answer, new))
    model = fit(x, y)
    if problem.task == "predict":
        return best_time(lambda: predict(model, new))
    if problem.task == "predict each":
        return best_time(lambda: [predict(model, row) for row in new[:, None]])
    run = best_time(lambda: explain(model, new))
    return Run(run.seconds, 1 / (1 + np.exp(-run.answer.sum(axis=1))))


def with_lightgbm(problem: Problem) -> Run:
    several = {"objective": "multiclass", "num_class": problem.classes} if problem.classes > 2 else {}
    trees = {"max_depth": DEPTH, "num_leaves": 2**DEPTH, "min_data_in_leaf": 1, "min_sum_hessian_in_leaf": 1}
    settings = {"objective": "binary", "learning_rate": RATE, "lambda_l2": 1, "verbose": -1, **trees, **several}
    return python(
        problem,
        lambda x, y: lightgbm.train(settings, lightgbm.Dataset(x, y), ROUNDS),
        lambda model, x: model.predict(x),
        lambda model, x: model.predict(x, pred_contrib=True),
    )


def with_xgboost(problem: Problem) -> Run:
    several = {"objective": "multi:softprob", "num_class": problem.classes} if problem.classes > 2 else {}
    settings = {"objective": "binary:logistic", "eta": RATE, "max_depth": DEPTH, **several}
    return python(
        problem,
        lambda x, y: xgboost.train(settings, xgboost.QuantileDMatrix(x, y), ROUNDS),
        lambda model, x: model.inplace_predict(x),
        lambda model, x: model.predict(xgboost.DMatrix(x), pred_contribs=True),
    )


SIDES: dict[str, Callable[[Problem], Run]] = {
    "ours": partial(rust, "boosting"),
    "hessboost": partial(rust, "hessboost"),
    "LightGBM": with_lightgbm,
    "XGBoost": with_xgboost,
}


def loss(problem: Problem, answer: Any) -> float:
    truth = tables(problem)[3].astype(int)
    shares = np.reshape(answer, (len(truth), -1)).astype(float)
    shares = np.c_[1 - shares, shares] if problem.classes == 2 else shares
    return float(-np.log(shares[np.arange(len(truth)), truth]).mean())


def judge(problem: Problem, ours: Any, theirs: Any) -> Quality:
    """Greedy trees turn small differences in bins into different models, so one run shows only gross faults.

    From seed to seed, the ratio of two sides' losses has a standard deviation of 1.3%, or 6% at 40 rows.
    """
    a, b = loss(problem, ours), loss(problem, theirs)
    return Quality(bool(a <= (1.03 + 1 / np.sqrt(problem.rows)) * b), f"log loss {a:.4f} against {b:.4f}")


@cache
def loss_of(side: str, problem: Problem) -> float:
    return loss(problem, untimed(partial(SIDES[side], problem)))


def audit(problem: Problem, seeds: int, peer: str) -> Quality:
    others = [replace(problem, seed=1000 * (problem.seed + 1) + step) for step in range(seeds)]
    return on_average("our loss", [loss_of("ours", other) / loss_of(peer, other) - 1 for other in others], 0.01)


def case(name: str, tier: Tier, problem: Problem, goal: float = 2, seeds: int = 0) -> Case:
    peers = {side: partial(run, problem) for side, run in SIDES.items()}
    ours, over_seeds = peers.pop("ours"), partial(audit, problem, seeds) if seeds else None
    return Case(
        f"boosting: {name}", tier, ours, {} if tier == "large" else peers, partial(judge, problem), goal, over_seeds
    )


def cases(seed: int) -> Iterator[Case]:
    yield case("fit 400 x 42", "goal", Problem(seed, 400), goal=3, seeds=32)
    yield case("fit 20,000 x 42", "goal", Problem(seed, 20_000), seeds=20)
    yield case("fit 1,000,000 x 42", "goal", Problem(seed, 1_000_000))
    yield case("predict 1,000,000 x 42", "goal", Problem(seed, 20_000, "predict", 1_000_000))

    yield case("fit wide, 200 x 2,000", "shape", Problem(seed, 200, columns=2000, new_rows=5000))
    yield case("fit tiny, 40 x 12", "shape", Problem(seed, 40, columns=12))
    yield case("fit narrow, 100,000 x 3", "shape", Problem(seed, 100_000, columns=3))
    yield case("fit 90% missing, 50,000 x 42", "shape", Problem(seed, 50_000, missing=0.9))
    yield case("fit five distinct values, 50,000 x 42", "shape", Problem(seed, 50_000, whole_numbers=True))
    yield case("fit five classes, 10,000 x 42", "shape", Problem(seed, 10_000, classes=5))
    yield case("fit a strided view, 20,000 x 42", "shape", Problem(seed, 20_000, step=2))
    yield case("predict one row at a time, 2,000 x 42", "shape", Problem(seed, 20_000, "predict each", 2000))
    yield case("predict a strided view, 200,000 x 42", "shape", Problem(seed, 20_000, "predict", 200_000, step=2))
    yield case("predict 90% missing, 200,000 x 42", "shape", Problem(seed, 20_000, "predict", 200_000, missing=0.9))
    yield case("predict wide, 10,000 x 2,000", "shape", Problem(seed, 200, "predict", 10_000, columns=2000))
    yield case("SHAP values, 2,000 x 42", "shape", Problem(seed, 20_000, "explain", 2000))

    yield case("fit 10,000,000 x 42", "large", Problem(seed, 10_000_000))
    yield case("predict 10,000,000 x 42", "large", Problem(seed, 20_000, "predict", 10_000_000))
