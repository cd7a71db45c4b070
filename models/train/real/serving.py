"""Runs a server on this machine for as long as it is crawled."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Page

from common.paths import WORK

FETCHED = WORK / "real-sources"
PASSWORD = "made-up-Password-1"


@dataclass
class Site:
    origin: str
    paths: list[str]
    follow: bool = True
    """Whether links lead to more pages."""
    log_in: Callable[[Page], None] | None = None
    skin_cookie: str = ""
    skins: list[str] = field(default_factory=list)
    most_looks: int = 3


def free_port() -> int:
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        return int(holder.getsockname()[1])


@contextmanager
def server(command: list[str | Path], folder: Path, port: int = 0) -> Iterator[str]:
    """Gives the origin. `PORT` in the command stands for the port."""
    port = port or free_port()
    words = [str(word).replace("PORT", str(port)) for word in command]
    environment = {**os.environ, "HOME": str(folder)}
    with subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not answers(port):
                if process.poll() is not None:
                    raise SystemExit(f"`{' '.join(words)}` ended. Fetch the sources with real/fetch.sh.")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.kill()


def answers(port: int) -> bool:
    with socket.socket() as knock:
        return knock.connect_ex(("127.0.0.1", port)) == 0


def by_form(url: str, **values: str) -> Callable[[Page], None]:
    def log_in(tab: Page) -> None:
        tab.goto(url)
        for name, value in values.items():
            tab.fill(f"[name={name}]", value)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")

    return log_in
