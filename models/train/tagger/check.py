"""Lists the malformed lines of corpus files: `python -m tagger.check FILE...` in models/train."""

import sys
from pathlib import Path
from random import Random

from tagger.markup import parse
from tagger.slots import Slots


def faults(path: Path) -> list[str]:
    slots, found = Slots(["word"]), []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                for stretch in parse(line, Random(0)):
                    slots.fill(stretch.text, Random(0))
            except ValueError as error:
                found.append(f"{path}:{number}: {error}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or None)
