"""What a topic's cases are made of."""

from __future__ import annotations

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

HERE = Path(__file__).parent

# Work is repeated for at least this many runs and seconds, but not once it has taken the last figure.
TIMING = ContextVar("TIMING", default=(3, 0.3, 4.0))

Tier = Literal["goal", "shape", "large", "command"]


@dataclass(frozen=True)
class Run:
    """The best time of one implementation on one case, and what it answered."""

    seconds: float
    answer: Any
    peak_mib: float | None = None


@dataclass(frozen=True)
class Quality:
    """Whether our answer is as good as a peer's, and the figures that show it."""

    as_good: bool
    figures: str


@dataclass(frozen=True)
class Case:
    """One input. Nothing is computed until a runner is called, so that cases can be chosen by name."""

    name: str
    tier: Tier
    ours: Callable[[], Run]
    peers: Mapping[str, Callable[[], Run]] = field(default_factory=dict)
    judge: Callable[[Any, Any], Quality] | None = None
    goal: float = 2.0
    audit: Callable[[str], Quality] | None = None
    """Compares us with the named peer over further seeds, where one run is mostly luck."""


def untimed(runner: Callable[[], Run]) -> Any:
    """The answer of a single run."""
    context = copy_context()
    context.run(TIMING.set, (1, 0.0, 0.0))
    return context.run(runner).answer


def on_average(what: str, shortfalls: Sequence[float], allowed: float) -> Quality:
    """Judges the mean of our shortfall from a peer, under each of several seeds."""
    mean, error = np.mean(shortfalls), np.std(shortfalls, ddof=1) / len(shortfalls) ** 0.5
    return Quality(bool(mean <= allowed), f"{what} {mean:+.2%} ± {error:.2%} over {len(shortfalls)} seeds")


def best_time(work: Callable[[], Any]) -> Run:
    """The fastest of several runs. Warm a JIT up before, as slow work runs only once."""
    times: list[float] = []
    spent = 0.0
    runs, at_least_s, at_most_s = TIMING.get()
    while True:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
        spent += times[-1]
        if spent >= at_most_s or (len(times) >= runs and spent >= at_least_s):
            return Run(min(times), answer)


@cache
def build(example: str) -> Path:
    """A default release build of the example that has a feature of the same name."""
    target = HERE / "target"
    options = ["--release", "--quiet", "--example", example, "--features", example, "--target-dir", str(target)]
    subprocess.run(["cargo", "build", *options], cwd=HERE, check=True)
    return target / "release" / "examples" / example


def run_rust(example: str, **inputs: Any) -> Run:
    """Runs an example as a `Job`. The answer is a dict of the arrays that it handed back."""
    program = build(example)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "answers").mkdir()
        settings: dict[str, Any] = {"timing": TIMING.get()}
        for name, value in inputs.items():
            if isinstance(value, np.ndarray):
                np.save(folder / f"{name}.npy", value)
            else:
                settings[name] = value
        (folder / "settings.json").write_text(json.dumps(settings))
        subprocess.run([program, folder], check=True)
        timing = json.loads((folder / "timing.json").read_text())
        answer = {path.stem: np.load(path) for path in (folder / "answers").iterdir()}
        return Run(timing["seconds"], answer, timing["peak_mib"])
