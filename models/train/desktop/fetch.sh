#!/bin/sh
# Installs the toolkits, and unpacks themes, icons and fonts into work/looks, where they change no other program's look.
set -eu

TOOLKITS="xvfb openbox python3-gi python3-gi-cairo gir1.2-gtk-3.0 python3-pyqt5 python3-numpy python3-pil librsvg2-common
  libqt5svg5 qt5-style-plugins qt5-gtk2-platformtheme qt5-style-kvantum adwaita-qt kde-style-breeze gtk2-engines
  gtk2-engines-murrine gtk2-engines-pixbuf gnome-themes-extra"
THEMES="arc-theme mate-themes greybird-gtk-theme bluebird-gtk-theme materia-gtk-theme breeze-gtk-theme numix-gtk-theme
  yaru-theme-gtk murrine-themes gnome-themes-extra-data qt5-style-kvantum-themes"
ICONS="adwaita-icon-theme gnome-icon-theme tango-icon-theme mate-icon-theme breeze-icon-theme oxygen-icon-theme
  papirus-icon-theme numix-icon-theme lxde-icon-theme gnome-icon-theme-gartoon gnome-icon-theme-nuovo
  gnome-brave-icon-theme gnome-accessibility-themes elementary-xfce-icon-theme faenza-icon-theme yaru-theme-icon"
FONTS="fonts-cantarell fonts-open-sans fonts-roboto-unhinted fonts-inter fonts-lato fonts-oxygen fonts-hack fonts-noto-core
  fonts-karla fonts-cabin"

as_root=$([ "$(id -u)" = 0 ] || echo sudo)
# shellcheck disable=SC2086
$as_root apt-get install -y -qq -o DPkg::Lock::Timeout=600 --no-install-recommends $TOOLKITS
mkdir -p work/looks
cd work/looks
# shellcheck disable=SC2086
apt-get download -qq $THEMES $ICONS $FONTS
for package in *.deb; do
  dpkg-deb --fsys-tarfile "$package" | tar -x --exclude=apps --exclude=cursors --exclude=panel --exclude='*@*' \
    --exclude='[ne]*Papirus*' --exclude='Papirus-*' --exclude='Noto[A-RT-Z]*' --exclude='NotoSerif*' --exclude='NotoSans[A-Z]*'
  rm "$package"
done
