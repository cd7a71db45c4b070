#!/usr/bin/env python3
"""Packs the release build for this machine into target/dist, with ONNX Runtime, completions, the manual and the licences."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "target/release" / ("handeye.exe" if os.name == "nt" else "handeye")
COMPLETIONS = {"bash": "handeye.bash", "zsh": "_handeye", "fish": "handeye.fish", "powershell": "handeye.ps1"}


def output_of(*command: object, **environment: str) -> str:
    words, settings = list(map(str, command)), {**os.environ, "HANDEYE_CONFIG": "", **environment}
    return subprocess.run(words, cwd=ROOT, env=settings, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def add_the_runtime(folder: Path) -> None:
    """The binary downloads it, so that it is checked against the same pinned hash."""
    with tempfile.TemporaryDirectory() as cache:
        output_of(BINARY, "run", "Click Save", "--dry-run", HANDEYE_CACHE=cache, ORT_DYLIB_PATH="")
        (build,) = (path for path in Path(cache).glob("onnxruntime*") if path.is_dir())
        shutil.copytree(build, folder / "runtime" / build.name)


def notices(crates: list[Any]) -> str:
    """Each licence text once, under the crates that have it."""
    holders: dict[str, list[str]] = {}
    for crate in crates:
        files = sorted(Path(crate["manifest_path"]).parent.iterdir())
        texts = [it for it in files if it.is_file() and it.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
        for text in [it.read_text("utf-8", "replace") for it in texts] or [f"Licensed under {crate['license']}."]:
            holders.setdefault(text, []).append(f"{crate['name']} {crate['version']}")
    return "".join(f"{'=' * 80}\n{', '.join(names)}\n\n{text}\n" for text, names in holders.items())


def main() -> None:
    target = output_of("rustc", "--print", "host-tuple").strip()
    crates = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={target}"))
    name = f"handeye-{output_of(BINARY, '--version').split()[1]}-{target}"
    folder = ROOT / "target/dist" / name
    shutil.rmtree(folder, ignore_errors=True)
    for part in "docs", "tasks":
        shutil.copytree(ROOT / part, folder / part)
    shutil.copytree(ROOT / "models", folder / "models", ignore=shutil.ignore_patterns("train", "*.onnx"))
    for file in BINARY, ROOT / "README.md", ROOT / "LICENSE":
        shutil.copy2(file, folder)
    (folder / "completions").mkdir()
    for shell, script in COMPLETIONS.items():
        (folder / "completions" / script).write_text(output_of(BINARY, "completions", shell), "utf-8", newline="\n")
    (folder / "THIRD-PARTY.txt").write_text(notices([crate for crate in crates["packages"] if crate["source"]]), "utf-8")
    add_the_runtime(folder)
    archive = Path(shutil.make_archive(str(folder), "zip" if os.name == "nt" else "gztar", folder.parent, name))
    checksum = f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n"
    Path(f"{archive}.sha256").write_text(checksum, newline="\n")
    shutil.rmtree(folder)
    print(archive)


if __name__ == "__main__":
    main()
