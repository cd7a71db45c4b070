"""Asks questions about generated pages through the built binary, and stores what the grounder would be given."""

import json
import subprocess
from dataclasses import dataclass, fields
from random import Random

import numpy as np
import torch
from PIL import Image

from common import images
from common.paths import BINARY, WORK
from grounder.queries import Asker, centre, holds

QUERIES_A_PAGE = 160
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
    page: torch.Tensor

    def __getitem__(self, rows: torch.Tensor) -> "Examples":
        return Examples(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.page)

    def part(self, name: str) -> "Examples":
        """The verifier learns from pages that the grounder has not seen, and both are tested on yet others."""
        tenths = {"grounder": range(6), "verifier": range(6, 9), "test": [9]}[name]
        return self[torch.isin(self.page % 10, torch.tensor(tenths))]


def load() -> tuple[Examples, torch.Tensor]:
    stored = torch.load(STORE)
    vectors = stored.pop("vectors").float() / 1000
    return Examples(**{**stored, "features": stored["features"].float() / 1000}), vectors


def main() -> None:
    rows: dict[str, list[object]] = {field.name: [] for field in fields(Examples)}
    vectors = [np.zeros(384, np.int16)]
    with subprocess.Popen([BINARY, "harvest"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as binary:
        assert binary.stdin and binary.stdout
        for number, path in enumerate(images.pages("ground")):
            image = path.with_suffix(".png")
            asker = Asker(json.loads(path.read_text()), Image.open(image).size, Random(path.stem))
            queries = [asker.ask() for _ in range(QUERIES_A_PAGE)]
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
                rows["page"].append(number)
        binary.stdin.close()
    torch.save({name: torch.from_numpy(np.array(values)) for name, values in {**rows, "vectors": vectors}.items()}, STORE)
    print(len(rows["page"]), "questions")


if __name__ == "__main__":
    main()
