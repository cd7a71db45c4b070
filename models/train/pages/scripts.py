"""Joins the scripts that run in a page."""

from common.paths import TRAIN


def script(main: str, *parts: str) -> str:
    """Each file holds one function. The first is called with the others as its arguments."""
    first, *rest = (f"({(TRAIN / name).read_text()})" for name in (main, *parts))
    return f"() => {first}({', '.join(rest)})"
