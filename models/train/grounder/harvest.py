"""Asks questions about generated and real pages through the built binary, and stores what the grounder would be given."""

import argparse
import json
import subprocess
from dataclasses import dataclass, fields
from pathlib import Path
from random import Random

import numpy as np
import torch
from PIL import Image

from common import images
from common.paths import BINARY, WORK
from grounder.queries import Asker, centre, holds

QUERIES_A_PAGE = 160
QUERIES_A_THING = 3
PARTS = ["grounder", "verifier", "generated test", "real test"]
"""The verifier learns from pages and applications that the grounder has not seen, and both are tested on yet others."""
VERIFIER_SOURCES = ("fossil", "flask-admin", "adminlte3", "tabler0", "sqlite-web")
SHORTLIST = 20
STORE = WORK / "harvest.pt"


@dataclass
class Examples:
    """One row for each question, padded to the length of a shortlist."""

    features: torch.Tensor
    present: torch.Tensor
    right: torch.Tensor
    """The outcome: whether a click on the element lands on the target."""
    disabled: torch.Tensor
    centres: torch.Tensor
    sought: torch.Tensor
    names: torch.Tensor
    """With `sought`, indices into the vectors. The vector at 0 is all zeros."""
    parts: torch.Tensor
    near_miss: torch.Tensor

    def __getitem__(self, rows: torch.Tensor) -> "Examples":
        return Examples(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.parts)

    def part(self, name: str) -> "Examples":
        return self[self.parts == PARTS.index(name)]


def load(store: Path = STORE) -> tuple[Examples, torch.Tensor]:
    stored = torch.load(store)
    vectors = stored.pop("vectors").float() / 1000
    return Examples(**{**stored, "features": stored["features"].float() / 1000}), vectors


def part_of(page: Path) -> str:
    if page.parent.name == "ground":
        return (["grounder"] * 6 + ["verifier"] * 3 + ["generated test"])[int(page.stem) % 10]
    if page.parent.name == "real":
        return "verifier" if page.stem.startswith(VERIFIER_SOURCES) else "grounder"
    return "real test"


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The held-out real pages are always taken.")
    parser.add_argument(
        "--every", type=int, nargs=2, default=[1, 3], metavar=("GENERATED", "REAL"), help="take each nth page; 0 for none"
    )
    parser.add_argument("--models", help="a folder of models that replace the built-in ones")
    parser.add_argument("--out", type=Path, default=STORE)
    return parser.parse_args()


def main() -> None:
    chosen = options()
    pages = images.pages("real-held-out")
    for split, every in zip(("ground", "real"), chosen.every, strict=True):
        pages += images.pages(split)[::every] if every else []
    command = [str(BINARY), "harvest", *(["--models", chosen.models] if chosen.models else [])]
    rows: dict[str, list[object]] = {field.name: [] for field in fields(Examples)}
    vectors = [np.zeros(384, np.int16)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as binary:
        assert binary.stdin and binary.stdout
        for path in pages:
            image = path.with_suffix(".png")
            asker = Asker(json.loads(path.read_text()), Image.open(image).size, Random(path.stem))
            named = sum(bool(thing["name"]) for thing in asker.things)
            queries = [asker.ask() for _ in range(min(QUERIES_A_PAGE, QUERIES_A_THING * named))]
            print(json.dumps({"image": str(image), "queries": queries}), file=binary.stdin, flush=True)
            answer, first = json.loads(binary.stdout.readline()), len(vectors)
            vectors += [np.array(vector, np.int16) for vector in answer["vectors"]]
            for query, shortlist in zip(queries, answer["shortlists"], strict=True):
                if not (elements := shortlist["elements"]):
                    continue
                padded = (elements + [elements[-1]] * SHORTLIST)[:SHORTLIST]
                points = [centre(element["box"]) for element in padded]
                indices = [0 if each["vector"] is None else first + each["vector"] for each in [shortlist, *padded]]
                rows["features"].append(np.array([element["features"] for element in padded], np.int16))
                rows["present"].append([index < len(elements) for index in range(SHORTLIST)])
                rows["right"].append([any(holds(box, point) for box in query["right"]) for point in points])
                rows["disabled"].append([element["disabled"] for element in padded])
                rows["centres"].append(points)
                rows["sought"].append(indices[0])
                rows["names"].append(indices[1:])
                rows["parts"].append(PARTS.index(part_of(path)))
                rows["near_miss"].append(query.get("near_miss", False))
        binary.stdin.close()
    torch.save({name: torch.from_numpy(np.array(values)) for name, values in {**rows, "vectors": vectors}.items()}, chosen.out)
    print(len(rows["parts"]), "questions")


if __name__ == "__main__":
    main()
