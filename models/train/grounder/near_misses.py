"""Names that share one word with a label and mean something else. The words are model-written."""

from random import Random

from pages import vocabulary

VERBS = {word.split()[0].lower() for group in vocabulary.ACTIONS for word in group} | {verb.lower() for verb in vocabulary.VERBS}
VAGUE_OBJECTS = set("changes now form item entry record row all new more options again this and as".split())
"""After these the verb says it all: "Save changes" does save a ticket."""
QUALIFIERS = {
    "name": "first last file project company display host group table",
    "date": "start end due birth expiry delivery invoice",
    "time": "start end arrival spent estimated",
    "number": "order phone serial account tracking page",
    "address": "email street web billing server",
    "password": "new old confirm",
    "code": "postal promo country error",
    "id": "user order tax ticket",
    "type": "file account payment field",
    "title": "job page project",
    "size": "font page file",
    "email": "backup billing sender",
}


def of(label: str, is_field: bool, rng: Random) -> tuple[str, str]:
    """Such a name and the word that it keeps, or two empty strings."""
    words = label.lower().split()
    if not 2 <= len(words) <= 4:
        return "", ""
    stems = {word.removesuffix("s") for word in words}
    if not is_field:
        if words[0] not in VERBS or words[1] in VAGUE_OBJECTS:
            return "", ""
        return f"{words[0]} {rng.choice([thing for thing in vocabulary.OBJECTS if thing not in stems])}", words[0]
    if words[-1] in QUALIFIERS:
        others = [word for word in QUALIFIERS[words[-1]].split() if word not in stems]
        return (f"{rng.choice(others)} {words[-1]}", words[-1]) if others else ("", "")
    generic = rng.choice([word for word in QUALIFIERS if word not in stems])
    return (f"{words[0]} {generic}", generic) if words[0] in vocabulary.OBJECTS else ("", "")
