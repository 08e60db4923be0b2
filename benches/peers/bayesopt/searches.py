"""Whole searches. A time is the mean for one search, and an answer is the regret under each seed.

Every side starts with ten points and otherwise has its default settings. Optuna is told that the objective has no
noise, which helps it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from harness import Quality, Run, best_time, run_rust

DEPTHS = np.array([1.0, 1.2, 3.0, 3.2])
STEEPNESS = np.array(
    [[10, 3, 17, 3.5, 1.7, 8], [0.05, 10, 17, 0.1, 8, 14], [3, 3.5, 1.7, 10, 17, 8], [17, 8, 0.05, 10, 0.1, 14]]
)
CENTRES = 1e-4 * np.array(
    [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
)


def branin(x: Any) -> Any:
    valley = x[1] - 5.1 / (4 * np.pi**2) * x[0] ** 2 + 5 / np.pi * x[0] - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * (np.cos(x[0]) + 1)


def tuning(x: Any) -> Any:
    rate, depth, share, kind = np.log10(x[0]), x[1], x[2], int(x[3])
    miss = (rate + 1 + 0.15 * depth + [0.5, -0.5, 0, 1][kind]) ** 2
    return np.log1p(miss) + np.log(depth / 6) ** 2 + (share - 0.7) ** 2 + [0.3, 0.1, 0, 0.2][kind]


REGRETS: dict[str, Callable[[Any], Any]] = {
    "Rosenbrock": lambda x: (1 - x[0]) ** 2 + 100 * (x[1] - x[0] ** 2) ** 2,
    "Hartmann-6": lambda x: 3.322368011415515 - DEPTHS @ np.exp(-(STEEPNESS * (x - CENTRES) ** 2).sum(axis=1)),
    "Branin": branin,
    "Ellipsoid-20": lambda x: (x**2 / np.arange(1, 21)).sum(),
    "mixed parameters": tuning,
}
BOUNDS = {
    "Rosenbrock": [[-5.0, 5.0]] * 2,
    "Hartmann-6": [[0.0, 1.0]] * 6,
    "Branin": [[-5.0, 10.0], [0.0, 15.0]],
    "Ellipsoid-20": [[-1.0, 2.0]] * 20,
}


def with_ours(problem: str, trials: int, seeds: range) -> Run:
    run = run_rust("bayesopt", task="search", problem=problem, trials=trials, seeds=list(seeds))
    return replace(run, seconds=run.seconds / len(seeds), answer=[REGRETS[problem](x) for x in run.answer["best"]])


def timed(search: Callable[[int, int], float], trials: int, seeds: range) -> Run:
    search(12, 0)  # loads what the peer imports lazily
    run = best_time(lambda: [search(trials, seed) for seed in seeds])
    return replace(run, seconds=run.seconds / len(seeds))


def with_optuna(problem: str, trials: int, seeds: range) -> Run:
    import optuna

    def objective(trial: Any) -> float:
        if problem in BOUNDS:
            x = [trial.suggest_float(f"x{axis}", *limits) for axis, limits in enumerate(BOUNDS[problem])]
        else:
            x = [
                trial.suggest_float("rate", 1e-5, 1, log=True),
                trial.suggest_int("depth", 1, 16),
                trial.suggest_float("share", 0, 1),
                trial.suggest_categorical("kind", range(4)),
            ]
        return float(REGRETS[problem](np.array(x)))

    def search(trials: int, seed: int) -> float:
        study = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=seed, deterministic_objective=True))
        study.optimize(objective, n_trials=trials)
        return float(study.best_value)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return timed(search, trials, seeds)


def with_egobox(problem: str, trials: int, seeds: range) -> Run:
    """The Rust crate, through its makers' Python binding. It may stop before its budget is spent."""
    import egobox

    def objective(points: Any) -> Any:
        return np.array([[REGRETS[problem](x)] for x in points])

    def search(trials: int, seed: int) -> float:
        found = egobox.Egor(BOUNDS[problem], n_doe=10).minimize(objective, max_iters=trials - 10, seed=seed)
        return float(found.result.y_opt[0])

    return timed(search, trials, seeds)


def judge(ours: list[float], theirs: list[float]) -> Quality:
    """The bar is a peer's median over all the seeds, which is Optuna's. egobox's few seeds are shown, win or lose."""
    a, b = np.median(ours), np.median(theirs)
    figures = f"median regret {a:.2g} over {len(ours)} seeds against {b:.2g} over {len(theirs)}"
    return Quality(bool(a <= b) or len(theirs) < len(ours), figures)
