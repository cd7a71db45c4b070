"""Measures the grounder and the verifier on the harvest's test pages, with no history."""

import argparse
from pathlib import Path

import torch

from common import checkpoint
from common.paths import MODELS
from grounder import harvest
from grounder.train import Grounder, score
from verifier.train import Rivals, Verifier

THRESHOLDS = (0.35, 0.55)
BANDS = 5


def share(hits: torch.Tensor) -> str:
    return f"{hits.float().mean():.1%} of {len(hits)}"


def report(verifier: Verifier, examples: harvest.Examples, scores: torch.Tensor) -> None:
    test = Rivals(examples, scores)
    history = torch.zeros(*test.right.shape, 4)
    history[..., 3] = test.disabled
    trust, first = (verifier(test.features, test.scores, history) * test.present).max(1)
    right, answerable = test.right.gather(1, first[:, None])[:, 0], examples.right.any(1)
    print(f"{len(trust)} questions. The grounder's first is right for {share(test.right[answerable, 0])} with an answer.")
    for least in THRESHOLDS:
        acts = trust >= least
        print(f"From {least}: clicks right {share(right[acts])}; answers found {share((right & acts)[answerable])};", end=" ")
        print(f"absent refused {share(~acts[~answerable])}; near misses refused {share(~acts[~answerable & examples.near_miss])}")
    bands, error = (trust * BANDS).floor().clamp(max=BANDS - 1), 0.0
    for band in range(BANDS):
        within = bands == band
        error += abs(float(trust[within].sum() - right[within].sum())) / len(trust)
        print(
            f"Trust {band / BANDS:.1f} to {(band + 1) / BANDS:.1f}, mean {trust[within].mean():.2f}: right {share(right[within])}"
        )
    print(f"Expected calibration error {error:.3f}")


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, default=MODELS)
    parser.add_argument("--harvest", type=Path, default=harvest.STORE)
    chosen = parser.parse_args()
    examples, vectors = harvest.load(chosen.harvest)
    grounder, verifier = Grounder(examples.features.shape[-1]).eval(), Verifier(examples.features.shape[-1]).eval()
    checkpoint.resume(grounder, chosen.models / "grounder.onnx")
    checkpoint.resume(verifier, chosen.models / "verifier.onnx")
    for name in ("generated test", "real test"):
        if len(part := examples.part(name)):
            print(f"\n{name.capitalize()}")
            report(verifier, part, score(grounder, part, vectors))


if __name__ == "__main__":
    main()
