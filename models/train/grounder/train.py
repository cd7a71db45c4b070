"""Trains the grounder: each element's features, set against the best of its rivals', to a score."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import normalize

from common import checkpoint, loop
from grounder import harvest

WIDTH = 96
BATCH = 128


class Grounder(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        # Bends MiniLM's space towards interfaces, where "called" means a name and "Save" is far from "Cancel".
        self.bend = nn.Sequential(nn.Linear(384, 48, bias=False), nn.Tanh(), nn.Linear(48, 384, bias=False))
        self.alone = nn.Sequential(nn.Linear(features + 1, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU())
        self.against = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU())
        self.head = nn.Linear(WIDTH, 1)

    def forward(self, features: torch.Tensor, sought: torch.Tensor, names: torch.Tensor) -> torch.Tensor:
        sought, names = (normalize(vectors + self.bend(vectors), dim=-1, eps=1e-4) for vectors in (sought, names))
        closeness = names @ sought[..., None]
        if self.training:
            # Half the time it must do without, as it will for words that it has never met.
            closeness = closeness * (torch.rand(len(closeness), 1, 1) < 0.6)
        alone = self.alone(torch.cat([features, closeness], -1))
        scores: torch.Tensor = self.head(self.against(torch.cat([alone, alone - alone.amax(1, keepdim=True)], -1)))
        return scores[..., 0]


def score(model: Grounder, examples: harvest.Examples, vectors: torch.Tensor) -> torch.Tensor:
    scores: torch.Tensor = model(examples.features, vectors[examples.sought], vectors[examples.names])
    return scores.masked_fill(~examples.present, -30)


def main() -> None:
    chosen = loop.options("grounder", minutes=1.5, rate=0.003)
    examples, vectors = harvest.load()
    taught, model = examples.part("grounder"), Grounder(examples.features.shape[-1])

    def losses() -> dict[str, torch.Tensor]:
        batch = taught[torch.randint(len(taught), (BATCH,))]
        scores, right = score(model, batch, vectors), batch.right & batch.present
        ranking = scores.logsumexp(1) - scores.masked_fill(~right, -30).logsumexp(1)
        return {"each": cross_entropy(scores, right.float(), reduction="sum") / BATCH, "rank": (ranking * right.any(1)).mean()}

    def save() -> None:
        example = {"features": examples.features[:1], "sought": vectors[:1], "names": vectors[None, : harvest.SHORTLIST]}
        axes = {name: {1: "elements"} for name in ("features", "names", "scores")}
        checkpoint.export(model, chosen.out, example, ["scores"], axes, {})

    loop.fit(model, losses, save, chosen)


if __name__ == "__main__":
    main()
