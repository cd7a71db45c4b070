"""Whole runs in real applications: a Playwright script, then handeye at first sight, then handeye from memory."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import kit
import runner

from speed import watch

SUITES = ["django_admin", "dokuwiki", "redmine"]
TIMEOUT_SECONDS = 40


@dataclass
class Race:
    task: str
    script_seconds: float
    first: watch.Watched | None
    """None where it did not pass."""
    recalled: watch.Watched | None
    """With other values and wording. None where it did not pass, or where nothing was recalled."""


def by_script(trial: kit.Trial) -> float:
    began = time.monotonic()
    result = runner.by_reference(trial)
    seconds = time.monotonic() - began
    if runner.judge(trial, result) != "pass":
        raise SystemExit(f"The script failed at: {trial.steps}")
    return seconds


def by_handeye(trial: kit.Trial, home: Path) -> watch.Watched | None:
    run = watch.handeye(
        ["run", trial.steps, "--url", trial.url, "--home", home, "--timeout", str(TIMEOUT_SECONDS), *trial.args], trial.env
    )
    return run if runner.judge(trial, run.result) == "pass" else None


def race(name: str, draw: Callable[[Random], kit.Trial], seed: int, home: Path) -> Race | None:
    def trial(later: int = 0) -> kit.Trial:
        return draw(Random(f"{name}/{seed + later}"))

    if not (warming := trial()).possible:
        return None
    # An application is slow to serve a page for the first time, and that is nobody's doing.
    by_script(warming)
    script, first = by_script(trial()), by_handeye(trial(), home)
    again = by_handeye(trial(1), home) if first else None
    return Race(name, script, first, again if again and again.result["recalled_steps"] else None)


def races(scratch: Path, seed: int, only: list[str]) -> Iterator[Race]:
    for suite in SUITES:
        (scratch / suite).mkdir()
        with runner.load(suite).start(scratch / suite) as tasks:
            for name, draw in tasks.items():
                if (not only or name in only or suite in only) and (run := race(name, draw, seed, scratch / "homes" / name)):
                    ours = (
                        f"{it.seconds:5.2f} s, {it.result['steps']:2} steps" if it else "-" for it in (run.first, run.recalled)
                    )
                    print(f"{name:22} script {run.script_seconds:5.2f} s", *ours, sep=" | ", file=sys.stderr)
                    yield run
