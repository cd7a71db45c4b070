"""Draws seeded GTK and Qt windows on a virtual display, and stores each as a screenshot with its truth."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from common.paths import TRAIN, WORK
from desktop import looks

WINDOWS_A_THEME = 8
FIRST_SEEDS = {"desktop": 4_000_000, "desktop-held-out": 5_000_000}
OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc"><theme><name>{frame}</name><titleLayout>LIMC</titleLayout>
<font place="ActiveWindow"><name>DejaVu Sans</name><size>10</size><weight>{weight}</weight></font></theme></openbox_config>"""


@contextmanager
def running(command: list[str], environment: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def show(display: str, look: str, split: str, seeds: range) -> None:
    rng, (toolkit, theme) = Random(f"look {seeds[0]}"), look.split()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        environment = looks.environment(theme, home, rng) | {"DISPLAY": display}
        (home / "rc.xml").write_text(OPENBOX.format(frame=rng.choice(looks.FRAMES), weight=rng.choice(["bold", "normal"])))
        with running(
            ["openbox", "--config-file", str(home / "rc.xml"), "--startup", f"touch {home}/ready"], environment
        ) as manager:
            while not (home / "ready").exists() and manager.poll() is None:
                time.sleep(0.02)
            command = [sys.executable, "-m", "desktop.gallery", toolkit, theme, split, *map(str, seeds)]
            ended = subprocess.run(command, env=environment, cwd=TRAIN, capture_output=True, text=True, timeout=300)
    if ended.returncode:
        print(f"{look} stopped among seeds {seeds[0]} to {seeds[-1]}:\n{ended.stderr[-900:]}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=FIRST_SEEDS)
    parser.add_argument("count", type=int)
    parser.add_argument("--skip", type=int, default=0, help="windows to leave out at the start")
    chosen = parser.parse_args()
    (WORK / chosen.split).mkdir(parents=True, exist_ok=True)
    themes = looks.HELD_OUT_THEMES if chosen.split.endswith("held-out") else Random(0).sample(looks.THEMES, len(looks.THEMES))
    first, end = FIRST_SEEDS[chosen.split], chosen.skip + chosen.count
    screen = ["-screen", "0", "1152x864x24", "-dpi", "96", "-nolisten", "tcp", "-noreset", "-nocursor"]
    with running(["Xvfb", "-displayfd", "1", *screen], dict(os.environ)) as server:
        assert server.stdout
        display = f":{server.stdout.readline().strip()}"
        for start in range(chosen.skip, end, WINDOWS_A_THEME):
            seeds = range(first + start, first + min(start + WINDOWS_A_THEME, end))
            show(display, themes[start // WINDOWS_A_THEME % len(themes)], chosen.split, seeds)


if __name__ == "__main__":
    main()
