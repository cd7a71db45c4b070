"""How a page looks: a CSS framework with its class names, or a style drawn at random."""

from dataclasses import dataclass, field
from random import Random

from common.paths import PACKAGES

WEB_FONTS = """roboto open-sans lato inter source-sans-3 noto-sans montserrat poppins ubuntu nunito raleway pt-sans
fira-sans ibm-plex-sans work-sans rubik cantarell oxygen merriweather lora pt-serif roboto-slab roboto-condensed
roboto-mono source-code-pro oswald quicksand barlow hind libre-franklin eb-garamond playfair-display comic-neue
gelasio""".split()
COMMON_FONTS = ["Liberation Sans"] * 6 + ["DejaVu Sans"] * 4 + ["Liberation Serif", "DejaVu Sans Mono"] * 2
SYSTEM_FONTS = COMMON_FONTS + ["Carlito", "FreeSans", "DejaVu Serif", "Liberation Mono", "WenQuanYi Micro Hei"]
HELD_OUT_FONTS = "public-sans karla mulish asap bitter red-hat-text fira-mono".split()


@dataclass(frozen=True)
class Framework:
    sheets: list[str]
    classes: dict[str, str] = field(default_factory=dict)
    """For each part, its alternatives with `|` between them."""


def framework(sheets: str, **classes: str) -> Framework:
    return Framework(sheets.split(), classes)


BOOTSWATCH = "cerulean cosmo cyborg darkly flatly journal litera lumen lux materia minty sandstone simplex slate spacelab superhero united yeti zephyr".split()  # noqa: E501
BOOTSTRAP = framework(
    " ".join(["bootstrap/dist/css/bootstrap.min.css"] * 6 + [f"bootswatch/dist/{t}/bootstrap.min.css" for t in BOOTSWATCH]),
    button="btn btn-primary|btn btn-secondary btn-sm|btn btn-outline-secondary|btn btn-danger|btn btn-success btn-sm",
    field="form-control|form-control form-control-sm", select="form-select|form-select form-select-sm",
    toggle="form-check-input", slider="form-range", table="table table-sm|table table-striped|table table-bordered",
    tabs="nav nav-tabs|nav nav-underline", tab="nav-link", active="active",
)  # fmt: skip
FRAMEWORKS = [
    BOOTSTRAP, BOOTSTRAP, BOOTSTRAP, BOOTSTRAP,
    framework("bootstrap3/dist/css/bootstrap.min.css", button="btn btn-default|btn btn-primary|btn btn-warning btn-xs",
              field="form-control|form-control input-sm", select="form-control", table="table|table table-striped"),
    framework("bulma/css/bulma.min.css", button="button|button is-primary|button is-small is-link", field="input",
              table="table is-bordered|table is-striped"),
    framework("purecss/build/pure-min.css", form="pure-form", button="pure-button|pure-button pure-button-primary",
              table="pure-table|pure-table pure-table-horizontal"),
    framework("@picocss/pico/css/pico.min.css", button="|secondary|outline"),
    framework("foundation-sites/dist/css/foundation.min.css", button="button|button small alert|button hollow"),
    framework("milligram/dist/milligram.min.css", button="|button-outline"),
    framework("uikit/dist/css/uikit.min.css", button="uk-button uk-button-default|uk-button uk-button-primary",
              field="uk-input|uk-input uk-form-small", select="uk-select", checkbox="uk-checkbox", radio="uk-radio",
              slider="uk-range", table="uk-table uk-table-divider uk-table-small"),
    framework("fomantic-ui-css/semantic.min.css", form="ui form", button="ui button|ui primary button|ui basic button",
              table="ui celled table", tabs="ui tabular menu|ui secondary pointing menu", tab="item", active="active"),
    framework("water.css/out/light.min.css water.css/out/dark.min.css"),
    framework("98.css/dist/98.css 7.css/dist/7.css", toggles="drawn"),
]  # fmt: skip
HELD_OUT_FRAMEWORKS = [
    framework("spectre.css/dist/spectre.min.css", button="btn|btn btn-primary|btn btn-sm", field="form-input",
              select="form-select", slider="slider", table="table|table table-striped"),
    framework("@primer/css/dist/primer.css", button="btn|btn btn-primary|btn btn-sm btn-danger", field="form-control",
              select="form-select"),
    framework("mini.css/dist/mini-default.min.css", button="|primary|tertiary small", toggles="drawn"),
]  # fmt: skip


def font_faces() -> str:
    faces = []
    for font in WEB_FONTS + HELD_OUT_FONTS:
        for subset, letters in (("latin-ext", "U+100-24F"), ("latin", "U+0-FF,U+131,U+152-153,U+2000-206F,U+20AC")):
            for weight, style in ((300, "normal"), (400, "normal"), (700, "normal"), (400, "italic")):
                path = PACKAGES / "@fontsource" / font / "files" / f"{font}-{subset}-{weight}-{style}.woff2"
                if path.exists():
                    source = f"src:url({path.as_uri()});unicode-range:{letters}"
                    faces.append(f"@font-face{{font-family:'{font}';font-weight:{weight};font-style:{style};{source}}}")
    return "".join(faces)


@dataclass
class Palette:
    paper: str
    ink: str
    line: str
    tint: str
    accent: str
    link: str


def palette(rng: Random) -> Palette:
    hue, number = rng.randrange(360), rng.randint
    accent = f"hsl({rng.choice([hue, 210, 200, 220])} {number(35, 95)}% {number(28, 52)}%)"

    def shade(low: int, high: int) -> str:
        return f"hsl({hue} {rng.choice([0, 0, number(0, 45)])}% {number(low, high)}%)"

    if rng.random() < 0.17:
        return Palette(shade(5, 24), shade(72, 100), shade(32, 55), shade(22, 32), accent, f"hsl({hue} 80% 72%)")
    paper = rng.choice(["#fff"] * 4 + [shade(88, 99)] * 2 + [f"hsl({hue} {number(0, 90)}% {number(65, 88)}%)"])
    link = rng.choice([accent, accent, "#00e", "#06c", f"hsl({number(190, 225)} {number(30, 60)}% {number(30, 48)}%)"])
    return Palette(paper, rng.choice(["#000", shade(8, 42)]), shade(50, 86), shade(86, 96), accent, link)


def random_controls(rng: Random, colours: Palette) -> str:
    """Buttons, fields and selects in a style that no framework has."""
    pick, number = rng.choice, rng.randint
    radius, edge = pick([0, 0, 2, 3, 4, 6, 8, 20]), f"1px solid {colours.line}"

    def button() -> str:
        look = pick([
            f"background:{colours.accent};color:#fff;border:0",
            f"background:hsl({number(0, 360)} {number(0, 80)}% {number(25, 55)}%);color:#fff;border:{pick(['0', edge])}",
            f"background:{colours.tint};color:{colours.ink};border:{pick([edge, edge, '0'])}",
            f"background:linear-gradient({colours.paper},{colours.tint});color:{colours.ink};border:{edge}",
            f"background:none;color:{colours.link};border:{pick([1, 1, 2])}px solid",
            f"background:{colours.paper};color:{colours.ink};border:1px solid;box-shadow:0 1px 2px #0005",
            "background:#ccc;color:#000;border:2px outset #eee",
        ])  # fmt: skip
        caption = f"font-weight:{pick([400, 400, 700])};text-transform:{pick(['none'] * 4 + ['uppercase'])}"
        return f"{look};{caption};border-radius:{radius}px;padding:{number(1, 10)}px {number(4, 22)}px;font-size:1em"

    look = pick([f"border:{edge}"] * 6 + [
        f"border:{pick([1, 2])}px solid {colours.ink}", "border:2px inset #ccc", f"border:{edge};box-shadow:inset 0 1px 3px #0003",
        f"border:0;border-bottom:{edge};border-radius:0", f"border:0;background:{colours.tint}",
        f"border:{edge};background:#fff;color:#222", f"border:{'1px solid #ccc' if colours.paper == '#fff' else 0};background:#fff;color:#222",
    ])  # fmt: skip
    box = f"background:{colours.paper};color:{colours.ink};border-radius:{radius}px;{look};font-size:1em"
    return (
        f".b0{{{button()}}}.b1{{{button()}}}button:disabled{{opacity:.45}}"
        f".f{{{box};padding:{number(1, 9)}px {number(2, 12)}px}}textarea.f,select[size].f{{border:{edge};border-radius:3px}}"
    )


def random_parts(rng: Random, colours: Palette) -> str:
    """The parts that pages build from plain boxes: tabs, drawn toggles, sliders, bars, panels and tables."""
    pick, number = rng.choice, rng.randint
    paper, tint, accent, edge = colours.paper, colours.tint, colours.accent, f"1px solid {colours.line}"
    tab, chosen = pick([
        ("border-bottom:2px solid transparent", f"border-color:{accent};color:{colours.link}"),
        (f"border:{edge};background:{tint};border-radius:4px 4px 0 0", f"background:{paper};border-bottom-color:{paper}"),
        (f"border:{edge};background:{tint};border-radius:3px 3px 0 0", f"background:{accent};color:#fff"),
        ("border:1px solid transparent", f"border:{edge};border-bottom-color:{paper};font-weight:700"),
    ])  # fmt: skip
    size, rail, knob = number(11, 20), number(3, 13), number(12, 20)
    ticked = pick([f"background:{accent};border-color:{accent};color:#fff", f"color:{pick([accent, colours.ink])}"])
    cells = pick([f"border:{edge}", f"border-bottom:{edge}", f"border-bottom:1px solid {tint}", "border:0"])
    bar = pick([f"background:{accent};color:#fff", f"background:{tint};color:{colours.ink}", "background:#333;color:#eee"])
    return f"""
    .xtabs{{display:flex;gap:{number(0, 6)}px;border-bottom:{edge};{pick(["", "", f"background:{tint};padding:3px 3px 0"])}}}
    .xtab{{padding:{number(3, 9)}px {number(6, 16)}px;margin-bottom:-1px;white-space:nowrap;{tab}}}.xtab.xon{{{chosen}}}
    .xbox{{display:inline-grid;place-items:center;flex:none;width:{size}px;height:{size}px;box-sizing:border-box;
      border:{pick([1, 1, 2])}px solid {pick([colours.line, colours.ink])};border-radius:{number(0, 4)}px;background:{paper}}}
    .xbox.xon{{{ticked}}}.xbox svg{{width:90%;height:90%}}.xdot{{border-radius:50%}}
    .xdot.xon::after{{content:"";width:{size // 2}px;height:{size // 2}px;border-radius:50%;background:currentColor}}
    .xswitch{{display:inline-flex;flex:none;width:{2 * size + 4}px;padding:2px;border-radius:20px;background:{colours.line}}}
    .xswitch::after{{content:"";width:{size}px;height:{size}px;border-radius:50%;background:#fff;box-shadow:0 0 2px #0006}}
    .xswitch.xon{{background:{accent};justify-content:end}}
    .xslider{{display:inline-flex;align-items:center;position:relative;height:{knob}px}}
    .xslider::before{{content:"";flex:1;height:{rail}px;border-radius:4px;{pick([f"background:{colours.line}", f"border:{edge}"])}}}
    .xslider i{{position:absolute;width:{knob}px;height:{knob}px;border-radius:{pick([2, 3, 20])}px;box-sizing:border-box;
      {pick([f"background:{accent}", f"background:{tint};border:{edge}"])}}}
    .xbar{{{bar};padding:{number(3, 10)}px}}.xbar a{{color:inherit!important}}
    .xpanel{{border:{edge};background:{paper};color:{colours.ink};border-radius:{number(0, 8)}px;padding:{number(2, 12)}px}}
    .xfold{{border:{edge};{bar};padding:{number(3, 9)}px;margin:2px 0;border-radius:3px}}
    .xlit{{{pick([f"background:{accent};color:#fff", f"background:{tint};color:{colours.ink}"])}}}
    .xrule{{border-bottom:{edge}}}.xtable{{border-collapse:collapse;width:100%;font-size:1em;color:inherit}}
    .xtable td,.xtable th{{{cells};padding:{number(1, 9)}px {number(5, 12)}px;text-align:left}}
    .xtable th{{{pick([bar, f"background:{tint};color:{colours.ink}", ""])};text-transform:{pick(["none", "uppercase"])}}}
    .xtable tr:nth-child(odd) td{{{pick(["", f"background:{tint};color:{colours.ink}"])}}}
    """
