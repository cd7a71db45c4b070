#!/usr/bin/env python3
"""Explores Gitea, collects on the tasks that this writes, tunes, and reports on the pages kept back. Needs a release build.

Gitea comes from conda-forge into target/gitea, and serves made-up data on this machine only.
"""

import argparse
import base64
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

TARGET = Path(__file__).resolve().parents[1] / "target"
BINARY, GITEA = TARGET / "release/handeye", TARGET / "gitea"
SETTINGS = """\
WORK_PATH = {folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
"""
LOG_IN = """\
url: {url}user/login
secrets: {{ password: GITEA_PASSWORD }}
do:
  - Log in as marit with the password {{password}}
"""


@contextmanager
def gitea(folder: Path, port: int, password: str) -> Iterator[str]:
    if not (GITEA / "bin/gitea").exists():
        installer = shutil.which("micromamba") or shutil.which("conda") or sys.exit("Install micromamba or conda.")
        subprocess.run(
            [installer, "create", "-yq", "-p", GITEA, "--override-channels", "-c", "conda-forge", "gitea", "git"], check=True
        )
    (folder / "app.ini").write_text(SETTINGS.format(folder=folder, port=port))
    command = [str(GITEA / "bin/gitea"), "--config", str(folder / "app.ini")]
    environment = {**os.environ, "PATH": f"{GITEA / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    account = ["--username", "marit", "--password", password, "--email", "marit@example.test", "--admin"]
    for preparation in (["migrate"], ["admin", "user", "create", *account]):
        subprocess.run([*command, *preparation], env=environment, stdout=subprocess.DEVNULL, check=True)
    with subprocess.Popen([*command, "web"], env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not answers(port):
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


def answers(port: int) -> bool:
    with socket.socket() as knock:
        return knock.connect_ex(("127.0.0.1", port)) == 0


def fill(url: str, password: str) -> None:
    def post(path: str, **body: object) -> None:
        headers = {
            "Authorization": f"Basic {base64.b64encode(f'marit:{password}'.encode()).decode()}",
            "Content-Type": "application/json",
        }
        urllib.request.urlopen(urllib.request.Request(f"{url}api/v1/{path}", json.dumps(body).encode(), headers)).close()

    post("orgs", username="boathouse")
    for user in ("joris", "selma", "anouk"):
        post("admin/users", username=user, email=f"{user}@example.test", password=secrets.token_hex(12))
    for name in ("tide-tables", "oar-inventory"):
        post("user/repos", name=name, auto_init=True, readme="Default", issue_labels="Default")
        post(f"repos/marit/{name}/milestones", title="Spring regatta")
        for title in ("Sunrise is an hour late", "Add a printable view", "Typo in the footer"):
            post(f"repos/marit/{name}/issues", title=title, body="Seen on the club's laptop.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder to work in, from which a second call goes on")
    parser.add_argument("--screens", default="60")
    parser.add_argument("--port", type=int, default=3917)
    chosen, password = parser.parse_args(), secrets.token_hex(12)

    def handeye(*arguments: str | Path) -> str:
        ended = subprocess.run(
            [BINARY, *arguments], env={**os.environ, "GITEA_PASSWORD": password}, stdout=subprocess.PIPE, text=True
        )
        return ended.stdout if ended.returncode < 2 else sys.exit(f"handeye {arguments[0]} failed")

    with tempfile.TemporaryDirectory() as scratch:
        work = chosen.keep or Path(scratch)
        work.mkdir(exist_ok=True)
        with gitea(Path(scratch), chosen.port, password) as url:
            fill(url, password)
            (work / "log-in.yaml").write_text(LOG_IN.format(url=url))
            if not (work / "tasks").exists():
                print(handeye("explore", work / "log-in.yaml", "--out", work / "tasks", "--max-screens", chosen.screens))
            print(handeye("collect", work / "tasks", "--out", work / "collection", "--rollouts", "1"))
        for seed in "012":
            shutil.rmtree(work / f"models-{seed}", ignore_errors=True)
            print(handeye("tune", work / "collection", "--out", work / f"models-{seed}", "--seed", seed))


if __name__ == "__main__":
    main()
