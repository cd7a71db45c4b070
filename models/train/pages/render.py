"""Draws seeded pages in Chromium, and stores each as a screenshot with its truth."""

import argparse
import base64
import json
import shutil
from random import Random
from typing import Any

from playwright.sync_api import Page, sync_playwright

from common.paths import PACKAGES, WORK
from pages import compose, skins
from pages.scripts import script

WIDTH, HEIGHT = 1216, 896
PAGES_A_BROWSER = 50
FIRST_SEEDS = {"train": 0, "ground": 2_000_000, "held-out": 3_000_000}
TEXT_RENDERING = [[], [], ["--disable-lcd-text"], ["--font-render-hinting=none"], ["--font-render-hinting=full"]]
MEASURE = script("pages/measure.js", "pages/lines.js")
SHOW = """async ([sheet, body]) => {
  const link = document.querySelector("link");
  if (link.href !== sheet) await new Promise((loaded) => { link.onload = link.onerror = loaded; link.href = sheet; });
  document.body.innerHTML = body;
  document.body.offsetHeight;
  await Promise.all([document.fonts.ready, ...[...document.images].map((image) => image.decode().catch(() => {}))]);
}"""


def scaled(truth: Any, scale: float) -> Any:
    """The truth in the screenshot's pixels."""
    if isinstance(truth, dict):
        return {key: scaled(value, scale) for key, value in truth.items()}
    if isinstance(truth, list):
        return [round(item * scale, 1) if isinstance(item, int | float) else scaled(item, scale) for item in truth]
    return truth


def local_sheet(sheet: str) -> str:
    """A copy of the style sheet without its imports, which would fetch fonts from the network."""
    copy = WORK / "sheets" / (sheet.replace("/", "-") or "none.css")
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        css = (PACKAGES / sheet).read_text() if sheet else ""
        copy.write_text(css.replace("@import", "@unused").replace("https://", "unused://"))
    return copy.as_uri()


def render(tab: Page, split: str, seeds: range, scale: float) -> None:
    shell = WORK / "shell.html"
    head = f"<meta charset=utf-8><link rel=stylesheet><style>{skins.font_faces()}{compose.BASE}</style>"
    shell.write_text(f"<!doctype html><html data-color-mode=light data-light-theme=light>{head}<body>")
    tab.goto(shell.as_uri())
    camera = tab.context.new_cdp_session(tab)
    for seed in seeds:
        size = int(WIDTH / scale), int(HEIGHT / scale)
        page = compose.page(seed, split == "held-out", *size)
        tab.evaluate(SHOW, [local_sheet(page.sheet), page.body])
        truth = scaled(json.loads(tab.evaluate(MEASURE)), scale)
        shot = camera.send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})
        (WORK / split / f"{seed}.png").write_bytes(base64.b64decode(shot["data"]))
        (WORK / split / f"{seed}.json").write_text(json.dumps(truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=FIRST_SEEDS)
    parser.add_argument("count", type=int)
    parser.add_argument("--skip", type=int, default=0, help="pages to leave out at the start")
    chosen = parser.parse_args()
    (WORK / chosen.split).mkdir(parents=True, exist_ok=True)
    first = FIRST_SEEDS[chosen.split] + chosen.skip
    with sync_playwright() as playwright:
        for start in range(first, first + chosen.count, PAGES_A_BROWSER):
            rng = Random(f"browser {start}")
            scale = rng.choice([1] * 6 + [1.25, 1.5])
            flags = ["--disable-gpu", "--disable-quic", f"--force-device-scale-factor={scale}", *rng.choice(TEXT_RENDERING)]
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                args=flags,
                ignore_default_args=rng.choice([[], ["--hide-scrollbars"]]),
            )
            tab = browser.new_page(
                viewport={"width": int(WIDTH / scale), "height": int(HEIGHT / scale)}, device_scale_factor=scale
            )
            render(tab, chosen.split, range(start, min(start + PAGES_A_BROWSER, first + chosen.count)), scale)
            browser.close()


if __name__ == "__main__":
    main()
