"""Every command-line job, from the start of its process to its last file. The peers skip their start-up."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import segyio
from commands import inputs
from harness import Case, Quality, Run, best_time, run_rust, untimed
from imblearn.over_sampling import SMOTE

Figures = list[float]
TRAIN = "inrush train cases.csv --label inrush --out model.json"
SEAM = "survey.sgy --horizon horizon.txt"


def ours(folder: Callable[[], Path], line: str) -> Run:
    if line.startswith("inrush predict"):
        untimed(partial(ours, folder, TRAIN))
    run = run_rust("commands", program=str(inputs.program()), arguments=line.split(), folder=str(folder()))
    return Run(run.seconds, run.answer["printed"].tobytes(), run.peak_mib)


def survey_figures(folder: Path) -> Figures:
    with segyio.open(folder / "survey.sgy") as segy:
        segy.mmap()
        blocks = (segy.trace.raw[first : first + 500].ravel() for first in range(0, segy.tracecount, 500))
        sums = np.sum([(block.sum(), block @ block) for block in blocks], axis=0, dtype=float)
        mean, square = sums / (segy.tracecount * len(segy.samples))
        return [segy.tracecount, len(segy.ilines), mean, square**0.5]


def our_survey_figures(_: Path, printed: bytes) -> Figures:
    found = json.loads(printed)
    return [found["traces"], found["geometry"]["inlines"]["len"], found["mean"], found["rms"]]


def horizon_figures(folder: Path) -> Figures:
    points = pd.read_csv(folder / "horizon.txt", sep=" ", header=None).to_numpy()
    return [len(points), points.min(axis=0)[2], points.max(axis=0)[2]]


def our_horizon_figures(_: Path, printed: bytes) -> Figures:
    found = json.loads(printed)
    return [found["points"], *found["z"]]


def table_figures(folder: Path) -> Figures:
    table = pd.read_csv(folder / "cases.csv")
    table.describe(include="all")
    return list(table.shape)


def our_table_figures(_: Path, printed: bytes) -> Figures:
    found = json.loads(printed)
    return [found["rows"], len(found["columns"])]


def oversampled_figures(folder: Path) -> Figures:
    table = pd.read_csv(folder / "cases.csv", index_col=0)
    x, y = SMOTE(random_state=0).fit_resample(table.drop(columns="inrush"), table["inrush"])
    x.round(2).assign(inrush=y).to_csv(folder / "theirs.csv", index=False)
    return [len(y), (y == "yes").sum()]


def our_oversampled_figures(folder: Path, _: bytes) -> Figures:
    y = pd.read_csv(folder / "more.csv", usecols=["inrush"])["inrush"]
    return [len(y), (y == "yes").sum()]


# Each job with the peer that does the same, the figures that it finds, and the way to read ours.
RIVALLED = {
    "inspect survey.sgy --json": ("segyio", survey_figures, our_survey_figures),
    "inspect horizon.txt --json": ("pandas", horizon_figures, our_horizon_figures),
    "inspect cases.csv --json": ("pandas", table_figures, our_table_figures),
    "inrush oversample cases.csv --label inrush --method smote --out more.csv": (
        "pandas, imbalanced-learn",
        oversampled_figures,
        our_oversampled_figures,
    ),
}
ALONE = [
    "inrush oversample cases.csv --label inrush --out more.csv",
    TRAIN,
    "inrush predict model.json planned-cases.csv --out scored.csv",
    "inrush evaluate cases.csv --label inrush",
    "horizon track survey.sgy --seeds seeds.txt --out seam.txt",
    f"fault attributes {SEAM} --out attributes.csv",
    f"fault detect {SEAM} --out found",
    "risk map --boreholes boreholes.csv --faults mine-faults.geojson --cell 5 --out map",
]
SMALL_ONLY = [
    "inrush compare cases.csv --label inrush",
    f"fault train {SEAM} --labels fault-labels.csv --inspected all --out faults.model",
    "demo --out again",
]


def case(size: str, folder: Callable[[], Path], line: str) -> Case:
    words = line.split()
    name = " ".join(words[:2]).removesuffix(" --out") + (" --method smote" if "smote" in words else "")
    name, run = f"{name}, {size}", partial(ours, folder, line)
    if line not in RIVALLED:
        return Case(name, "command", run)
    peer, theirs, read = RIVALLED[line]

    def timed() -> Run:
        return best_time(partial(theirs, folder()))

    def judge(printed: Any, expected: Figures) -> Quality:
        same = np.allclose(read(folder(), printed), expected, rtol=1e-4, atol=0)
        return Quality(same, f"{len(expected)} figures {'agree' if same else 'differ'}")

    return Case(name, "command", run, {peer: timed}, judge)


def cases(seed: int) -> Iterator[Case]:
    for line in [*RIVALLED, *ALONE]:
        yield case("small", inputs.small, line)
        yield case("large", partial(inputs.large, seed), line)
    for line in SMALL_ONLY:
        yield case("small", inputs.small, line)
