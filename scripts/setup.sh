#!/bin/sh
# Installs what a Debian machine lacks to build, run and test handeye. Elsewhere it only says what is missing.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

missing=""
has cc || missing="$missing build-essential"
has chromium || has google-chrome || [ -n "${HANDEYE_BROWSER:-}" ] || [ -d "/Applications/Google Chrome.app" ] ||
  missing="$missing chromium fonts-liberation fonts-dejavu-core"
# pip fetches Microsoft's build of ONNX Runtime, once.
python3 -m pip --version >/dev/null 2>&1 || missing="$missing python3-pip"
python3 -c "import ensurepip" >/dev/null 2>&1 || missing="$missing python3-venv"
has openssl || missing="$missing openssl ca-certificates"
# For --virtual, and for the tests with real windows.
if [ "$(uname)" = Linux ]; then
  has Xvfb || missing="$missing xvfb"
  has openbox || missing="$missing openbox"
  has xdotool || missing="$missing xdotool"
  has setxkbmap || missing="$missing x11-xkb-utils"
  has xrandr || missing="$missing x11-xserver-utils"
  /usr/bin/python3 -c 'import gi; gi.require_version("Gtk", "3.0")' >/dev/null 2>&1 ||
    missing="$missing python3-gi gir1.2-gtk-3.0 fonts-dejavu-core"
  /usr/bin/python3 -c 'import tkinter' >/dev/null 2>&1 || missing="$missing python3-tk"
fi
has ffmpeg || missing="$missing ffmpeg"
# Only the `wayland` feature needs development packages.
if [ "${1:-}" = xcap ] && has dpkg; then
  for package in pkg-config libclang-dev libpipewire-0.3-dev libwayland-dev libxcb1-dev libxcb-randr0-dev libegl-dev \
    libgbm-dev libx11-dev libxkbcommon-dev; do
    dpkg -s "$package" >/dev/null 2>&1 || missing="$missing $package"
  done
fi
has ps || missing="$missing procps"

if [ -n "$missing" ]; then
  has apt-get || { echo "Install these, or their equals, and try again:$missing" >&2; exit 1; }
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
cargo fmt --version >/dev/null 2>&1 || ! has rustup || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || ! has rustup || rustup component add clippy
