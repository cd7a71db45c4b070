"""What a memory of 100,000 steps adds to a step of the demo task, against a memory of that task alone. Needs a release build."""

import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

BINARY = Path(__file__).resolve().parents[1] / "target/release/handeye"
STEPS, RUNS = 100_000, 5


def handeye(home: Path, *arguments: str) -> Any:
    command = [str(BINARY), *arguments, "--json", "--home", str(home)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def millis_a_step(home: Path) -> float:
    result = handeye(home, "demo")
    assert result["recalled_steps"] == result["steps"], result
    ending = json.loads(Path(result["run_dir"], "trajectory.jsonl").read_text().splitlines()[-1])
    return float(ending["millis"] / result["steps"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large, file = Path(folder, "small"), Path(folder, "large"), Path(folder, "episodes.jsonl")
        handeye(small, "demo")
        handeye(small, "memory", "export", str(file))
        head, line = file.read_text().splitlines()
        episode = json.loads(line)
        for move in episode["moves"]:
            move["look"] = move["look"] and {**move["look"], "crop": ""}
        # The worst case: every stored step is of this application, and answers to an intent of the task.
        copies = (json.dumps({**episode, "task": f"task {number}"}) for number in range(STEPS // len(episode["moves"]) + 1))
        file.write_text("\n".join([head, *copies]))
        handeye(large, "memory", "import", str(file))
        times = [[millis_a_step(home) for home in (small, large)] for _ in range(RUNS)]
        few, many = (median(column) for column in zip(*times, strict=True))
        stored = len(handeye(large, "memory", "list")["episodes"]) * len(episode["moves"])
        print(json.dumps({"stored_steps": stored, "millis_a_step": [round(few), round(many)], "added": round(many / few - 1, 3)}))


if __name__ == "__main__":
    main()
