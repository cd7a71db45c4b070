"""Two Ray nodes on this machine collect into SeaweedFS, and one of them is killed."""

import itertools
import json
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
import pytest
from conftest import BINARY, ROOT, TASKS, handeye
from ray.cluster_utils import Cluster

OUT = "s3://rollouts/night/1"
ROLLOUTS = 6


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def wait_for(what, found):
    for _ in range(1800):
        try:
            if result := found():
                return result
        except OSError:
            pass
        time.sleep(0.1)
    pytest.fail(f"waited in vain for {what}")


@pytest.fixture
def storage(monkeypatch, tmp_path):
    names = [f"-{part}.port{sort}" for part in ("master", "volume", "filer", "s3") for sort in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    local = [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=64",
        "-s3.port.iceberg=0",
    ]
    endpoint = f"http://127.0.0.1:{ports['-s3.port']}"
    key, config = secrets.token_hex(16), tmp_path / "identities.json"
    collector = {
        "name": "collector",
        "credentials": [{"accessKey": "collector", "secretKey": key}],
        "actions": ["Read", "Write", "List"],
    }
    config.write_text(json.dumps({"identities": [collector, {"name": "anonymous", "actions": ["List"]}]}))
    make_the_bucket = urllib.request.Request(f"http://127.0.0.1:{ports['-filer.port']}/buckets/rollouts/", method="POST")
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("weed"), "server", "-s3", f"-s3.config={config}", f"-dir={folder}", *local]
        with subprocess.Popen([*command, *(f"{name}={port}" for name, port in ports.items())], cwd=folder) as weed:
            try:
                wait_for("the bucket", lambda: urllib.request.urlopen(make_the_bucket))
                wait_for("the storage", lambda: urllib.request.urlopen(f"{endpoint}/rollouts?list-type=2"))
                access = {"AWS_ENDPOINT": endpoint, "AWS_ACCESS_KEY_ID": "collector", "AWS_SECRET_ACCESS_KEY": key}
                for name, value in {**access, "HANDEYE_HOME": str(tmp_path)}.items():
                    monkeypatch.setenv(name, value)
                yield endpoint
            finally:
                weed.kill()


@pytest.fixture
def cluster(storage, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Otherwise the driver would put the machine's outer address in place of loopback.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    small = {"num_cpus": 1, "object_store_memory": 80 << 20, "node_ip_address": "127.0.0.1"}
    nodes = Cluster(initialize_head=True, head_node_args={**small, "include_dashboard": False})
    yield nodes, nodes.add_node(**small)
    nodes.shutdown()


def test_a_collection_outlives_a_node(site, storage, cluster, tmp_path):
    nodes, doomed = cluster
    raylet = psutil.Process(doomed.all_processes["raylet"][0].process.pid)
    options = ["--address", nodes.address, "--binary", BINARY, "--shards", "4", "--workers", "1", "--working-dir", TASKS]
    collect = [".", "--url", site, "--out", OUT, "--rollouts", str(ROLLOUTS)]

    def stored():
        return urllib.request.urlopen(f"{storage}/rollouts?list-type=2").read().decode().count(".tar</Key>")

    with subprocess.Popen([sys.executable, ROOT / "scripts/ray/collect.py", *options, "--", *collect]) as driver:
        try:
            wait_for("some rollouts", lambda: stored() >= 3)
            at_work = wait_for("a shard", lambda: [it for it in raylet.children(recursive=True) if it.name() == "handeye"])
            for process in itertools.chain([raylet], raylet.children()):
                process.kill()
            wait_for("its end", lambda: not at_work[0].is_running() or at_work[0].status() == psutil.STATUS_ZOMBIE)
            assert stored() < 4 * ROLLOUTS
            assert driver.wait(timeout=900) == 0
        finally:
            driver.kill()

    statistics = handeye("stats", OUT)
    assert stored() == statistics["rollouts"] == statistics["passed"] == 4 * ROLLOUTS
    assert handeye("export", OUT, "--format", "trl-sft", "--out", tmp_path / "sft")["rollouts"] == 4 * ROLLOUTS
