"""Reading every trace of a SEG-Y file that is in the page cache, against segyio."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import segyio
from harness import Case, Quality, Run, Tier, best_time, run_rust
from numpy.typing import NDArray

IBM, INT16, IEEE = 1, 3, 5
# Both sides hand back one trace in this many, to be compared.
STRIDE = 997
ALL = 1 << 40


@dataclass(frozen=True)
class File:
    code: int
    traces: int
    samples: int
    seed: int
    little: bool = False
    as_floats: bool = False
    """Whether both sides hand integers back as floats."""


def ibm_words(values: NDArray[np.float64]) -> NDArray[np.uint32]:
    exponent = (np.frexp(values)[1] + 3) // 4
    fraction = np.ldexp(abs(values), 24 - 4 * exponent).astype(np.uint32)
    return np.asarray((values < 0).astype(np.uint32) << 31 | (exponent + 64).astype(np.uint32) << 24 | fraction)


@lru_cache(maxsize=1)
def written(file: File) -> Any:
    """A temporary file, which lasts until the next is asked for. It repeats a block of random traces."""
    order = "<" if file.little else ">"
    values = 1000 * np.random.default_rng(file.seed).standard_normal((min(file.traces, 1000), file.samples))
    stored = {IBM: "u4", INT16: "i2", IEEE: "f4"}[file.code]
    block = np.zeros(len(values), [("header", f"{order}u2", 120), ("samples", order + stored, file.samples)])
    block["header"][:, 57:59] = file.samples, 1000
    block["samples"] = ibm_words(values) if file.code == IBM else values
    binary = np.zeros(200, f"{order}u2")
    binary[[8, 10, 12]] = 1000, file.samples, file.code
    out = tempfile.NamedTemporaryFile(suffix=".sgy")  # noqa: SIM115 - the cache keeps it open
    out.write(b" " * 3200 + binary.tobytes())
    for first in range(0, file.traces, len(block)):
        out.write(block[: file.traces - first].tobytes())
    out.flush()
    return out


def ours(file: File, batch: int) -> Run:
    shorts = file.code == INT16 and not file.as_floats
    return run_rust("segy", path=written(file).name, batch=batch, stride=STRIDE, shorts=shorts)


def with_segyio(file: File, batch: int, mapped: bool) -> Run:
    path = Path(written(file).name)

    def read() -> NDArray[Any]:
        with segyio.open(path, ignore_geometry=True, endian="little" if file.little else "big") as segy:
            if mapped:
                segy.mmap()
            firsts = range(0, segy.tracecount, batch)
            kind = np.float32 if file.as_floats else segy.dtype

            def kept(first: int) -> Any:
                return segy.trace.raw[first : first + batch].astype(kind, copy=False)[::STRIDE].flatten()

            return np.concatenate([kept(first) for first in firsts])

    return best_time(read)


def judge(found: dict[str, NDArray[Any]], expected: NDArray[Any]) -> Quality:
    same = np.array_equal(found["kept"], expected)
    return Quality(same, f"{expected.size} samples {'equal' if same else 'differ'}")


def case(name: str, tier: Tier, file: File, batch: int = ALL) -> Case:
    peers = {
        "segyio": partial(with_segyio, file, batch, False),
        "segyio, mapped": partial(with_segyio, file, batch, True),
    }
    return Case(f"SEG-Y, {name}", tier, partial(ours, file, batch), {} if tier == "large" else peers, judge)


def cases(seed: int) -> Iterator[Case]:
    for name, code in [("IBM", IBM), ("IEEE", IEEE)]:
        file = File(code, 236_000, 1000, seed)
        yield case(f"1 GB of {name} floats", "goal", file)
        yield case(f"1 GB of {name} floats, 2,000 traces at a time", "shape", file, 2000)
    yield case("500,000 traces of 50 samples", "shape", File(IBM, 500_000, 50, seed))
    yield case("2,000 traces of 30,000 samples", "shape", File(IEEE, 2000, 30_000, seed))
    yield case("200 MB of 16-bit integers", "shape", File(INT16, 90_000, 1000, seed))
    yield case("200 MB of 16-bit integers, as floats", "shape", File(INT16, 90_000, 1000, seed, as_floats=True))
    yield case("200 MB, little-endian", "shape", File(IEEE, 47_000, 1000, seed, little=True))
    yield case("500 traces", "shape", File(IBM, 500, 1000, seed))
    yield case("10 GB of IBM floats, 2,000 traces at a time", "large", File(IBM, 2_360_000, 1000, seed), 2000)
