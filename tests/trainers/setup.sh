#!/bin/sh
# Puts datasets, TRL, Harbor, Ray and SeaweedFS into target/trainers, for the tests beside this file. Keeps what is there.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
into=$here/../../target/trainers
recipe=$(cat "$0" "$here/requirements.txt" | cksum)
[ "$(cat "$into/recipe" 2>/dev/null)" != "$recipe" ] || exit 0

installer=$(command -v micromamba || command -v conda) || {
  echo "These tests take PyTorch and SeaweedFS from conda-forge. Install micromamba or conda, and try again." >&2
  exit 1
}
rm -rf "$into"
# Harbor needs Python 3.12. PyTorch's own wheels would bring CUDA along.
"$installer" create --yes --quiet --prefix "$into" --override-channels -c conda-forge \
  python=3.12 pip seaweedfs 'pytorch=*=cpu*' 'torchvision=*=cpu*'
"$into/bin/python" -m pip install --quiet -r "$here/requirements.txt"
echo "$recipe" >"$into/recipe"
