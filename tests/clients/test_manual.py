"""The manual's commands work as shown, its links lead somewhere, and the library's examples run."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import BINARY, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/*.md"))]
SHOWN_ADDRESS = "http://127.0.0.1:8420/"


def blocks(page, fence):
    return re.findall(rf"```{fence}\n(.*?)```", page.read_text(), re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_a_page_s_commands_succeed(page, site, tmp_path):
    shutil.copytree(ROOT / "tasks", tmp_path / "tasks", ignore=shutil.ignore_patterns("*.results.csv"))
    script = "".join(blocks(page, "sh")).replace(SHOWN_ADDRESS, site)
    environment = {**os.environ, "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-exc", script], cwd=tmp_path, env=environment, check=True)


def test_the_commands_that_cannot_be_run_have_real_flags():
    lines = [line for page in PAGES for block in blocks(page, "shell") for line in block.splitlines()]
    commands = [found[1] for line in lines if (found := re.match(r"(?:[A-Z_]+=\S+ )*handeye ([^>]*)", line))]
    assert len(commands) > 8
    for command in commands:
        subprocess.run([BINARY, *shlex.split(command, comments=True), "--help"], check=True, stdout=subprocess.DEVNULL)


def test_the_configuration_that_is_shown_is_taken(tmp_path, monkeypatch):
    (tmp_path / "config.yaml").write_text(blocks(ROOT / "docs/commands.md", "yaml")[0])
    monkeypatch.setenv("HANDEYE_CONFIG", str(tmp_path / "config.yaml"))
    subprocess.run([BINARY, "memory", "list"], check=True)


def test_every_link_leads_to_a_file_and_a_heading():
    def leads_somewhere(page, link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        headings = re.findall("^#+ (.*)", target.read_text(), re.M) if anchor and target.exists() else []
        return target.exists() and anchor in ["", *(re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings)]

    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)(.*?)\)", page.read_text())]
    assert len(links) > 100 and [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize(
    "name, printed",
    [("run_task", '"555-0161"'), ("locate", r"click at 2[23]\d, 1[23]\d"), ("read_run", "taken"), ("own_surface", '"1.80"')],
)
def test_an_example_runs_as_its_comment_says(name, printed, site, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    shown = re.search(r"`cargo run --example (.*?)`", (ROOT / f"examples/{name}.rs").read_text())[1]
    program, *arguments = shlex.split(shown.replace(SHOWN_ADDRESS, site))
    assert re.search(printed, subprocess.check_output([BINARY.parent / "examples" / program, *arguments], cwd=ROOT, text=True))
