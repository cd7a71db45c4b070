"""`handeye mcp` through the official Python client."""

import base64
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from conftest import BINARY, ROOT
from mcp import Client, StdioServerParameters

pytestmark = pytest.mark.anyio


def server(*flags, mode="auto", **environment):
    command = StdioServerParameters(command=str(BINARY), args=["mcp", *map(str, flags)], env={**os.environ, **environment})
    return Client(command, mode=mode, read_timeout_seconds=120)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


def id_of(screen, name, beside=None):
    rows = [it["row"] for it in screen["elements"] if it["text"] == beside]
    named = [it for it in screen["elements"] if name in (it["text"], it.get("label")) and it["kind"] != "text"]
    return next(it["id"] for it in named if not beside or it["row"] in rows)


def endings(home):
    lines = [json.loads(line) for run in sorted(home.glob("runs/*/*.jsonl")) for line in run.read_text().splitlines()]
    return [line["reason"] for line in lines if line["type"] == "end"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_task_runs_and_tells_its_progress(site, mode):
    told = []

    async def note(progress, total, message):
        told.append((progress, message))

    async with server(mode=mode) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == {"run", "open", "look", "act", "read", "close"}
        task = {"task": "Open Members, search for {who} and tell me their phone number", "vars": {"who": "Noor Lindqvist"}}
        result = await client.call_tool("run", {**task, "url": site}, progress_callback=note)
        assert (result.is_error, result.structured_content["answer"]) == (False, "555-0161")
        assert "failed: Could not find" in await refusal(client, "run", task='Click "Regatta"', url=site)
    assert [progress for progress, _ in told] == list(range(1, len(told) + 1))
    assert "Members" in told[0][1] and len(told) >= result.structured_content["steps"]


async def test_a_form_is_filled_step_by_step_in_words_and_by_ids(site):
    async with server() as client:
        assert "call `open`" in await refusal(client, "look")
        screen = await call(client, "open", url=site)
        await call(client, "act", element=id_of(screen, "Members"))
        screen = (await call(client, "act", words="Click Add member"))["screen"]
        typed = await call(client, "act", element=id_of(screen, "Name"), value="Bo Tran")
        assert "nothing saved" in typed["warnings"][0]
        screen = (await call(client, "act", words='Type "bo@example.test" into Email'))["screen"]
        screen = (await call(client, "act", element=id_of(screen, "Plan"), value="Life"))["screen"]
        screen = (await call(client, "act", element=id_of(screen, "Paper statements"), action="tick"))["screen"]
        saved = await call(client, "act", element=id_of(screen, "Save"))
        assert "Bo Tran was saved: Life plan" in saved["reason"]
        assert "statements on paper" in (await call(client, "read"))["answer"]
        assert (await call(client, "read", what="the phone number of Noor Lindqvist"))["answer"] == "555-0161"
        picture = (await client.call_tool("look", {"picture": True})).content[1]
        assert base64.b64decode(picture.data).startswith(b"\x89PNG")
        await call(client, "close")
        assert "call `open`" in await refusal(client, "read")


async def test_an_id_reaches_its_own_row_and_a_question_waits_for_its_answer(site):
    async with server("--url", site + "#members") as client:
        screen = await call(client, "look")
        assert "Remove Carmen Quill?" in await refusal(client, "act", element=id_of(screen, "Remove", "Carmen Quill"))
        assert (await call(client, "look"))["dialog"] == "Remove Carmen Quill?"
        assert "Carmen Quill was removed" in (await call(client, "act", words="Confirm"))["reason"]
        assert "no element 9999" in await refusal(client, "act", element=9999)
        assert "either" in await refusal(client, "act", words="Click Save", element=1)


async def test_an_id_is_refused_once_the_screen_has_changed(site):
    async with server("--url", site + "#members") as client:
        stale = id_of(await call(client, "look"), "Remove", "Ada Quill")
        await call(client, "read", what="the phone number of Noor Lindqvist")
        assert "no longer as it was seen" in await refusal(client, "act", element=stale)


async def test_every_way_to_act_passes_the_gate(site, tmp_path):
    (tmp_path / "policy.yaml").write_text("otherwise: allow\nrules: [deny: { action: delete }]")
    async with server("--url", site + "#members", "--policy", tmp_path / "policy.yaml") as client:
        words = "Click Remove next to Ada Quill"
        by_id = {"element": id_of(await call(client, "look"), "Remove", "Ada Quill")}
        for tool, arguments in ("act", by_id), ("act", {"words": words}), ("run", {"task": words}):
            assert "blocked: Rule 1" in await refusal(client, tool, **arguments)
        assert (await call(client, "look"))["dialog"] is None
        # The same server under another name is another origin.
        elsewhere = site.replace("127.0.0.1", "localhost")
        for tool, arguments in ("open", {"url": elsewhere}), ("act", {"words": f"Go to {elsewhere}"}):
            assert "not an allowed origin" in await refusal(client, tool, **arguments)


async def test_a_secret_is_typed_and_never_given_back(site, home):
    async with server("--url", site + "#account", "--secret", "word=WORD", WORD="kingfisher-42") as client:
        screen = await call(client, "look")
        said = [await call(client, "act", element=id_of(screen, "Username"), value="{word}")]
        said.append(await call(client, "act", words="Type {word} into Password and click Log in"))
        said.append(await call(client, "read"))
    assert "Welcome, {word}" in said[-1]["answer"]
    assert "kingfisher" not in json.dumps(said) + "".join(run.read_text() for run in home.glob("runs/*/*.jsonl"))


async def test_a_client_reaches_only_the_files_that_it_was_offered(site):
    async with server("--secret", "word=WORD", WORD="kingfisher-42") as client:
        assert "holds secrets" in await refusal(client, "open", url=site)
    async with server("--tasks", ROOT / "tasks") as client:
        assert "folders that it was given" in await refusal(client, "open", url=(ROOT / "README.md").as_uri())
        assert "no such task file" in await refusal(client, "run", task="collect/look-up.yaml", url=site)
        assert "no variable `PATH`" in await refusal(client, "run", task="look-up.yaml", url=site, vars={"PATH": "."})
        assert (await call(client, "run", task="look-up.yaml", url=site))["answer"]["phone"] == "555-0161"


async def test_a_cancelled_call_stops_and_the_page_stays_open(site, home):
    async with server("--url", site) as client:
        for tool, key in ("run", "task"), ("act", "words"):
            with anyio.CancelScope() as waiting:

                async def cancel(progress, total, message, waiting=waiting):
                    if "wait" in message:
                        waiting.cancel()

                words = "Click Members, wait 100 seconds and click Settings"
                await client.call_tool(tool, {key: words}, progress_callback=cancel)
        assert (await call(client, "look"))["location"].endswith("#members")
    assert endings(home) == ["The run was interrupted"] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs a virtual display")
async def test_a_desktop_program_stays_open_and_ends_with_the_client():
    async with server("--launch", f"{ROOT}/tasks/desktop/lockers.py", "--virtual") as client:
        screen = await call(client, "look")
        await call(client, "act", element=id_of(screen, "Name"), value="Bo Tran")
        await call(client, "act", words="Set Floor to Attic")
        assert "The locker was saved: Attic" in (await call(client, "act", words="Click Save"))["reason"]
        server_id = subprocess.check_output(["pgrep", "-P", str(os.getpid()), "-f", "handeye mcp"], text=True).strip()
        started = subprocess.check_output(["pgrep", "-P", server_id], text=True).split()
    assert [id for id in started if Path(f"/proc/{id}/cwd").exists()] == []


async def test_opening_again_warns_if_the_last_login_could_not_be_saved(site, tmp_path):
    browser, pid = tmp_path / "browser", tmp_path / "pid"
    browser.write_text(f'#!/bin/sh\necho $$ >"{pid}"\nexec chromium "$@"\n')
    browser.chmod(0o755)
    async with server("--save-state", tmp_path / "state.json", "--browser", browser) as client:
        await call(client, "open", url=site)
        os.kill(int(pid.read_text()), signal.SIGKILL)
        result = await client.call_tool("open", {"url": site})
    assert not result.is_error and "state.json was not written" in result.content[-1].text
