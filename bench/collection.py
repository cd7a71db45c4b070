#!/usr/bin/env python3
"""Measures `handeye collect` on the demo site: through SIGKILLs, and with one worker against two. Needs a release build and Linux."""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parents[1]
BINARY, TASKS = ROOT / "target/release/handeye", ROOT / "tasks/collect"
TASK_COUNT = len(list(TASKS.glob("*.yaml")))
WINDOW = 100


@dataclass
class Sample:
    """The collector, as one of its rollouts was stored."""

    process: int
    seconds: float
    own_cpu: float
    megabytes: float


def collector(url: str, out: Path, rollouts: int, workers: int) -> "subprocess.Popen[str]":
    options = ["--url", url, "--out", str(out), "--rollouts", str(rollouts // TASK_COUNT), "--workers", str(workers), "--json"]
    return subprocess.Popen([BINARY, "collect", TASKS, *options], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def sample(process: int) -> Sample:
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return Sample(process, time.monotonic(), cpu, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6)


def kill(process: int, its_browser: bool, killed: Counter[str]) -> None:
    """Only ever the collector that this script started, or a browser of that collector's."""
    while its_browser:
        listed = subprocess.run(["pgrep", "--parent", str(process), "--full", "remote-debugging"], capture_output=True, text=True)
        if listed.stdout:
            process = int(listed.stdout.split()[0])
            break
        time.sleep(0.05)
    os.kill(process, signal.SIGKILL)
    killed["browsers" if its_browser else "collectors"] += 1


def through_kills(url: str, out: Path, rollouts: int, kills: int, seed: int) -> None:
    dice, samples, killed = Random(seed), list[Sample](), Counter[str]()
    doomed = set(dice.sample(range(1, rollouts - 10), kills))
    while True:
        with collector(url, out, rollouts, 2) as running:
            assert running.stderr
            for _ in (line for line in running.stderr if line.startswith("[")):
                samples.append(sample(running.pid))
                if len(samples) in doomed:
                    threading.Timer(dice.uniform(0, 1), kill, [running.pid, dice.random() < 0.5, killed]).start()
        if running.returncode != -signal.SIGKILL:
            break
    records = [json.loads(path.read_text()) for path in out.glob("**/rollout.json")]
    present = Counter((record["task"], record["number"], record["repeat"]) for record in records)
    ends = [path.read_text().count('{"type":"end"') for path in out.glob("**/trajectory.jsonl")]
    print(f"killed: {dict(killed)}. {len(records)} rollouts: {dict(Counter(record['outcome'] for record in records))}")
    if running.returncode or len(present) != rollouts or set(present.values()) != {1} or ends != [1] * rollouts:
        sys.exit("A rollout is missing, doubled or not whole.")
    for name, first in (("first", 0), ("last", max(0, len(samples) - WINDOW))):
        pairs = [
            (one, then)
            for one, then in zip(samples[first : first + WINDOW], samples[first + 1 :], strict=False)
            if one.process == then.process
        ]
        seconds = statistics.mean(then.seconds - one.seconds for one, then in pairs)
        cpu = statistics.mean(then.own_cpu - one.own_cpu for one, then in pairs)
        print(
            f"{name} {WINDOW}: {seconds:.2f} s a rollout, {cpu:.2f} s of the collector's own CPU, {statistics.median(it.megabytes for it, _ in pairs):.0f} MB"
        )
    longest = Counter(it.process for it in samples).most_common(1)[0][0]
    life = [it.megabytes for it in samples if it.process == longest]
    fifths = [f"{statistics.median(life[part * len(life) // 5 : (part + 1) * len(life) // 5]):.0f}" for part in range(5)]
    print(f"the longest-lived collector made {len(life)} rollouts. Its MB in each fifth: {', '.join(fifths)}")


def busy_and_all() -> tuple[int, int]:
    user, nice, system, idle, waiting, *others = map(int, Path("/proc/stat").read_text().split()[1:9])
    return (busy := user + nice + system + sum(others)), busy + idle + waiting


def side_by_side(url: str, folder: Path, rollouts: int) -> None:
    for workers in (1, 2):
        with collector(url, folder / str(workers), rollouts, workers) as running:
            assert running.stderr
            next(line for line in running.stderr if line.startswith("rollouts:"))
            began, before = time.monotonic(), busy_and_all()
            made = sum(line.startswith("[") for line in running.stderr)
        busy, whole = (now - then for now, then in zip(busy_and_all(), before, strict=True))
        print(f"workers {workers}: {60 * made / (time.monotonic() - began):.1f} rollouts a minute, cores {busy / whole:.0%} busy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["kills", "workers"])
    parser.add_argument("--rollouts", type=int, default=1000, help=f"a multiple of {TASK_COUNT}")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    chosen = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([BINARY, "demo", "--serve"], stdout=subprocess.PIPE, text=True) as site,
    ):
        try:
            assert site.stdout
            url = site.stdout.readline().strip()
            if chosen.measure == "kills":
                through_kills(url, Path(folder), chosen.rollouts, chosen.kills, chosen.seed)
            else:
                side_by_side(url, Path(folder), chosen.rollouts)
        finally:
            site.terminate()


if __name__ == "__main__":
    main()
