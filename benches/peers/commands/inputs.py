"""The files of `inrush-fault demo`, as they are or enlarged. All are simulated."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import segyio
from harness import HERE

SCRATCH = tempfile.TemporaryDirectory()
# The large survey is the demo's, mirrored this many times along each axis.
TILES = 6
CASES, BOREHOLES, FAULTS, MINE_M = 100_000, 200, 500, 5000


@cache
def program() -> Path:
    """A default release build, or the one that `PEERS_PROGRAM` names."""
    if "PEERS_PROGRAM" in os.environ:
        return Path(os.environ["PEERS_PROGRAM"]).resolve()
    root = HERE.parent.parent
    options = ["--release", "--quiet", "--package", "inrush-fault-cli", "--target-dir", str(root / "target")]
    subprocess.run(["cargo", "build", *options], cwd=root, check=True)
    return root / "target" / "release" / "inrush-fault"


@cache
def small() -> Path:
    folder = Path(SCRATCH.name) / "small"
    subprocess.run([program(), "demo", "--out", folder], check=True, capture_output=True)
    (folder / "seeds.txt").write_text((folder / "horizon.txt").read_text().splitlines()[0])
    return folder


@cache
def large(seed: int) -> Path:
    folder = Path(SCRATCH.name) / f"large-{seed}"
    folder.mkdir()
    rng = np.random.default_rng(seed)
    write_survey(folder)
    shutil.copy(small() / "seeds.txt", folder)
    for name in ["cases.csv", "planned-cases.csv"]:
        resampled(name, CASES, rng).to_csv(folder / name, index=False)
    write_mine(folder, rng)
    return folder


def resampled(name: str, rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Rows of a small table, each with a name of its own and its numbers moved by about a tenth."""
    table = pd.read_csv(small() / name).sample(rows, replace=True, random_state=rng)
    table[table.columns[0]] = [f"simulated-{row}" for row in range(rows)]
    numbers = table.select_dtypes("number")
    table[numbers.columns] = (numbers * rng.lognormal(0, 0.1, numbers.shape)).round(2)
    return table


def write_survey(folder: Path) -> None:
    with segyio.open(small() / "survey.sgy") as segy:
        shape, samples = (len(segy.ilines), len(segy.xlines)), len(segy.samples)
    stored = (small() / "survey.sgy").read_bytes()
    fields = {"names": ["scalar", "place"], "formats": [">i2", (">i4", 4)], "offsets": [70, 180]}
    traces = np.frombuffer(stored, np.uint8, offset=3600).reshape(*shape, 240 + 4 * samples)
    inlines, crosslines = (np.pad(np.arange(count), (0, count * (TILES - 1)), "symmetric") for count in shape)
    with (folder / "survey.sgy").open("wb") as out:
        out.write(stored[:3600])
        for number, inline in enumerate(inlines):
            line = traces[inline, crosslines]
            headers = line.view(np.dtype({**fields, "itemsize": line.shape[1]}))[:, 0]  # type: ignore[call-overload]
            headers["scalar"] = 1
            headers["place"] = [
                [500_000 + 5 * at, 3_900_000 + 5 * number, number + 1, at + 1] for at in range(len(line))
            ]
            out.write(line.tobytes())
    times = np.loadtxt(small() / "horizon.txt")[:, 2].reshape(shape)[np.ix_(inlines, crosslines)]
    np.savetxt(folder / "horizon.txt", np.c_[np.indices(times.shape).reshape(2, -1).T + 1, times.flat], "%d %d %.3f")


def write_mine(folder: Path, rng: np.random.Generator) -> None:
    corner = np.array([39_480_000, 3_920_000])
    boreholes = resampled("boreholes.csv", BOREHOLES, rng)
    boreholes[["x", "y"]] = corner + rng.uniform(0, MINE_M, (BOREHOLES, 2)).round(2)
    boreholes.to_csv(folder / "boreholes.csv", index=False)
    lines = corner + rng.uniform(0, MINE_M, (FAULTS, 1, 2)) + rng.normal(0, 30, (FAULTS, 6, 2)).cumsum(axis=1)
    features = [
        {"type": "Feature", "geometry": {"type": "LineString", "coordinates": line}, "properties": {"throw_m": 5}}
        for line in lines.tolist()
    ]
    (folder / "mine-faults.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
