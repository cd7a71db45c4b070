"""The schema of task files, as an editor would apply it."""

import re

import pytest
import yaml
from conftest import ROOT, handeye
from jsonschema import Draft7Validator


def errors(text):
    schema = handeye("schema", HANDEYE_CONFIG="")
    Draft7Validator.check_schema(schema)
    loader = type("WithoutDates", (yaml.SafeLoader,), {})
    loader.add_constructor("tag:yaml.org,2002:timestamp", loader.construct_yaml_str)
    return [error.message for error in Draft7Validator(schema).iter_errors(yaml.load(text, loader))]


def test_it_takes_the_examples_and_the_manual_s_tasks():
    pages = [page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]]
    shown = [block for page in pages for block in re.findall(r"```yaml\n(.*?)```", page, re.S) if re.search("^do:", block, re.M)]
    files = [file.read_text() for file in [*ROOT.glob("tasks/**/*.yaml"), ROOT / "tests/fuzz/task/steps"]]
    assert len(shown) > 3 and [error for text in shown + files for error in errors(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "steps: [Click Save]",
        "do: [clack: Save]",
        "do: [click: { nmae: Save }]",
        "do: [click: ]",
        "do: [{ click: Save, tick: Offers }]",
        "do: [scroll: sideways]",
        "do: [wait: 3]",
        "do: [wait: { seconds: 100000 }]",
        "{ do: Click Save, check: [shows: Saved] }",
        "{ do: Click Save, virtual: maybe }",
    ],
)
def test_it_refuses_what_the_parser_refuses(text, tmp_path):
    (tmp_path / "task.yaml").write_text(text)
    assert errors(text) and handeye("run", tmp_path / "task.yaml", "--dry-run")["status"] == "error"
