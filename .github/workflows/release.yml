# A tag such as v0.2.0 builds an archive for each system, tries it, and drafts a release with them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu sets the oldest glibc that the archive runs on.
        system: [ubuntu-22.04, macos-14, windows-2022]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable build --release --locked
      - name: The tag is the crate's version
        if: github.ref_type == 'tag'
        run: test "$(target/release/handeye --version)" = "handeye ${GITHUB_REF_NAME#v}"
      - run: python scripts/release/archive.py
      - name: The archive does a task from an empty folder
        run: |
          python -c "import glob, shutil, sys; shutil.unpack_archive(min(glob.glob('target/dist/*'), key=len), sys.argv[1])" "$RUNNER_TEMP/unpacked"
          cd "$RUNNER_TEMP/unpacked"
          "$(echo handeye-*)/handeye" demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
