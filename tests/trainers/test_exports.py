"""The exports, in `datasets`, in TRL with a small vision model, and against Harbor's schema."""

import ast
import json
import math
import re

import datasets
import pytest
import torch
from conftest import TASKS, handeye
from harbor.models.trajectories import Trajectory
from harbor.utils.trajectory_validator import TrajectoryValidator
from PIL import Image
from pydantic import ValidationError
from transformers import AutoModelForImageTextToText, AutoProcessor
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
ONE_STEP = {
    "max_steps": 1,
    "per_device_train_batch_size": 1,
    "max_length": None,
    "learning_rate": 1e-5,
    "use_cpu": True,
    "bf16": False,
    "save_strategy": "no",
    "report_to": "none",
}


@pytest.fixture(scope="module")
def export(site, tmp_path_factory):
    collection = tmp_path_factory.mktemp("collection")
    assert handeye("collect", TASKS, "--url", site, "--out", collection, "--rollouts", 2)["passed"] == 8

    def make(form, parquet=False):
        # All have one name, by which `datasets` must not take one for another.
        out = tmp_path_factory.mktemp(form) / "data"
        return out, handeye("export", collection, "--format", form, "--out", out, *["--parquet"] * parquet)

    return make


@pytest.mark.parametrize("parquet", [False, True])
@pytest.mark.parametrize("form", ["trl-sft", "trl-dpo", "llama-factory", "llama-factory-dpo", "agentnet", "grounding"])
def test_datasets_loads_each_format_by_its_card(export, form, parquet, monkeypatch):
    out, told = export(form, parquet)
    monkeypatch.chdir(out)
    card, scope = (out / "README.md").read_text(), {}
    if recipe := re.search("```python\n(.*?)```", card, re.DOTALL):
        exec(recipe[1], scope)
    data = scope.get("data") or datasets.load_dataset(str(out))
    assert data.num_rows == told["rows"] and set(told["rows"]) == {"train", "test"}
    assert not set(data["train"]["task"]) & set(data["test"]["task"])
    for row in data["train"]:
        picture = row["traj"][0]["image"] if form == "agentnet" else row.get("image") or row["images"][0]
        assert (Image.open(picture) if isinstance(picture, str) else picture).size == (1280, 800)
        for step in row.get("traj", []):
            assert all(isinstance(line.value, ast.Call) for line in ast.parse(step["value"]["code"]).body)


@pytest.mark.parametrize(
    ("form", "parquet", "trainer", "config"),
    [
        ("trl-sft", False, SFTTrainer, SFTConfig),
        ("trl-sft", True, SFTTrainer, SFTConfig),
        ("trl-dpo", True, DPOTrainer, DPOConfig),
    ],
)
def test_trl_takes_a_step(export, form, parquet, trainer, config, tmp_path, monkeypatch):
    out, _ = export(form, parquet)
    monkeypatch.chdir(out)
    data = datasets.load_dataset(str(out), split="train").cast_column("images", datasets.List(datasets.Image()))
    processor = AutoProcessor.from_pretrained(MODEL, do_image_splitting=False)
    model = AutoModelForImageTextToText.from_pretrained(MODEL, dtype=torch.float32)
    # Only the picture's tokens carry a gradient to this weight.
    of_the_eye = next(model.model.connector.parameters())
    before = of_the_eye.detach().clone()
    result = trainer(model, args=config(str(tmp_path), **ONE_STEP), train_dataset=data, processing_class=processor).train()
    assert result.global_step == 1 and 0 < result.training_loss < math.inf
    assert not torch.equal(before, of_the_eye)


def test_harbor_accepts_the_atif(export):
    out, told = export("atif")
    files = sorted(out.glob("*/*.json"))
    assert len(files) == sum(told["rows"].values()) > 4
    for file in files:
        validator = TrajectoryValidator()
        assert validator.validate(file), validator.get_errors()
    with pytest.raises(ValidationError):
        Trajectory.model_validate({**json.loads(files[0].read_text()), "unknown": 1})
