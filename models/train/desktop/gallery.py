"""Shows seeded windows in one toolkit and theme, and stores each with its truth. desktop/render.py starts it."""

import sys
import time
from pathlib import Path
from random import Random
from typing import Any, Protocol

from PIL import Image, ImageGrab

from common.paths import WORK
from desktop import scenes, wording
from desktop.truth import Box, Truth, grown

TITLE_PIXELS = 13.3
TITLE_BUTTONS = 3


class Toolkit(Protocol):
    def show(self, scene: scenes.Scene, rng: Random) -> Any: ...
    def pop_up(self, window: Any, rng: Random) -> Any:
        """Opens one of the window's menus or lists, if it has any."""

    def work(self) -> None: ...
    def bounds(self, window: Any) -> Box: ...
    def frame(self, window: Any) -> Box: ...
    def measure(self, window: Any, truth: Truth) -> None: ...
    def close(self, window: Any) -> None: ...


def settled(toolkit: Toolkit, patience: float = 0.12) -> Image.Image:
    """The screen, once it has stood still."""
    last = b""
    for _ in range(20):
        until = time.monotonic() + patience
        while time.monotonic() < until:
            toolkit.work()
            time.sleep(0.015)
        screen = ImageGrab.grab()
        if (pixels := screen.tobytes()) == last:
            break
        last = pixels
    return screen


def add_title_bar(truth: Truth, title: str, frame: Box, client: Box) -> None:
    """The window manager tells no boxes, so the title is found by its ink, and the buttons are ignored."""
    bar = [client[0] + 3, frame[1] + 3, client[2], client[1] - 2]
    if bar[3] - bar[1] > 10:
        buttons = bar[2] - TITLE_BUTTONS * (client[1] - frame[1]) - 6
        truth.ignored.append([buttons, frame[1], frame[2], client[1]])
        if ink := truth.ink([bar[0] + 3, bar[1], buttons, bar[3]]):
            truth.line(title, ink[0], ink[2], (frame[1] + client[1]) / 2 + 0.37 * TITLE_PIXELS, TITLE_PIXELS, frame, vague=True)


def fill_home(rng: Random) -> None:
    """Gives file choosers something to list."""
    folder = Path.home() / "Documents"
    for index in range(14):
        path = folder / wording.file_name(rng, index < 4)
        if index < 4:
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.write_text("a" * rng.randrange(40_000))


def capture(toolkit: Toolkit, split: str, seed: int) -> None:
    """A window is stored as src/sight/window.rs sees it, apart from its menu, or else as a screenshot shows it."""
    rng = Random(seed)
    scene = scenes.Planner(rng, split.endswith("held-out")).scene()
    window = toolkit.show(scene, rng)
    truth = Truth(settled(toolkit, 0.5 if scene.kind == "chooser" else 0.12))
    toolkit.measure(window, truth)
    bounds, frame = toolkit.bounds(window), toolkit.frame(window)
    if (scene.menus or rng.random() < 0.25) and (popup := toolkit.pop_up(window, rng)):
        screen, box = settled(toolkit), toolkit.bounds(popup)
        alone = Truth(screen)
        toolkit.measure(popup, alone)
        if alone.lines:
            alone.store(WORK / split / f"{seed}-menu", box)
        if alone.lines and scene.menus and rng.random() < 0.3:
            truth.cover(box)
            truth.screen, truth.lines, truth.marked = screen, truth.lines + alone.lines, truth.marked + alone.marked
            truth.ignored += alone.ignored
    if rng.random() < 0.3:
        add_title_bar(truth, scene.title, frame, bounds)
        bounds = grown(frame, rng.randint(0, 30), rng.randint(0, 30))
    if truth.lines:
        truth.store(WORK / split / str(seed), bounds)
    toolkit.close(window)


def main() -> None:
    name, theme, split, *seeds = sys.argv[1:]
    fill_home(Random(seeds[0]))
    toolkit: Toolkit
    # Only one toolkit may be loaded, since GTK 2 and GTK 3 cannot share a process.
    if name == "gtk":
        from desktop.gtk.toolkit import GtkToolkit

        toolkit = GtkToolkit()
    else:
        from desktop.qt.toolkit import QtToolkit

        toolkit = QtToolkit(theme)
    for seed in seeds:
        capture(toolkit, split, int(seed))


if __name__ == "__main__":
    main()
