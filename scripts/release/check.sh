#!/bin/sh
# Checks the licences, the release workflow and the library's interface. Its tools go into target/release-tools.
set -eu
cd "$(dirname "$0")/../.."
tools=$PWD/target/release-tools
# micromamba refuses a folder that cargo has installed into.
export PATH="$tools/bin:$tools/conda/bin:$PATH"

if ! command -v cargo-deny >/dev/null || ! command -v actionlint >/dev/null; then
  installer=$(command -v micromamba || command -v conda) || {
    echo "Install cargo-deny and actionlint, or micromamba to fetch them, and try again." >&2
    exit 1
  }
  "$installer" create --yes --quiet --prefix "$tools/conda" --override-channels -c conda-forge cargo-deny actionlint shellcheck
fi
cargo deny --locked check licenses sources
actionlint

command -v cargo-semver-checks >/dev/null || cargo install --locked --debug --root "$tools" cargo-semver-checks
# Version 0.x would be allowed to break, and handeye's promise is that nothing does.
cargo semver-checks --default-features --release-type minor --baseline-rev "${1:?Name the baseline commit.}"
