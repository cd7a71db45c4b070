"""Gathers what scenery is drawn with into work/stock: fonts, words, photographs, icons, and unlabelled screenshots."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from fontTools import subset
from fontTools.ttLib import TTFont
from PIL import Image

from common.paths import PACKAGES, STOCK, WORK
from desktop import icon_sets, looks
from icons.meanings import MEANING_OF, OTHER, meaning_in_a_web_set
from pages import pictures, skins, text
from scenery.materials import CELL, COLUMNS, IDEOGRAPHS

SOURCES = WORK / "scenery-sources"
SYSTEM_FONTS = {
    "DejaVuSans": ("DejaVuSans-Bold", 8),
    "LiberationSans-Regular": ("LiberationSans-Bold", 12),
    "OpenSans-Regular": ("OpenSans-Semibold", 6),
    "NotoSans-Regular": ("NotoSans-Bold", 5),
    "Carlito-Regular": ("Carlito-Bold", 3),
    "tahoma": ("tahomabd", 3),
    "FreeSans": ("FreeSansBold", 2),
    "LiberationSerif-Regular": ("LiberationSerif-Bold", 3),
    "DejaVuSansMono": ("DejaVuSansMono-Bold", 2),
    "LiberationMono-Regular": ("LiberationMono-Bold", 1),
}
"""Each with its bold twin, and how much more often than a web font it is used."""
MORE_ICON_SETS = """material-symbols mingcute iconoir bx uil ant-design fluent-mdl2 icon-park-outline akar-icons gg jam eva
majesticons radix-icons teenyicons gravity-ui ep clarity uiw f7 vaadin devicon""".split()
VARIANTS, OTHERS_A_SET, PROGRAMS_A_THEME, SCREENSHOTS_A_MANUAL = 3, 70, 170, 55
Drawn = tuple[str, Image.Image]


def keep_font(path: Path, letters: str) -> str:
    font = TTFont(path, fontNumber=0)
    cutter = subset.Subsetter(subset.Options(layout_features=[], legacy_kern=True))
    cutter.populate(text=letters)
    cutter.subset(font)
    font.flavor = None
    font.save(STOCK / "fonts" / f"{path.stem}.ttf")
    return "".join(map(chr, font.getBestCmap()))


def fonts() -> None:
    roots = [Path("/usr/share/fonts"), looks.SHARE / "fonts", SOURCES / "fonts", PACKAGES / "@fontsource"]
    files = {path.stem: path for root in roots for ending in ("ttf", "ttc", "woff") for path in root.rglob(f"*.{ending}")}
    letters = "".join(map(chr, range(32, 127))) + text.SIGNS + text.RARE_LETTERS + text.RARE_LETTERS.upper() + "−"
    families = dict(SYSTEM_FONTS)
    for name in skins.WEB_FONTS:
        styles = [style for style in ("400-normal", "300-normal", "400-italic") if f"{name}-latin-{style}" in files]
        for style in styles[:1] + Random(name).sample(styles[1:], len(styles[1:]) // 2):
            families[f"{name}-latin-{style}"] = (f"{name}-latin-700-normal", 1)
    known = {name: keep_font(files[name], letters) for name in sorted({*families, *(bold for bold, _ in families.values())})}
    keep_font(files["wqy-microhei"], IDEOGRAPHS + letters)
    (STOCK / "fonts.json").write_text(json.dumps({"families": families, "letters": known}))


def words() -> None:
    rng = Random("words")
    values = ["number", "amount", "code", "date", "time", "email", "url", "phone", "person", "sentence"]
    lists = {
        "words": [text.word(rng) for _ in range(40_000)],
        "tokens": [token for _ in range(5000) for token in text.sentence(rng).split()],
        "values": [text.value(rng, rng.choice(values)) for _ in range(12_000)],
    }
    (STOCK / "words.json").write_text(json.dumps(lists))


def photographs() -> None:
    for path in sorted((SOURCES / "photographs").rglob("*.[jp][pn]g")):
        with Image.open(path) as picture:
            picture.thumbnail((720, 720))
            picture.convert("RGB").save(STOCK / "photographs" / f"{path.stem.split('_')[0]}.webp", quality=60)


def web_icons(family: str) -> Iterator[Drawn]:
    rng, named = Random(family), dict[str, list[str]]()
    for name, markup in pictures.drawings(family):
        if (meaning := meaning_in_a_web_set(family, name)) is not None:
            named.setdefault(meaning, []).append(markup)
    for meaning, all_of_them in named.items():
        for markup in rng.sample(all_of_them, min(len(all_of_them), VARIANTS if meaning else OTHERS_A_SET)):
            drawing = WORK / "icon.svg"
            drawing.write_text(re.sub("width=SIZE height=SIZE", 'xmlns="http://www.w3.org/2000/svg"', markup))
            yield meaning, icon_sets.at_size(drawing, rng.choice([16, 24, 24, 32]))


def theme_icons(theme: str) -> Iterator[Drawn]:
    rng = Random(theme)
    for meaning, names in icon_sets.by_meaning(theme).items():
        for name in rng.sample(names, min(len(names), VARIANTS if meaning else OTHERS_A_SET)):
            yield meaning, icon_sets.picture(theme, name, rng.choice([16, 24, 24]), (0, 0, 0))


def program_icons(folder: str) -> Iterator[Drawn]:
    paths = sorted(path for path in (SOURCES / "programs/usr/share/icons" / folder).iterdir() if path.is_file())
    named = [path for path in paths if path.stem in MEANING_OF]
    unlike = [path for path in paths if not path.is_symlink() and not any(it.stem in path.stem for it in named)]
    for path in named + Random(folder).sample(unlike, min(len(unlike), PROGRAMS_A_THEME)):
        yield MEANING_OF.get(path.stem, OTHER), icon_sets.at_size(path, CELL)


def icons() -> None:
    """Two sheets: the opacities of those that take the text's colour, and the coloured ones."""
    sets = {family: web_icons(family) for family in pictures.SETS + pictures.COLOURED_SETS + MORE_ICON_SETS}
    sets |= {f"theme {theme}": theme_icons(theme) for theme in sorted(set(looks.ICON_SETS))}
    folders = ["Papirus/48x48/apps", "oxygen/base/48x48/apps", "breeze/apps/48", "mate/48x48/apps"]
    sets |= {f"programs {folder}": program_icons(folder) for folder in folders}
    sheets: dict[str, list[tuple[str, str, Image.Image]]] = {"plain": [], "coloured": []}
    for family, drawn in sets.items():
        for meaning, picture in drawn:
            pixels = np.asarray(picture)
            if (solid := pixels[..., 3] > 60).any():
                sheets["plain" if pixels[solid, :3].max() < 20 else "coloured"].append((family, meaning, picture))
    for sort, cells in sheets.items():
        sheet = Image.new("RGBA", (CELL * COLUMNS, CELL * (len(cells) // COLUMNS + 1)))
        for index, (_, _, picture) in enumerate(cells):
            sheet.paste(picture, (index % COLUMNS * CELL, index // COLUMNS * CELL))
        if sort == "plain":
            sheet.getchannel("A").point(lambda value: round(value / 17) * 17).save(STOCK / "plain.webp", lossless=True)
        else:
            sheet.save(STOCK / "coloured.webp", quality=88, alpha_quality=60)
    listed = {sort: [(family, meaning, picture.width) for family, meaning, picture in cells] for sort, cells in sheets.items()}
    (STOCK / "icons.json").write_text(json.dumps(listed))


def screenshots() -> None:
    for manual in "doc/wireshark", "doc/kicad", "gimp", "qtcreator":
        paths = sorted(path for path in (SOURCES / "manuals/usr/share" / manual).rglob("*.png") if path.is_file())
        # A file that is small for its pixels is of a window, and not of a photograph.
        sized = [(path, *Image.open(path).size) for path in paths]
        fit = [path for path, x, y in sized if x >= 384 and y >= 256 and 0.04 < path.stat().st_size / (x * y) < 0.2]
        fit = [path for path in fit if path.stat().st_size < 70_000]
        for path in Random(manual).sample(fit, min(len(fit), SCREENSHOTS_A_MANUAL)):
            picture = Image.open(path).convert("RGBA")
            on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
            on_white.save(STOCK / "screenshots" / f"{Path(manual).name}-{path.stem}.webp", lossless=True)


if __name__ == "__main__":
    shutil.rmtree(STOCK, ignore_errors=True)
    for folder in "fonts", "photographs", "screenshots":
        (STOCK / folder).mkdir(parents=True)
    for gather in fonts, words, photographs, screenshots, icons:
        gather()
