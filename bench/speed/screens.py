"""Screenshots of real applications at 1280×800, with their true text, and as they are after small changes."""

import json
from pathlib import Path
from random import Random
from typing import Any

import kit
import runner
from PIL import Image

from real.crawl import MEASURE
from real.tidy import tidied

WHEEL_NOTCH = 120
FIELDS = "input:is([type=text], [type=search], :not([type])):visible, textarea:visible"


def photograph(page: Any, stem: Path) -> None:
    def shoot(change: str = "") -> Path:
        page.wait_for_timeout(300)
        page.screenshot(path=(path := stem.with_name(f"{stem.name}{change}.png")))
        return path

    page.wait_for_load_state()
    whole = shoot()
    stem.with_suffix(".json").write_text(json.dumps(tidied(json.loads(page.evaluate(MEASURE)), Image.open(whole))))
    in_view = [it for it in page.locator(FIELDS).all() if 0 <= it.bounding_box()["y"] < 760 and it.is_editable()]
    if in_view:
        in_view[-1].fill("Quarterly figures")
        shoot(".typed")
    if page.evaluate(f"(was => (scrollBy(0, {WHEEL_NOTCH}), scrollY - was))(scrollY)") == WHEEL_NOTCH:
        shoot(".scrolled")


def take(folder: Path, scratch: Path, suites: list[str]) -> list[Path]:
    """The page on which each task's script ends. Gives the files of their truths."""
    folder.mkdir(parents=True, exist_ok=True)
    for suite in (suite for suite in suites if not (folder / suite).exists()):
        (workdir := scratch / f"screens-{suite}").mkdir()
        with runner.load(suite).start(workdir) as tasks:
            for name, draw in tasks.items():
                trial = draw(Random(name))
                if trial.possible:
                    with kit.page_at(trial.url) as page:
                        trial.reference(page)
                        photograph(page, folder / f"{suite}-{name}")
        (folder / suite).touch()
    return [truth for suite in suites for truth in sorted(folder.glob(f"{suite}-*.json"))]
