#!/bin/sh
# Unpacks photographs, programs' icons, more fonts, and manuals with screenshots into work/scenery-sources.
set -eu

PHOTOGRAPHS="mate-backgrounds lomiri-wallpapers-16.04 lomiri-wallpapers-20.04 ukui-wallpapers"
ICONS="papirus-icon-theme oxygen-icon-theme breeze-icon-theme mate-icon-theme"
FONTS="fonts-wine"
MANUALS="wireshark-doc kicad-doc-en gimp-help-en qtcreator-doc"

as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get install -y -qq -o DPkg::Lock::Timeout=600 --no-install-recommends python3-fonttools python3-brotli

unpack() {
  mkdir -p "work/scenery-sources/$1"
  (
    cd "work/scenery-sources/$1"
    # shellcheck disable=SC2086
    apt-get download -qq $2
    for package in *.deb; do
      dpkg-deb --fsys-tarfile "$package" | tar -x --wildcards "$3"
      rm "$package"
    done
  )
}
unpack photographs "$PHOTOGRAPHS" '*/backgrounds/*'
unpack programs "$ICONS" '*apps*'
unpack fonts "$FONTS" '*.ttf'
unpack manuals "$MANUALS" '*.png'
