"""Variational mode decomposition, with the same start and the same rule for stopping."""

from __future__ import annotations

import importlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.util import find_spec

import numpy as np
from harness import Case, Quality, Run, Tier, best_time, run_rust
from numpy.typing import NDArray

ALPHA, TOLERANCE = 2000.0, 1e-7
# vmdrs-py, which is written in Rust, has no wheels for recent versions of Python.
PEERS = [name for name in ("fast_vmdpy", "vmdrs_py") if find_spec(name)]

Modes = NDArray[np.float64]


@dataclass(frozen=True)
class Problem:
    seed: int
    samples: int
    modes: int = 3
    count: int = 1
    tau: float = 0.0
    step: int = 1
    shorten: int = 0
    first_call: bool = False

    @cached_property
    def signals(self) -> NDArray[np.float64]:
        """In each row, one tone for each mode, and noise."""
        rng = np.random.default_rng([self.seed, self.samples])
        signals = 0.1 * rng.standard_normal((self.count, self.samples))
        for mode in range(self.modes):
            frequency = 0.4 * (mode + rng.uniform(0.1, 0.6, (self.count, 1))) / self.modes
            signals += np.cos(2 * np.pi * (frequency * np.arange(self.samples) + rng.random())) / (mode + 1)
        return signals.repeat(self.step, axis=1)

    def ours(self) -> Run:
        settings = {"modes": self.modes, "alpha": ALPHA, "tau": self.tau, "tolerance": {"absolute": TOLERANCE}}
        options = {"step": self.step, "shorten": self.shorten, "first_call": self.first_call}
        return run_rust("vmd", signals=self.signals, settings=settings, **options)

    def peer(self, name: str) -> Run:
        decompose = importlib.import_module(name).VMD
        signals = [row[index * self.shorten :] for index, row in enumerate(self.signals[:, :: self.step])]

        def modes(signal: NDArray[np.float64]) -> Modes:
            found, _, centres = decompose(np.ascontiguousarray(signal), ALPHA, self.tau, self.modes, 0, 1, TOLERANCE)
            return np.asarray(found[np.argsort(centres[-1])])

        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            modes(signals[0][:32])
        return best_time(lambda: [modes(signal) for signal in signals])


def judge(ours: dict[str, Modes], theirs: list[Modes]) -> Quality:
    """Leaves out the Nyquist frequency, where the peers add a term that the method does not have.

    They also return the iterate before the last, which the tolerance bounds the distance to.
    """
    difference = ours["modes"] - theirs[0]
    nyquist = (-1.0) ** np.arange(difference.shape[1])
    difference -= (difference * nyquist).mean(axis=1, keepdims=True) * nyquist
    worst = float(np.abs(difference).max())
    return Quality(worst <= TOLERANCE**0.5, f"modes differ by {worst:.0e}")


def cases(seed: int) -> Iterator[Case]:
    def case(name: str, tier: Tier, problem: Problem) -> Case:
        peers = {peer.replace("_", "-"): partial(problem.peer, peer) for peer in PEERS if tier != "large"}
        return Case(f"VMD, {name}", tier, problem.ours, peers, judge, 20 if tier == "goal" else 2)

    for samples in (420, 4096, 65_536):
        yield case(f"3 modes, {samples:,} samples", "goal", Problem(seed, samples))
        yield case(f"3 modes, {samples:,} samples, planning included", "shape", Problem(seed, samples, first_call=True))
    yield case("3 modes, 64 samples", "shape", Problem(seed, 64))
    yield case("3 modes, 4,106 samples (twice a prime)", "shape", Problem(seed, 4106))
    yield case("1 mode, 4,096 samples", "shape", Problem(seed, 4096, modes=1))
    yield case("10 modes, 4,096 samples", "shape", Problem(seed, 4096, modes=10))
    yield case("3 modes, 1,000 samples, tau 0.1", "shape", Problem(seed, 1000, tau=0.1))
    yield case("3 modes, 4,096 strided samples", "shape", Problem(seed, 4096, step=3))
    yield case("3 modes, 200 signals of 420 samples", "shape", Problem(seed, 420, count=200))
    yield case("3 modes, 20 signals of new lengths near 4,096", "shape", Problem(seed, 4096, count=20, shorten=2))
    yield case("3 modes, 655,360 samples", "large", Problem(seed, 655_360))
