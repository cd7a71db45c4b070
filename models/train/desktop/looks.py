"""The themes, fonts and icon sets that galleries wear, and those kept out of training."""

import os
from dataclasses import dataclass
from pathlib import Path
from random import Random

from common.paths import WORK

SHARE = WORK / "looks" / "usr" / "share"
# Each is a toolkit, then a theme. Qt's `gtk2` style has GTK 2's own engines draw the widgets.
THEMES = (
    ["gtk Adwaita"] * 9
    + ["qt Fusion"] * 8
    + ["gtk Adwaita:dark", "qt Breeze", "qt Windows", "qt gtk2/Raleigh", "qt gtk2/Adwaita", "gtk Greybird"] * 2
    + [f"gtk {name}" for name in "HighContrast Arc Arc-Dark Breeze Materia-compact Menta TraditionalOk Blue-Submarine".split()]
    + [f"qt {name}" for name in "Fusion:dark Adwaita Adwaita-Dark cleanlooks gtk2/Clearlooks gtk2/Industrial gtk2/Mist".split()]
    + [f"qt {name}" for name in "gtk2/Murrine-Light kvantum/KvFlatLight kvantum/KvMojaveLight kvantum/KvGnomeDark".split()]
)
HELD_OUT_THEMES = ["gtk Yaru", "qt plastique", "gtk Numix", "qt kvantum/KvSimplicity", "gtk Yaru-dark", "qt gtk2/Bluebird"]
FONTS = ["DejaVu Sans"] * 7 + ["Cantarell", "Noto Sans", "Liberation Sans"] * 2
FONTS += ["Open Sans", "Roboto", "Inter", "Lato", "Oxygen-Sans", "Carlito"]
HELD_OUT_FONTS = ["Karla", "Cabin"]
DOCUMENT_FONTS = ["DejaVu Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "Hack", "Liberation Serif", "DejaVu Sans"]
ICON_SETS = ["Adwaita-symbolic", "Adwaita", "gnome", "breeze"] * 2
ICON_SETS += "Tango mate oxygen Papirus Papirus-symbolic Numix nuoveXT2 gartoon Nuovo gnome-brave HighContrast".split()
HELD_OUT_ICON_SETS = ["elementary-xfce", "Faenza", "Yaru", "Yaru-symbolic"]
FRAMES = "Clearlooks Clearlooks Clearlooks-Olive Onyx Bear2 Natura Breeze-ob Mikachu".split()

FONTCONFIG = """<fontconfig><dir>/usr/share/fonts</dir><dir>{share}/fonts</dir><cachedir>{share}/font-cache</cachedir>
<alias><family>Sans</family><prefer><family>DejaVu Sans</family></prefer></alias>
<match target="pattern"><edit name="rgba"><const>{order}</const></edit><edit name="hintstyle"><const>{hinting}</const></edit>
<edit name="lcdfilter"><const>lcddefault</const></edit></match></fontconfig>"""


@dataclass(frozen=True)
class Type:
    """What may change from one window to the next, without a new process."""

    font: str
    points: int
    icon_set: str


def type_for(rng: Random, held_out: bool) -> Type:
    font = rng.choice(HELD_OUT_FONTS if held_out else FONTS)
    points = rng.choice([10, 11] if held_out else [8, 9, 9, 9, 10, 10, 10, 10, 11, 11, 12])
    return Type(font, points, rng.choice(HELD_OUT_ICON_SETS if held_out else ICON_SETS))


def environment(theme: str, home: Path, rng: Random) -> dict[str, str]:
    """The environment in which a toolkit wears the theme, and finds nobody's own settings."""
    order, hinting = rng.choice(["rgb", "none"]), rng.choice(["hintslight", "hintslight", "hintfull", "hintnone"])
    (home / "fonts.conf").write_text(FONTCONFIG.format(share=SHARE, order=order, hinting=hinting))
    style, _, variant = theme.partition("/")
    settings = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "OMP_NUM_THREADS": "1",
        "XDG_RUNTIME_DIR": str(home),
        "XDG_DATA_DIRS": f"/usr/share:{SHARE}",
        "FONTCONFIG_FILE": str(home / "fonts.conf"),
        "GSETTINGS_BACKEND": "memory",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        "NO_AT_BRIDGE": "1",
        "GTK_THEME": theme,
        "GTK_OVERLAY_SCROLLING": rng.choice("01"),
    }
    if style == "gtk2":
        sheets = (root / "themes" / variant / "gtk-2.0" / "gtkrc" for root in (Path("/usr/share"), SHARE))
        settings["GTK2_RC_FILES"] = str(next(sheet for sheet in sheets if sheet.exists()))
    if style == "kvantum":
        (home / ".config" / "Kvantum").mkdir(parents=True)
        (home / ".config" / "Kvantum" / variant).symlink_to(SHARE / "Kvantum" / variant)
        (home / ".config" / "Kvantum" / "kvantum.kvconfig").write_text(f"[General]\ntheme={variant}\n")
    return settings
