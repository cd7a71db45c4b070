"""From nothing to a first description of a page, beside agent-browser, which reads the accessibility tree and loads no model."""

import os
import shutil
import subprocess
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from statistics import median

import kit

from speed import watch

PEER = "agent-browser@0.41.2"
REPEATS = 5
GREETING = "Good morning"


class Page(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"<h1>{GREETING}</h1><label>Name <input></label> <button>Save</button>".encode())

    def log_message(self, *_: object) -> None:
        pass


def peer_binary() -> Path:
    """Its native program, without the Node.js wrapper."""
    folder = kit.CACHE / "agent-browser"
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, PEER], check=True)
    binary = (
        folder / "node_modules/agent-browser/bin" / f"agent-browser-linux-{'x64' if os.uname().machine == 'x86_64' else 'arm64'}"
    )
    binary.chmod(0o755)
    return binary


def by_the_peer(binary: Path, url: str, scratch: Path) -> tuple[float, float]:
    env = {
        **os.environ,
        "AGENT_BROWSER_EXECUTABLE_PATH": shutil.which("chromium") or "",
        "AGENT_BROWSER_SOCKET_DIR": str(scratch),
        "AGENT_BROWSER_ARGS": "--disable-quic,--disable-background-networking" + ",--no-sandbox" * (os.geteuid() == 0),
    }

    def ask(*arguments: str) -> str:
        return subprocess.run([binary, *arguments], env=env, capture_output=True, text=True, check=True, timeout=60).stdout

    began = time.monotonic()
    try:
        ask("open", url)
        if GREETING not in ask("snapshot"):
            raise SystemExit("agent-browser did not see the page.")
        daemon = int((scratch / "default.pid").read_text())
        megabytes = watch.peak_megabytes(daemon)
    finally:
        ask("close")
    seconds = time.monotonic() - began
    kit.wait_until(lambda: not watch.peak_megabytes(daemon))
    return seconds, megabytes


def by_handeye(url: str, scratch: Path) -> tuple[float, float]:
    (task := scratch / "look.yaml").write_text(f"url: {url}\ndo:\n  - wait: {{ see: {GREETING} }}\n")
    run = watch.handeye(["run", task, "--home", scratch / "home"], {})
    if run.result["status"] != "done":
        raise SystemExit(f"handeye did not see the page: {run.result['reason']}")
    return run.seconds, run.megabytes


def measure(scratch: Path) -> dict[str, float]:
    binary = peer_binary()
    with kit.serve(Page) as port:
        url = f"http://127.0.0.1:{port}/"
        pairs = [(*by_handeye(url, scratch), *by_the_peer(binary, url, scratch)) for _ in range(REPEATS)]
    names = ["seconds", "megabytes", "peer_seconds", "peer_megabytes"]
    return {name: median(column) for name, column in zip(names, zip(*pairs, strict=True), strict=True)}
