#!/usr/bin/env bash
# Runs the benchmark in a virtual environment of its own, made on first use. See docs/speed.md.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
export TRIALS_CACHE=${TRIALS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/handeye-trials}
venv=$TRIALS_CACHE/speed
if [ ! -e "$venv/ready" ]; then
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check playwright pillow matplotlib onnxruntime rapidocr==3.10.0 >&2
  touch "$venv/ready"
fi
export ORT_DISABLE_TELEMETRY=1 OPENCV_FOR_THREADS_NUM=1 PYTHONDONTWRITEBYTECODE=1
PYTHONPATH=$here:$here/../models/train exec "$venv/bin/python" -m speed "$@"
