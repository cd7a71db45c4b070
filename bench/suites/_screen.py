"""One program on a virtual display of its own, for the desktop suites. This file is no suite."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import kit

App = TypeVar("App")
OFFLINE = ["unshare", "--map-root-user", "--net"]
Move = str | tuple[int, ...]
"""Text to type, keys in angle brackets ("<ctrl+a Delete>"), or a click: (x, y), with xdotool's buttons after it if not 1."""


class Screen(ExitStack):
    """The display and the home folder of one trial. Closing it ends the programs."""

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home, self.pids = home, list[int]()
        self.env = {"PATH": os.defpath, "HOME": str(home), "XDG_RUNTIME_DIR": str(home / ".run"), "LANG": "C.UTF-8"}
        self.env |= {"TMPDIR": str(home / ".run"), "GSETTINGS_BACKEND": "memory", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}

    def put(self, name: str, text: str = "") -> Path:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)
        return self.home / name

    def run(self, *command: object) -> str:
        return subprocess.run([*map(str, command)], env=self.env, capture_output=True, text=True, timeout=60).stdout.strip()

    def show(self, title: str, *command: str | Path) -> None:
        """Starts the display and the program, and has the window whose title matches fill the screen."""
        (self.home / ".run").mkdir(mode=0o700)
        number = self.put(".run/display")
        with number.open("w") as out:
            server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-dpi", "96", "-nolisten", "tcp", "-noreset"]
            self.enter_context(kit.process(server, stdout=out))
        kit.wait_until(lambda: number.read_text().endswith("\n"))
        self.env["DISPLAY"] = f":{int(number.read_text())}"
        self.enter_context(kit.process(["openbox"], env=self.env))
        kit.wait_until(lambda: self.run("xdotool", "get_num_desktops"))
        offline = OFFLINE if self.run(*OFFLINE, "echo", "allowed") else []
        self.pids.append(self.enter_context(kit.process([*offline, *command], env=self.env, cwd=self.home)).pid)
        self.rest()
        kit.wait_until(lambda: re.search(title, self.run("xdotool", "getactivewindow", "getwindowname")))
        self.rest()
        self.run("wmctrl", "-r", ":ACTIVE:", "-b", "add,maximized_vert,maximized_horz")
        self.rest()

    def rest(self) -> None:
        """Waits, for ten seconds at most, until the program has all but stopped using the processor."""

        def load() -> tuple[bool, int]:
            stats = [Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split() for pid in self.pids]
            return any(stat[0] in "RD" for stat in stats), sum(int(stat[11]) + int(stat[12]) for stat in stats)

        for _ in range(25):
            before = load()[1]
            time.sleep(0.4)
            running, after = load()
            if not running and after - before <= 1:
                return

    def play(self, *moves: Move) -> None:
        for move in moves:
            if isinstance(move, tuple):
                clicks = [word for button in move[2:] or (1,) for word in ("click", "--delay", 30, button)]
                self.run("xdotool", "mousemove", *move[:2], *clicks)
            elif move.startswith("<"):
                self.run("xdotool", "key", "--delay", 60, *move[1:-1].split())
            else:
                self.run("xdotool", "type", "--delay", 25, "--", move)
            self.rest()

    def trial(
        self, steps: str, goal: str, holds: Callable[[], bool], moves: Sequence[Move], answer: object = None, grace: float = 2
    ) -> kit.Trial:
        """Gives the program `grace` seconds to write its files. The `moves` for a question end by copying the answer."""

        def check(result: dict[str, Any]) -> bool:
            # The numbers that the question itself names may be repeated.
            named = set(re.findall(r"\d+(?:\.\d+)?", steps + goal)) - {str(answer)}
            told = set(re.findall(r"\d+(?:\.\d+)?", str(result.get("answer")))) - named
            if answer is None or told == {str(answer)}:
                self.rest()
                with suppress(TimeoutError):
                    kit.wait_until(holds, grace)
                    return True
            return False

        def reference(_: None) -> str | None:
            self.play(*moves)
            return None if answer is None else self.run("xclip", "-o", "-selection", "clipboard")

        return kit.Trial(steps, check, reference, goal=goal, env={"DISPLAY": self.env["DISPLAY"]})


@contextmanager
def offer(
    workdir: Path, prepare: Callable[[Screen, Random], App], tasks: Sequence[Callable[[App, Random], kit.Trial]], *packages: str
) -> Iterator[kit.Tasks]:
    """Installs the packages and yields the tasks. Drawing one ends the trial before it."""
    kit.apt("xvfb", "openbox", "wmctrl", "xdotool", "xclip", "fonts-dejavu-core", *packages)
    with ExitStack() as current:

        def draw(task: Callable[[App, Random], kit.Trial], rng: Random) -> kit.Trial:
            current.close()
            shutil.rmtree(workdir / "home", ignore_errors=True)
            (workdir / "home").mkdir()
            return task(prepare(current.enter_context(Screen(workdir / "home")), rng), rng)

        yield {task.__name__: partial(draw, task) for task in tasks}
