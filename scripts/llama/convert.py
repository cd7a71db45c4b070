"""Fetches SmolVLM from the hub, or from HF_ENDPOINT, and writes llama.cpp's model.gguf and mmproj.gguf into a folder.

llama.cpp's own converter is not in its packages, and needs PyTorch. This one knows only this model.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
REVISION = "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"
FILES = ["config.json", "preprocessor_config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
VISION = ("model.vision_model.", "model.connector.")

Json = dict[str, Any]
Tensors = dict[str, np.ndarray]


def read_tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    for name, tensor in sorted(safetensors.deserialize(path.read_bytes())):
        assert tensor["dtype"] == "BF16", name
        # NumPy has no bfloat16, which is the upper half of a float32.
        widened = np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16
        yield name, widened.view(np.float32).reshape(tensor["shape"])


def write(writer: gguf.GGUFWriter, tensors: Tensors, names: gguf.TensorNameMap) -> None:
    for name, weights in tensors.items():
        multiplied = weights.ndim == 2 and "position_embedding" not in name
        kind = gguf.GGMLQuantizationType.Q8_0 if multiplied else gguf.GGMLQuantizationType.F32
        renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
        assert renamed, name
        writer.add_tensor(renamed, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def interleaved(weights: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates each row of a head's first half with one of its second. llama.cpp rotates neighbours."""
    rows = np.arange(len(weights))
    head, place = np.divmod(rows, head_size)
    return weights[head * head_size + place // 2 + place % 2 * (head_size // 2)]


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Json, settings: Json) -> None:
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def write_language_model(path: Path, tensors: Tensors, files: dict[str, Json]) -> None:
    config = files["config"]["text_config"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_tokenizer(writer, files["tokenizer"], files["tokenizer_config"])
    own = {}
    for name, weights in tensors.items():
        if not name.startswith(VISION):
            rotated = name.endswith(("q_proj.weight", "k_proj.weight"))
            own[name.replace("text_model.", "")] = interleaved(weights, config["head_dim"]) if rotated else weights
    write(writer, own, gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]))


def write_projector(path: Path, tensors: Tensors, files: dict[str, Json]) -> None:
    config, pictures = files["config"]["vision_config"], files["preprocessor_config"]
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_block_count(config["num_hidden_layers"])
    writer.add_vision_embedding_length(config["hidden_size"])
    writer.add_vision_feed_forward_length(config["intermediate_size"])
    writer.add_vision_head_count(config["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(config["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_patch_size(config["patch_size"])
    writer.add_vision_image_size(config["image_size"])
    # Without `preproc_image_size` a picture is one overview, and not up to 16 tiles more that take seconds each on a CPU.
    writer.add_vision_image_mean(pictures["image_mean"])
    writer.add_vision_image_std(pictures["image_std"])
    writer.add_vision_projector_scale_factor(files["config"]["scale_factor"])
    writer.add_vision_projection_dim(files["config"]["text_config"]["hidden_size"])
    own = {name: weights for name, weights in tensors.items() if name.startswith(VISION)}
    write(writer, own, gguf.TensorNameMap(gguf.MODEL_ARCH.MMPROJ, config["num_hidden_layers"]))


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as fetched:
        *settings, weights = (Path(hf_hub_download(MODEL, name, revision=REVISION, local_dir=fetched)) for name in FILES)
        files = {path.stem: json.loads(path.read_bytes()) for path in settings}
        tensors = dict(read_tensors(weights))
    write_language_model(folder / "model.gguf", tensors, files)
    write_projector(folder / "mmproj.gguf", tensors, files)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
