"""The release binary and the demo site, for the tests that hand its work to other people's software."""

import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY, TASKS = ROOT / "target/release/handeye", ROOT / "tasks/collect"


def handeye(*arguments):
    ended = subprocess.run([BINARY, *map(str, arguments), "--json"], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return json.loads(ended.stdout)


@pytest.fixture(scope="session")
def site():
    with subprocess.Popen([BINARY, "demo", "--serve"], stdout=subprocess.PIPE, text=True) as serving:
        yield serving.stdout.readline().strip()
        serving.terminate()
