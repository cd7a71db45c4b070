#!/bin/sh
# Type-checks the code for macOS and Windows. Nothing is linked, so `true` can stand in for their C compilers.
set -eu
cd "$(dirname "$0")/.."
for target in ${1:-aarch64-apple-darwin x86_64-pc-windows-gnu}; do
  rustup target add "$target"
  TARGET_CC=true TARGET_AR=true cargo clippy --locked --target "$target" -- -D warnings
done
