"""Runs a program and watches its time and its memory. Needs Linux."""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import kit

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("HANDEYE", ROOT / "target/release/handeye"))


@dataclass
class Watched:
    seconds: float
    megabytes: float
    """The peak resident memory of the process itself, without the browser."""
    stages: dict[str, float]
    """Seconds in each stage."""
    steps: list[float]
    """The seconds of each action, from choosing it to seeing its effect."""
    result: dict[str, Any]


def peak_megabytes(process: int) -> float:
    try:
        found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
    except OSError:
        return 0
    return int(found[1]) * 1024 / 1e6 if found else 0


def events_in(trace: Path) -> list[Any]:
    return sorted((it for it in json.loads(trace.read_text()) if it["ph"] in "be"), key=lambda it: it["ts"])


def steps_in(events: list[Any]) -> list[float]:
    times = [event["ts"] / 1e6 for event in events if event["name"] == "step"]
    return [end - start for start, end in zip(times[::2], times[1::2], strict=True)]


def stages_in(events: list[Any]) -> dict[str, float]:
    """Each moment goes to the stage that began last, so that the stages add up to no more than the run."""
    seconds = defaultdict[str, float](float)
    begun, last = list[str](), 0.0
    for event in events:
        if begun:
            seconds[begun[-1]] += (event["ts"] - last) / 1e6
        last = event["ts"]
        if event["ph"] == "b":
            begun.append(event["name"])
        else:
            del begun[len(begun) - 1 - begun[::-1].index(event["name"])]
    return dict(seconds)


def handeye(arguments: list[Any], env: dict[str, str]) -> Watched:
    with tempfile.NamedTemporaryFile() as trace:
        env = {**os.environ, **env, "HANDEYE_TRACE": trace.name}
        began, peaks, ended = time.monotonic(), [0.0], threading.Event()
        with kit.process([BINARY, *arguments, "--json"], env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:

            def sample() -> None:
                while not ended.wait(0.05):
                    peaks.append(peak_megabytes(child.pid))

            threading.Thread(target=sample).start()
            try:
                out = child.communicate()[0]
            finally:
                ended.set()
            seconds = time.monotonic() - began
        events = events_in(Path(trace.name))
        return Watched(seconds, max(peaks), stages_in(events), steps_in(events), json.loads(out))
