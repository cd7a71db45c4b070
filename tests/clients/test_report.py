"""The reports of real runs, in Chromium."""

import json
import os
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, handeye
from playwright.sync_api import expect, sync_playwright

MARKUP = "</pre></script><img src=x onerror=alert(1)>'\"><b id=injected>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        found = os.environ.get("HANDEYE_BROWSER") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=found, channel=None if found else "chrome")


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(offline=True), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    assert page.locator("#injected").count() == 0 and faults == []
    page.close()


@pytest.fixture(scope="module")
def recalled(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    return Path([handeye("demo", "--home", home, HANDEYE_CONFIG="") for _ in range(2)][1]["run_dir"])


def report_of(folder):
    return Path(handeye("report", folder)["report"]).as_uri()


def lines_of(run):
    return [json.loads(line) for line in (run / "trajectory.jsonl").read_text().splitlines()]


def rewritten(run, lines, folder):
    shutil.copytree(run, folder)
    (folder / "trajectory.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


def shown(page):
    return page.locator("article:visible")


def test_each_step_shows_its_screens_its_reasons_and_the_gate(page, recalled):
    steps = [line for line in lines_of(recalled) if line["type"] == "step"]
    page.goto(report_of(recalled))
    expect(page.locator("#plan")).to_contain_text("Recalled from earlier runs: 1, 2, 3")
    page.locator("#ending li", has_text="was saved: Annual plan").get_by_role("link").click()
    expect(shown(page)).to_contain_text('click button "Save"')
    expect(shown(page).locator(".facts")).to_contain_text("where a step that may commit needs 55%")
    expect(shown(page).locator(".facts .allow")).to_be_visible()
    expect(shown(page).locator("tr")).to_have_count(1 + len(steps[-1]["candidates"]))
    before, after = shown(page).locator("img").all()
    assert before.get_attribute("src") == f"images/{steps[-1]['image']}" and steps[-1]["image"] not in after.get_attribute("src")
    for image in before, after:
        expect(image).to_have_js_property("naturalWidth", 1280)
    assert before.bounding_box() == shown(page).locator("svg").bounding_box()


def test_the_keyboard_steps_and_plays(page, recalled):
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.goto(report_of(recalled))
    last = page.locator("article").count()
    for keys, step in ("ArrowRight j", 3), ("k", 2), ("ArrowLeft ArrowLeft", 1):
        for key in keys.split():
            page.keyboard.press(key)
        expect(shown(page)).to_have_id(f"step-{step}")
    page.keyboard.press("p")
    page.clock.run_for(2500)
    expect(shown(page)).to_have_id("step-3")
    page.clock.run_for(60_000)
    expect(shown(page)).to_have_id(f"step-{last}")
    expect(page.locator("#play")).to_have_text("Play")
    page.keyboard.press("s")
    expect(shown(page).locator("img:visible")).to_have_count(1)
    page.locator("#show").focus()
    for key in "Tab", "Home", "ArrowDown":
        page.keyboard.press(key)
    expect(page.locator("nav a").nth(1)).to_be_focused()
    page.reload()
    expect(shown(page)).to_have_id("step-2")


def test_without_scripts_every_step_shows(browser, recalled):
    page = browser.new_page(java_script_enabled=False)
    page.goto(report_of(recalled))
    assert shown(page).count() == page.locator("nav a").count() > 4


def test_three_hundred_steps_load_only_the_screens_in_view(page, recalled, tmp_path):
    lines = lines_of(recalled)
    step = next(line for line in lines if line["type"] == "step")
    steps = [{**step, "number": number, "image": f"{number}.png", "effect": {"seen": "it showed"}} for number in range(1, 301)]
    steps[249]["effect"] = {"missing": "nothing changed"}
    run = rewritten(recalled, [*lines[:2], *steps, lines[-1]], tmp_path / "long")
    for each in steps:
        os.link(run / "images" / step["image"], run / "images" / each["image"])
    loaded = set()
    page.on("request", lambda request: loaded.add(request.url))
    page.goto(report_of(run))
    page.keyboard.press("t")
    expect(shown(page)).to_contain_text("nothing changed")
    expect(page.locator("nav [aria-current]")).to_be_in_viewport()
    expect(shown(page).locator("img").first).to_have_js_property("naturalWidth", 1280)
    assert len(loaded) < 10


def test_the_page_s_text_stays_text(page, recalled, tmp_path):
    def marked_up(value, key=""):
        if isinstance(value, dict):
            return {key: marked_up(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [marked_up(item) for item in value]
        return MARKUP if isinstance(value, str) and key not in {"type", "status", "image"} else value

    page.goto(report_of(rewritten(recalled, map(marked_up, lines_of(recalled)), tmp_path / "marked")))
    for place in "h1", "#ending", "#plan", "nav", "article:visible h2", "article:visible pre", "article:visible table":
        expect(page.locator(place)).to_contain_text(MARKUP)


def test_it_follows_the_colour_scheme_and_fits_a_phone(page, recalled):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(report_of(recalled))
    for scheme, ground in ("light", "rgb(245, 246, 248)"), ("dark", "rgb(18, 20, 24)"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", ground)
    expect(page.locator("html")).to_have_js_property("scrollWidth", 390)


def test_a_collection_is_filtered_and_leads_to_its_rollouts(page, site, tmp_path):
    task = {"isolated": True, "do": "Click Settings", "validate": [{"see": MARKUP}]}
    (tmp_path / "in vain.yaml").write_text(json.dumps(task))
    tasks = tmp_path / "in vain.yaml", ROOT / "tasks/collect/look-up.yaml"
    handeye("collect", *tasks, "--url", site, "--out", tmp_path / "club", "--rollouts", 2)
    page.goto(report_of(tmp_path / "club"))
    rows = page.locator("#rows tr")
    expect(rows).to_have_count(4)
    expect(page.locator("#by-claim [role=img]")).to_have_attribute("title", "done: 2 pass, 2 fail")
    page.keyboard.press("/")
    page.keyboard.type("injected")
    expect(page.locator("#count")).to_have_text("2 of 4 rollouts")
    expect(rows.first).to_contain_text(MARKUP)
    page.get_by_text("Clear").click()
    page.get_by_label("Outcome").select_option("fail")
    expect(page.locator("#by-task [role=img]")).to_have_count(1)
    rows.first.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("Click Settings")
    page.go_back()
    expect(rows).to_have_count(2)
