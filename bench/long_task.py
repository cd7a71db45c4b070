"""A task of 300 steps that carries 20 facts, one of which changes on the way. A scripted model plans it from its prompts.

Checks the result, and compares the prompt's size and the peak memory at step 300 with those at step 50. With --kill, the
run is killed at a step that the seed picks, and resumed. Needs Linux and a release build.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import parse_qs

BINARY = Path(__file__).resolve().parents[1] / "target/release/handeye"
FACTS, FORMS, CHANGED_AT, CHANGED_FACT = 20, 93, 45, 7
MOST_GROWTH = 1.3
received: list[tuple[int, str]] = []
prompt_sizes: list[tuple[int, int]] = []


def code(fact: int, page: int) -> str:
    return f"K-{Random(f'{fact} {fact == CHANGED_FACT and page >= FACTS + CHANGED_AT}').randrange(1000, 9999)}"


def fact_for(page: int) -> int:
    return page % FACTS


def page_text(page: int, saved: bool) -> str:
    onwards = f"<p><a href=/{page + 1}>Continue</a>"
    if page < FACTS or page == FACTS + CHANGED_AT:
        fact = page if page < FACTS else CHANGED_FACT
        return f"<p>Locker {fact} has the code {code(fact, page)}</p>{onwards}"
    if page > FACTS + FORMS:
        return "<p>All the forms were saved.</p>"
    if saved or any(number == page for number, _ in received):
        return f"<p>The form was saved.</p>{onwards}"
    return f"<p>Form for locker {fact_for(page)}</p><form method=post><label>Code <input name=code></label> <button>Save</button></form>"


def reply_to(prompt: str) -> dict[str, Any]:
    """Knows nothing but what the prompt says."""
    past, screen = prompt.split("# The screen now")
    onwards = {"do": "click", "target": "Continue"}
    if shown := re.search(r"Locker (\d+) has the code (K-\d+)", screen):
        return {"notes": [{"name": f"locker {shown[1]}", "value": shown[2]}], "steps": [onwards], "then": "look"}
    if (form := re.search(r"Form for locker (\d+)", screen)) and (noted := re.search(rf'- locker {form[1]}: "(.*?)"', past)):
        steps = [{"do": "fill", "target": "Code", "value": noted[1]}, {"do": "click", "target": "Save"}, onwards]
        return {"thought": "The note has its code.", "steps": steps, "then": "look"}
    if "The form was saved" in screen:
        return {"steps": [onwards], "then": "look"}
    return {"then": "done", "evidence": ["All the forms were saved"]}


class Handler(BaseHTTPRequestHandler):
    def answer(self, sort: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", sort)
        self.end_headers()
        self.wfile.write(text.encode())

    def show(self, saved: bool) -> None:
        page = int(self.path[1:]) if self.path[1:].isdigit() else 0
        self.answer("text/html", f"<body style='font: 15px sans-serif; margin: 30px'>{page_text(page, saved)}")

    def do_GET(self) -> None:
        self.show(saved=False)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path.endswith("completions"):
            system, user = json.loads(body)["messages"]
            prompt = "\n".join(part.get("text", "") for part in user["content"])
            latest = max(map(int, re.findall(r"^(\d+)\. ", prompt, re.MULTILINE)), default=0)
            prompt_sizes.append((latest, len(json.dumps(system)) + len(prompt)))
            choice = {"finish_reason": "stop", "message": {"content": json.dumps(reply_to(prompt))}}
            self.answer("application/json", json.dumps({"choices": [choice]}))
        else:
            received.append((int(self.path[1:]), parse_qs(body)["code"][0]))
            self.show(saved=True)

    def log_message(self, *_: object) -> None:
        pass


def watch(command: list[str], kill_at: int | None, peaks: dict[int, int]) -> dict[str, Any]:
    with subprocess.Popen([str(BINARY), *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert run.stdout and run.stderr
        for line in run.stderr:
            if step := re.match(r" *(\d+)\. ", line):
                peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text())
                peaks[int(step[1])] = int(peak[1]) if peak else 0
                if int(step[1]) == kill_at:
                    run.kill()
        result: dict[str, Any] = json.loads(run.stdout.read() or "{}")
        return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kill", type=int, metavar="SEED")
    seed = parser.parse_args().kill
    server, peaks = ThreadingHTTPServer(("127.0.0.1", 0), Handler), dict[int, int]()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    with tempfile.TemporaryDirectory() as home:
        flags = ["--json", "--home", home, "--model", "openai:script", "--model-url", url, "--samples", "1", "--planner", "model"]
        flags += ["--max-steps", "400", "--timeout", "1800", "--viewport", "800x500"]
        kill_at = None if seed is None else Random(seed).randrange(10, 290)
        result = watch(["run", "Every form should hold its locker's latest code", "--url", f"{url}/0", *flags], kill_at, peaks)
        if kill_at:
            result = watch(["resume", str(next(Path(home, "runs").iterdir())), *flags], None, peaks)
    pages = [page for page in range(FACTS, FACTS + FORMS + 1) if page != FACTS + CHANGED_AT]
    right = received == [(page, code(fact_for(page), page)) for page in pages]
    prompts = [max(size for step, size in prompt_sizes if step <= last) for last in (50, 300)]
    growth = {"prompt": prompts[1] / prompts[0], "memory": peaks[300] / peaks[50]} if 300 in peaks else {}
    print(json.dumps({"status": result.get("status"), "right": right, "steps": max(peaks), "killed_at": kill_at, **growth}))
    sys.exit(not (right and result["status"] == "done" and max(growth.values()) <= MOST_GROWTH) and result.get("reason", "wrong"))


if __name__ == "__main__":
    main()
