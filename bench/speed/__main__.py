"""Measures handeye beside its peers, in one run on an idle machine. Needs Debian and root, to install the applications."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from speed import looks, report, screens, startup, tasks
from speed.watch import ROOT

OUT = ROOT / "target/bench"
PARTS = ["looks", "startup", "tasks"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/speed.sh", description=__doc__)
    parser.add_argument("--part", choices=[*PARTS, "gpu"], action="append", help="by default all but gpu")
    parser.add_argument("--seed", type=int, default=0, help="draws the tasks' values")
    parser.add_argument("--only", nargs="+", default=[], help="the tasks or suites to run")
    chosen = parser.parse_args()
    parts, figures = chosen.part or PARTS, dict[str, Any]()
    OUT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-") as temporary:
        scratch = Path(temporary)
        if "looks" in parts:
            figures["looks"] = looks.on_one_thread(screens.take(OUT / "screens", scratch, tasks.SUITES), scratch)
        if "gpu" in parts:
            truths = screens.take(OUT / "screens", scratch, tasks.SUITES[:1])
            figures["looks_a_second"] = {device: looks.looks_a_second(truths, device) for device in ("cuda", "cpu")}
        if "startup" in parts:
            figures["startup"] = startup.measure(scratch)
        if "tasks" in parts:
            races = list(tasks.races(scratch, chosen.seed, chosen.only))
            figures |= {way: report.of_races(races, way) for way in ("first", "recalled")}
    print(*report.lines(figures), sep="\n")
    (OUT / "figures.json").write_text(json.dumps(figures, indent=2))
    if all(figures.get(name) for name in ("looks", "first", "recalled")):
        report.plot(figures, OUT / "speed.svg")
        print(f"The plot is {OUT / 'speed.svg'}")


main()
