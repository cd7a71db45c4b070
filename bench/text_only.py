#!/usr/bin/env python3
"""Stands in for `handeye run … --home DIR`, and then takes every picture out of that memory. Needs a release build.

A suite that runs once through this and once through handeye itself shows what crops add to text alone.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

BINARY = Path(__file__).resolve().parents[1] / "target/release/handeye"


def without_pictures(line: str) -> str:
    episode = json.loads(line)
    for move in episode["moves"]:
        move["look"] = move["look"] and {**move["look"], "picture": "", "crop": ""}
    return json.dumps(episode)


def main() -> int:
    arguments = sys.argv[1:]
    status = subprocess.run([BINARY, *arguments], check=False).returncode

    def memory(*command: str) -> None:
        home = arguments[arguments.index("--home") + 1]
        subprocess.run([BINARY, "memory", *command, "--home", home], stdout=subprocess.DEVNULL, check=True)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "episodes.jsonl")
        memory("export", str(file))
        head, *episodes = file.read_text().splitlines()
        file.write_text("\n".join([head, *map(without_pictures, episodes)]))
        memory("forget", "--all")
        memory("import", str(file))
    return status


if __name__ == "__main__":
    sys.exit(main())
