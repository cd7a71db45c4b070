"""The binary and the demo site, for the tests that meet it as an MCP client, a browser, an editor and a reader do."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "target/debug/handeye"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDEYE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HANDEYE_CONFIG", "")
    return tmp_path / "home"


def handeye(*arguments, **environment):
    command = [BINARY, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, env={**os.environ, **environment}).stdout)


@pytest.fixture(scope="session")
def site():
    with subprocess.Popen([BINARY, "demo", "--serve"], stdout=subprocess.PIPE, text=True) as serving:
        yield serving.stdout.readline().strip()
        serving.terminate()


@pytest.fixture
def anyio_backend():
    return "asyncio"
