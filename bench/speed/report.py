"""The figures as lines of text, and as a plot."""

from pathlib import Path
from statistics import mean, median
from typing import Any

from speed.tasks import Race

STAGES = {
    "Starting and closing": ["load", "understand", "launch", "close"],
    "Input": ["input"],
    "Waiting for the page": ["settle"],
    "Screenshots": ["capture"],
    "Sight": ["detect", "frames", "resolve", "read", "icons"],
    "Witness": ["witness"],
    "Grounding and judging": ["propose", "encode"],
    "Recording": ["record"],
}
REST = "Patience and the rest"
COLOURS = ["#8c96a3", "#e3a53c", "#c7ced6", "#7fb3d5", "#1f5fa8", "#59a88a", "#b0569c", "#d9694f", "#4a4f57"]


def of_races(races: list[Race], way: str) -> dict[str, Any]:
    pairs = [(race, run) for race in races if (run := getattr(race, way))]
    if not pairs:
        return {}
    stages = {name: mean(sum(run.stages.get(span, 0) for span in spans) for _, run in pairs) for name, spans in STAGES.items()}
    return {
        "runs": len(pairs),
        "of": len(races),
        "ratio": median(run.seconds / race.script_seconds for race, run in pairs),
        "seconds": median(run.seconds for _, run in pairs),
        "script_seconds": median(race.script_seconds for race, _ in pairs),
        "mean_script_seconds": mean(race.script_seconds for race, _ in pairs),
        "seconds_an_action": median(seconds for _, run in pairs for seconds in run.steps),
        "megabytes": max(run.megabytes for _, run in pairs),
        "stages": stages | {REST: mean(run.seconds for _, run in pairs) - sum(stages.values())},
    }


def lines(figures: dict[str, Any], within: str = "") -> list[str]:
    nested = (
        lines(it, f"{within}{name}.") if isinstance(it, dict) else [f"{it:10.4g}  {within}{name}"] for name, it in figures.items()
    )
    return [line for group in nested for line in group]


def plot(figures: dict[str, Any], path: Path) -> None:
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "speed", "font.size": 9})
    figure, (runs, looks) = pyplot.subplots(2, figsize=(8, 4.6), layout="constrained", height_ratios=[3, 3])
    ways = {"At first sight": figures["first"], "Recalled": figures["recalled"]}
    runs.bar_label(runs.barh("Playwright script", figures["first"]["mean_script_seconds"], color="#222"), fmt=" %.1f")
    ends = [0.0, 0.0]
    for stage, colour in zip([*STAGES, REST], COLOURS, strict=True):
        seconds = [way["stages"][stage] for way in ways.values()]
        bars = runs.barh(list(ways), seconds, left=ends, color=colour, label=stage)
        ends = [end + more for end, more in zip(ends, seconds, strict=True)]
    runs.bar_label(bars, [f" {end:.1f}" for end in ends])
    runs.set_title("A whole run: mean seconds", loc="left")
    runs.legend(frameon=False, loc="upper left", bbox_to_anchor=(1.02, 1.15), labelspacing=0.25)
    names = {"ocr": "PP-OCRv6 small", "full": "A full look", "scrolled": "After scrolling", "typed": "After typing"}
    bars = looks.barh(list(names.values()), [1000 * figures["looks"][key] for key in names], color=["#222", *3 * [COLOURS[4]]])
    looks.bar_label(bars, fmt=" %.0f")
    looks.set_xscale("log")
    looks.set_xlim(left=1)
    looks.set_title("A 1280×800 screen: median milliseconds on one thread, on a log scale", loc="left")
    for axes in runs, looks:
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
