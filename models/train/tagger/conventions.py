"""Settles the points on which the corpus's writers disagree. corpus/README.md lists them under "Applied on reading"."""

import re
from random import Random

from tagger.markup import Stretch, parse

_CLAUSE = re.compile(r"\{(\w+)(\??) ([^{}]*)\}")
_JOINING = re.compile(r"(?:(?:and|then|please|finally),? )+(?=\S)", re.IGNORECASE)
# Matches only outside every role's brackets.
_FREE = r"(?![^\[\]]*\])"
_WIDGETS = "button|link|tab|icon|box|field|dropdown|menu|checkbox"
_AREAS = "page|section|screen|panel|pane|list"
_VALUE = r"(?= [\"'“]?\[[vf] )"
_CONTROLS = "click dclick rclick hover search set on off read note"
# The acts that a rule is for, what it finds, and what it writes.
_RULES = [
    (acts.split(), re.compile(pattern), replacement)
    for acts, pattern, replacement in [
        ("submit", r"^([Ss]ave|[Ss]ubmit|[Aa]pply|[Ss]end)\b(?!.*\[[at] )", r"[a \1]"),
        ("submit", r"(\[a [^\]]*\]) \[x (it|them)\]", r"\1 \2"),
        ("click", r"(\[a [^\]]*\]) (it|them)\b(?!')", r"\1 [x \2]"),
        ("open find", r"^([Oo]pen|[Ff]ind) (it|them|him)\b(?!'|.*\[[rx] )", r"\1 [x \2]"),
        (_CONTROLS, rf"\b(its|their|his|her){_FREE}(?= \[t )(?!.*\[[rx] )", r"[x \1]"),
        ("search", r"^((?:(?!\[[vxf]).)*)\[r (?!.*\[[vxfr])", r"\1[v "),
        ("search", rf"\b(search (?:box|bar|field)){_FREE}", r"[n \1]"),
        (_CONTROLS, rf"(\[t [^\]]*\]) ({_WIDGETS})\b(?![-'])", r"\1 [n \2]"),
        (_CONTROLS, r"(\[p [^\]]*\]) (tab|menu)\b(?![-'])", r"\1 [n \2]"),
        (_CONTROLS, rf"(\[p [^\]]*\]) \[n ({_AREAS})\]", r"\1 \2"),
        ("click", r"(\[t [^\]]*\]) \[n (page|section|screen)\]", r"\1 \2"),
        (_CONTROLS, r"\[s (top|bottom|upper|lower|far)\] \[s ", r"[s \1 "),
        (
            "click read note search",
            rf"\b([Aa]t|[Oo]n) the ((?:top|bottom)(?: left| right)?|left|right){_FREE}(?=$|,| of )",
            r"\1 the [s \2]",
        ),
        ("click open read note", r"(\[o [^\]]*\]) one\b", r"\1 [n one]"),
        ("set", rf"^(called|named|titled|from|to|until|by){_VALUE}(?!.*\[t )", r"[t \1]"),
        ("set", rf"^([Cc]all) it{_VALUE}", r"[t \1] it"),
        ("set", rf"^\[t (on|at|in|of|with|for|as)\]{_VALUE}", r"\1"),
        ("set", rf"\[t ([a-z]+(?:ed|ing)|due) on\]{_VALUE}", r"[t \1] on"),
        ("set", rf"\[t ([a-z]+ed)\] (at|to|in|by|for|from|with){_VALUE}", r"[t \1 \2]"),
    ]
]


def read(line: str, random: Random) -> list[Stretch]:
    """The files stay as they were written, because a line's own characters decide whether it is held out."""
    return parse(line, random, conform)


def conform(line: str) -> str:
    """Moves marks, and never changes a word."""
    return _CLAUSE.sub(_conformed, line)


def _conformed(clause: re.Match[str]) -> str:
    act, optional, body = clause.groups()
    joining = found[0] if act != "else" and (found := _JOINING.match(body)) else ""
    body = body.removeprefix(joining)
    for acts, pattern, replacement in _RULES:
        if act in acts:
            body = pattern.sub(replacement, body)
    return f"{joining}{{{act}{optional} {body}}}"
