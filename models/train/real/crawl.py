"""Visits real applications and templates on this machine, and stores screenshots with their truth."""

import argparse
import base64
import io
import json
import re
import shutil
from collections import Counter
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Browser, Error, Page, Route, sync_playwright

from common.paths import TRAIN, WORK
from pages import text
from pages.render import TEXT_RENDERING
from pages.scripts import script
from real.serving import Site
from real.sources import HELD_OUT, STAND_INS, TAUGHT
from real.tidy import tidied

SIZES = [(1280, 800)] * 4 + [(1024, 768), (1440, 900), (1100, 700)]
MEASURE = script("real/measure.js", "pages/lines.js", "real/view.js", "real/controls.js", "real/names.js")
STIR = (TRAIN / "real/stir.js").read_text()
STILL = "*,::before,::after{transition:none!important;animation-duration:0s!important;scroll-behavior:auto!important}"
ONLY_THIS_MACHINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-quic"]
SHUNNED = re.compile(
    r"log.?out|delete|download|archive|/raw|export/|\.(rss|atom|zip|gz|json|patch|diff)|/api/|lang|zip|tarball|test", re.I
)
VALUE_SORTS = ["person", "email", "number", "sentence", "sentence", "date", "code", "user"]


def shape(url: str) -> str:
    """Addresses that differ only in their values show much the same page."""
    return re.sub(r"(?<!action)(?<!view)=[^&]*|[0-9a-f]{8,}|\d+", "", url)


def refuse(route: Route, origin: str) -> None:
    """Nothing leaves the site. A local copy stands in for some style sheets of icon fonts."""
    sheet = next((sheet for word, sheet in STAND_INS.items() if word in route.request.url), None)
    if sheet:
        route.fulfill(
            body=f"@import url({origin}{sheet});", content_type="text/css", headers={"Access-Control-Allow-Origin": "*"}
        )
    else:
        route.abort()


def shoot(tab: Page, rng: Random, scroll: bool, path: Path) -> bool:
    values = [text.value(rng, sort) for sort in VALUE_SORTS * 2]
    tab.evaluate(STIR, {"draws": [rng.random() for _ in range(97)], "values": values, "scroll": scroll})
    truth = json.loads(tab.evaluate(MEASURE))
    camera = tab.context.new_cdp_session(tab)
    shot = base64.b64decode(camera.send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})["data"])
    camera.detach()
    truth = tidied(truth, Image.open(io.BytesIO(shot)))
    if len(truth["lines"]) < 4 or len(truth["marked"]) < 3:
        return False
    path.with_suffix(".png").write_bytes(shot)
    path.with_suffix(".json").write_text(json.dumps(truth))
    return True


def crawl(browser: Browser, site: Site, stem: Path, count: int, rng: Random) -> None:
    tab = browser.new_page(bypass_csp=True)
    tab.set_default_timeout(20_000)
    tab.context.route(re.compile(f"^(?!{re.escape(site.origin)})"), lambda route: refuse(route, site.origin))
    if site.log_in:
        site.log_in(tab)
    known, visits, taken = [site.origin + path for path in site.paths], Counter[str](), 0
    for _ in range(2 * count):
        url = min(known, key=lambda each: visits[shape(each) if site.follow else each] + 1.5 * rng.random())
        visits[shape(url) if site.follow else url] += 1
        try:
            width, height = rng.choice(SIZES)
            tab.set_viewport_size({"width": width, "height": height})
            tab.emulate_media(color_scheme="dark" if rng.random() < 0.15 else "light")
            if site.skins:
                tab.context.add_cookies([{"name": site.skin_cookie, "value": rng.choice(site.skins), "url": site.origin}])
            response = tab.goto(url)
            if not response or not response.ok:
                continue
            tab.add_style_tag(content=STILL)
            if site.follow:
                links = tab.evaluate("[...document.querySelectorAll('a[href]')].map((link) => link.href.split('#')[0])")
                fresh = {shape(link): link for link in links if link.startswith(site.origin) and not SHUNNED.search(link)}
                known += [fresh[key] for key in sorted(fresh.keys() - set(map(shape, known)))]
            # A page of forms is worth more looks than one of prose.
            inputs = tab.evaluate("document.querySelectorAll('input:not([type=hidden]),select,textarea').length")
            for look in range(1 + min(inputs // 5, site.most_looks - 1)):
                taken += shoot(tab, rng, look > 0 or rng.random() < 0.5, stem.with_name(f"{stem.name}-{taken:03}"))
        except Error as error:
            print(f"Skipped {url}: {error.message.splitlines()[0]}", flush=True)
        if taken >= count:
            break
    print(f"{stem.name}: {taken} screenshots of {len(visits)} pages", flush=True)


def main() -> None:
    splits = {"real": TAUGHT, "real-held-out": HELD_OUT}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=splits)
    parser.add_argument("--only", nargs="+", help="the sources to visit")
    parser.add_argument("--share", type=float, default=1, help="how much of each source's number of screenshots to take")
    chosen = parser.parse_args()
    (WORK / chosen.split).mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        for name, (serve, count) in splits[chosen.split].items():
            if chosen.only and name not in chosen.only:
                continue
            rng = Random(name)
            flags = ["--disable-gpu", *ONLY_THIS_MACHINE, *rng.choice(TEXT_RENDERING)]
            with serve() as site, playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags) as browser:
                crawl(browser, site, WORK / chosen.split / name, round(count * chosen.share), rng)


if __name__ == "__main__":
    main()
