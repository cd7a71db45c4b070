#!/bin/sh
# Puts llama.cpp's server and a small vision model into target/llama, for tests/llama.rs. Keeps what is there.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
into=$here/../../target/llama
mkdir -p "$into"
cd "$into"

has() { command -v "$1" >/dev/null 2>&1; }

if [ ! -x llama-server ]; then
  if has llama-server; then
    ln -sf "$(command -v llama-server)" llama-server
  else
    installer=$(command -v micromamba || command -v conda) || {
      echo "There is no llama-server. Put llama.cpp's on PATH, or install micromamba or conda, and try again." >&2
      exit 1
    }
    # Linux has builds for CUDA too, which are far larger.
    build=$([ "$(uname)" = Linux ] && echo 'cpu*' || echo '*')
    rm -rf conda
    "$installer" create --yes --quiet --prefix "$PWD/conda" --override-channels -c conda-forge "llama.cpp=*=$build"
    ln -sf conda/bin/llama-server llama-server
  fi
fi

recipe=$(cat "$here/convert.py" "$here/requirements.txt" | cksum)
if [ ! -f model.gguf ] || [ ! -f mmproj.gguf ] || [ "$(cat recipe 2>/dev/null)" != "$recipe" ]; then
  rm -f recipe
  python3 -m venv --clear python
  python/bin/pip install --quiet -r "$here/requirements.txt"
  python/bin/python -B "$here/convert.py" .
  rm -rf python
  echo "$recipe" >recipe
fi
