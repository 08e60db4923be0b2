"""Times our crates beside their peers, after checking that the answers are equally good."""

from __future__ import annotations

import argparse
import importlib
import json
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import get_args

from harness import HERE, Case, Quality, Run, Tier

TOPICS = sorted(path.parent.name for path in HERE.glob("*/cases.py"))
# A shared machine's speed changes from one second to the next, so the sides are timed in turns.
TURNS, LONGEST_TURN_S = 3, 60


@dataclass(frozen=True)
class Row:
    case: str
    tier: Tier
    ours_s: float
    peer: str | None
    peer_s: float | None
    goal: float
    as_good: bool
    quality: str
    ours_peak_mib: float | None
    all_peers_s: dict[str, float]

    def __str__(self) -> str:
        ours = f"{self.case:64} {duration(self.ours_s):>9}"
        if self.peer_s is None:
            return f"{ours}  {self.ours_peak_mib or float('nan'):.0f} MiB"
        ratio = self.peer_s / self.ours_s
        verdict = "WORSE ANSWER" if not self.as_good else "met" if ratio >= self.goal else "MISSED"
        peer = f"{self.peer:18} {duration(self.peer_s):>9}"
        return f"{ours}  {peer} {ratio:7.1f}x  goal {self.goal:g}x {verdict}  ({self.quality})"


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 0.9995e-3 else (1e3, "ms") if seconds < 0.9995 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def both(first: Quality, second: Quality) -> Quality:
    return Quality(first.as_good and second.as_good, f"{first.figures}; {second.figures}")


def in_turns(case: Case) -> tuple[Run, dict[str, Run]]:
    """Our best run and each peer's. Every peer within twice the fastest has as many turns as we do."""
    best = partial(min, key=lambda run: run.seconds)
    ours, peers, turn_s = case.ours(), {}, {}
    for name, run in case.peers.items():
        start = time.perf_counter()
        peers[name] = run()
        turn_s[name] = time.perf_counter() - start
    close = [name for name, run in peers.items() if run.seconds <= 2 * best(peers.values()).seconds]
    if close and sum(turn_s[name] for name in close) < LONGEST_TURN_S:
        for _ in range(TURNS - 1):
            ours = best(ours, case.ours())
            peers |= {name: best(peers[name], case.peers[name]()) for name in close}
    return ours, peers


def measure(case: Case) -> Row:
    ours, peers = in_turns(case)
    times = {name: run.seconds for name, run in peers.items()}
    if not peers:
        return Row(case.name, case.tier, ours.seconds, None, None, case.goal, True, "", ours.peak_mib, times)
    if case.judge is None:
        raise ValueError(f"{case.name} has peers but no judge of quality")
    fastest = min(times, key=times.__getitem__)
    verdicts = {name: case.judge(ours.answer, run.answer) for name, run in peers.items()}
    if case.audit:
        verdicts = {name: both(verdict, case.audit(name)) for name, verdict in verdicts.items()}
    worse = [f"against {name}: {verdict.figures}" for name, verdict in verdicts.items() if not verdict.as_good]
    quality = "; ".join(worse) or verdicts[fastest].figures
    return Row(
        case.name, case.tier, ours.seconds, fastest, times[fastest], case.goal, not worse, quality, ours.peak_mib, times
    )


def chosen_cases(arguments: argparse.Namespace) -> Iterator[Case]:
    for topic in arguments.topic:
        for case in importlib.import_module(f"{topic}.cases").cases(arguments.seed):
            if case.tier in arguments.tier and arguments.match in case.name:
                yield case


def main() -> int:
    parser = argparse.ArgumentParser(prog="benches/peers/run", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="makes every input")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also writes the rows here")
    parser.add_argument("--topic", nargs="+", choices=TOPICS, default=TOPICS)
    parser.add_argument("--tier", nargs="+", choices=get_args(Tier), default=["goal"])
    parser.add_argument("--match", default="", metavar="TEXT", help="only cases with this in their name")
    arguments = parser.parse_args()

    rows = []
    for case in chosen_cases(arguments):
        rows.append(measure(case))
        print(rows[-1], flush=True)
        if arguments.json:
            arguments.json.write_text(json.dumps([asdict(row) for row in rows], indent=1) + "\n")
    if not rows:
        parser.error("no case fits --topic, --tier and --match")
    return 0 if all(row.as_good for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
