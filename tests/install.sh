#!/bin/sh
# Installs the last commit from Git, from its package and from the release archive, and does a task from an empty folder with each.
set -eu
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each begins with an empty cache. What follows the name is the command that runs the program.
does_a_task() {
  way=$1
  shift
  mkdir "$scratch/$way-empty"
  (
    cd "$scratch/$way-empty"
    unset ORT_DYLIB_PATH
    HANDEYE_CONFIG="" HANDEYE_HOME="$scratch/$way-home" HANDEYE_CACHE="$scratch/$way-cache" "$@" demo --device cpu
  )
  echo "== $way: done"
}

# The dependencies are built once, for all three.
cargo install --locked --target-dir target --root "$scratch/git" --git "file://$checkout"
does_a_task git "$scratch/git/bin/handeye"

cargo package --locked --no-verify --target-dir "$scratch"
tar -xzf "$scratch"/package/handeye-*.crate -C "$scratch"
cargo install --locked --target-dir target --root "$scratch/crate" --path "$scratch"/handeye-*/
does_a_task crate "$scratch/crate/bin/handeye"

cargo build --release --locked
mkdir "$scratch/archive" "$scratch/bin"
tar -xzf "$(scripts/release/archive.py)" -C "$scratch/archive"
# A PATH with neither Rust nor Python.
for program in /usr/bin/*; do
  case ${program##*/} in py* | pip* | cargo* | rust*) ;; *) ln -s "$program" "$scratch/bin/" ;; esac
done
ln -sf "$scratch"/archive/*/handeye "$scratch/bin/"
does_a_task archive env PATH="$scratch/bin" handeye
