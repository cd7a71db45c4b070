#!/usr/bin/env python3
"""Runs the shards of one `handeye collect` on a Ray cluster. Ray places them, and runs again those whose node is lost.

    collect.py --shards 16 --workers 4 -- tasks/ --out s3://bucket/run --rollouts 100

Each node needs the binary, a browser, and the storage's AWS_ variables. docs/collection.md says more.
"""

import argparse
import ctypes
import json
import signal
import subprocess
import sys
from typing import Any

import ray

PR_SET_PDEATHSIG = 1
TRIES = 3


def die_with_the_worker() -> None:
    """Otherwise a shard would go on beside the one that Ray starts in its place."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def run_shard(command: list[str]) -> dict[str, Any]:
    """The same command resumes, so a shard that was killed or left errors is simply run again."""
    for _ in range(TRIES):
        ended = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, text=True, preexec_fn=die_with_the_worker)
        if ended.returncode in (0, 2):
            break
    result: dict[str, Any] = (
        json.loads(ended.stdout) if ended.stdout else {"status": "error", "reason": f"exit {ended.returncode}"}
    )
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shards", type=int, required=True, help="more than there are nodes, so that a lost one costs little")
    parser.add_argument("--workers", type=int, default=2, help="the rollouts at once, and the cores, of each shard")
    parser.add_argument("--address", default="auto", help="the cluster's")
    parser.add_argument("--binary", default="handeye", help="its path on the nodes")
    parser.add_argument("--working-dir", help="a folder to send to the nodes, from which the tasks' paths start")
    parser.add_argument("collect", nargs="+", help="after --, the arguments of `handeye collect`")
    chosen = parser.parse_args()
    if min(chosen.shards, chosen.workers) < 1:
        parser.error("give --shards and --workers of 1 or more")
    if not any(word.removeprefix("--out=").startswith("s3://") for word in chosen.collect):
        print("warning: unless --out is a folder that all nodes share, give it s3://BUCKET/PREFIX", file=sys.stderr)

    ray.init(chosen.address, runtime_env={"working_dir": chosen.working_dir} if chosen.working_dir else None)
    remote = ray.remote(num_cpus=chosen.workers, max_retries=-1)(run_shard)
    command = [chosen.binary, "collect", *chosen.collect, "--workers", str(chosen.workers), "--shard"]
    shards = [f"{index}/{chosen.shards}" for index in range(1, chosen.shards + 1)]
    pending, is_whole = {remote.remote([*command, shard]): shard for shard in shards}, True
    while pending:
        (ended,), _ = ray.wait(list(pending))
        try:
            result = ray.get(ended)
        except OSError as fault:
            result = {"status": "error", "reason": f"Cannot run {chosen.binary} on a node. Give its path with --binary. {fault}"}
        print(
            f"shard {pending.pop(ended)}: {result['status']}. {result.get('reason') or str(result['missing']) + ' missing'}",
            flush=True,
        )
        if result["status"] == "error":
            return 2
        is_whole &= result["status"] == "done"
    return 0 if is_whole else 1


if __name__ == "__main__":
    sys.exit(main())
