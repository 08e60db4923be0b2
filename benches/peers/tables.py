"""Prints the rows that `run --json FILE` wrote as the tables of docs/performance.md, one for each tier."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import get_args

from compare import Row, duration
from harness import Tier

HEADINGS = ["Case", "Ours", "Memory", "Fastest peer", "Its time", "Ratio", "Goal"]
LEFT_OUT = {"goal": ["Memory"], "shape": ["Memory", "Goal"], "large": HEADINGS[3:], "command": ["Goal"]}


def cells(row: Row) -> list[str]:
    ours = [row.case.replace(" x ", " × "), duration(row.ours_s), f"{row.ours_peak_mib or float('nan'):,.0f} MiB"]
    if row.peer is None or row.peer_s is None:
        return [*ours, "", "", "", ""]
    ratio = row.peer_s / row.ours_s
    shown = f"{ratio:.1f}×" if ratio >= row.goal else f"**{ratio:.1f}×**"
    return [*ours, row.peer, duration(row.peer_s), shown, f"{row.goal:g}×"]


def main() -> None:
    rows = [Row(**fields) for name in sys.argv[1:] for fields in json.loads(Path(name).read_text())]
    for tier in get_args(Tier):
        body = [cells(row) for row in rows if row.tier == tier]
        for line in [HEADINGS, ["---"] * len(HEADINGS), *body] if body else []:
            kept = [cell for cell, heading in zip(line, HEADINGS, strict=True) if heading not in LEFT_OUT[tier]]
            print("|", " | ".join(kept), "|")
        print()


if __name__ == "__main__":
    main()
