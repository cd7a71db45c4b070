"""Trains the verifier on outcomes: whether a click on each of the grounder's best elements would have been right."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy

from common import checkpoint, loop
from grounder import harvest
from grounder.train import Grounder, score

RIVALS = 5
WIDTH = 48
BATCH = 256


class Verifier(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.match = nn.Sequential(nn.Dropout(0.1), nn.Linear(features, 12), nn.Tanh())
        self.alone = nn.Sequential(nn.Linear(12 + 4 + 4, WIDTH), nn.ReLU())
        self.against = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU())
        self.head = nn.Linear(WIDTH, 1)

    def forward(self, features: torch.Tensor, scores: torch.Tensor, history: torch.Tensor) -> torch.Tensor:
        scores = scores.clamp(-12, 12)
        untried = scores - 20 * history[..., 0]
        margin = (scores - untried.amax(1, keepdim=True)).clamp(-8, 8)
        standing = torch.stack([scores / 4, scores.sigmoid(), margin / 4, untried.softmax(1)], -1)
        alone = self.alone(torch.cat([self.match(features), standing, history], -1))
        trust: torch.Tensor = self.head(self.against(torch.cat([alone, alone - alone.amax(1, keepdim=True)], -1)))
        return trust[..., 0].sigmoid()


class Rivals:
    """The grounder's best elements for each question."""

    def __init__(self, examples: harvest.Examples, scores: torch.Tensor) -> None:
        self.scores, best = scores.topk(RIVALS)
        rows = torch.arange(len(examples))[:, None]
        self.present, self.features = examples.present[rows, best], examples.features[rows, best]
        self.right, self.disabled = examples.right[rows, best] & self.present, examples.disabled[rows, best]
        self.centres = examples.centres[rows, best].float()

    def history(self, rows: torch.Tensor) -> torch.Tensor:
        """A past that a run could have had. What was tried in vain is wrong, and what is filled or new mostly tells."""
        right, centres = self.right[rows], self.centres[rows]

        def sometimes(share: float, each: bool = False) -> torch.Tensor:
            return torch.rand(len(rows), RIVALS if each else 1) < share

        tried = ~right & sometimes(0.3) & (torch.arange(RIVALS) == 0)
        filled = sometimes(0.3) & ((~right & sometimes(0.5, each=True)) | sometimes(0.02, each=True))
        opened = (right * sometimes(0.7) + torch.rand(right.shape)).argmax(1)
        fresh = sometimes(0.35) & ((centres - centres[torch.arange(len(rows)), opened][:, None]).norm(dim=-1) < 120)
        return torch.stack([tried, filled, fresh | sometimes(0.15), self.disabled[rows]], -1).float()


def main() -> None:
    chosen = loop.options("verifier", minutes=0.3, rate=0.003)
    examples, vectors = harvest.load()
    grounder, model = Grounder(examples.features.shape[-1]).eval(), Verifier(examples.features.shape[-1])
    checkpoint.resume(grounder, chosen.out.with_name("grounder.onnx"))
    with torch.no_grad():
        part = examples.part("verifier")
        taught = Rivals(part, score(grounder, part, vectors))

    def losses() -> dict[str, torch.Tensor]:
        rows = torch.randint(len(taught.scores), (BATCH,))
        trust = model(taught.features[rows], taught.scores[rows], taught.history(rows))
        return {"outcome": binary_cross_entropy(trust, taught.right[rows].float(), taught.present[rows].float())}

    def save() -> None:
        example = {"features": taught.features[:1], "scores": taught.scores[:1], "history": torch.zeros(1, RIVALS, 4)}
        checkpoint.export(model, chosen.out, example, ["trust"], {name: {1: "rivals"} for name in [*example, "trust"]}, {})

    loop.fit(model, losses, save, chosen)


if __name__ == "__main__":
    main()
