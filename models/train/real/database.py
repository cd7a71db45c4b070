"""A small database of made-up records, for the applications that show one."""

import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

from pages import text, vocabulary

TYPES = {"number": "INTEGER", "sentence": "TEXT"}
SORTS = [sort for sort in vocabulary.FIELDS if sort != "password"]


def create(path: Path, seed: str) -> list[str]:
    """Gives the names of its tables."""
    rng = Random(seed)
    tables = [f"{thing}s" for thing in rng.sample(vocabulary.THINGS, 6)]
    with closing(sqlite3.connect(path)) as database, database:
        for table in tables:
            sorts = rng.sample(SORTS, rng.randint(3, 7))
            columns = {rng.choice(vocabulary.FIELDS[sort])[0].lower().replace(" ", "_"): sort for sort in sorts}
            declared = ", ".join(f'"{name}" {TYPES.get(sort, "VARCHAR(60)")}' for name, sort in columns.items())
            database.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {declared}, active BOOLEAN)")
            for number in range(rng.randint(4, 30)):
                row = [number + 1, *(text.value(rng, sort) for sort in columns.values()), rng.randrange(2)]
                database.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
    return tables
