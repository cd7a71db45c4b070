"""DB Browser for SQLite (Qt) on the database of a tool library; the wording of the tasks is model-written."""

from __future__ import annotations

import csv
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path
from random import Random
from typing import Any

import kit

from suites._screen import Move, Screen, offer

TOOLS = "Chisel Drill Hacksaw Jigsaw Ladder Mallet Planer Router Sander Shears Strimmer Trowel Wheelbarrow Wrench".split()
FIRST, LAST = (
    "Amara Bruno Celia Dmitri Elin Farid Greta Hugo Imani Jonas".split(),
    "Abbot Baptiste Crane Doyle Eklund Frost Gallo Hale".split(),
)
TOWNS = "Ashby Buxton Corby Dorking Epsom Frome".split()
SPARE = ["import_backup", "old_prices", "raffle_entries"]
SETTINGS = ".config/sqlitebrowser/sqlitebrowser.conf"
WRITE = (348, 58)


class Library:
    """A newly drawn database, open in the program, and the tables that it is expected to end with."""

    def __init__(self, screen: Screen, rng: Random) -> None:
        self.screen, self.path = screen, screen.home / "library.db"
        names, cards = rng.sample([f"{a} {b}" for a in FIRST for b in LAST], 70), rng.sample(range(10000, 99999), 70)
        self.tables: dict[str, list[list[Any]]] = {name: [["id", "note"], [1, "draft"], [2, "checked"]] for name in SPARE}
        self.tables["members"] = [["id", "name", "town", "card"]]
        self.tables["members"] += [[n + 1, name, rng.choice(TOWNS), cards[n]] for n, name in enumerate(names)]
        self.tables["tools"] = [["id", "name", "shelf", "deposit"]]
        self.tables["tools"] += [
            [n + 1, name, rng.randint(1, 9), rng.randint(5, 40)] for n, name in enumerate(rng.sample(TOOLS, 14))
        ]
        with closing(sqlite3.connect(self.path)) as db, db:
            for table, (head, *rows) in self.tables.items():
                kinds = [
                    f"{name} {'TEXT' if isinstance(value, str) else 'INTEGER'}" for name, value in zip(head, rows[0], strict=True)
                ]
                db.execute(f"CREATE TABLE {table} ({', '.join(kinds)}, PRIMARY KEY (id))")
                db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(head))})", rows)
        screen.put(SETTINGS, f"[checkversion]\nenabled=false\n[db]\ndefaultlocation={screen.home}\nsavedefaultlocation=1\n")
        screen.show("library.db", "sqlitebrowser", self.path)

    def query(self, sql: str) -> list[list[Any]]:
        with closing(sqlite3.connect(self.path)) as db:
            cursor = db.execute(sql)
            return [[column[0] for column in cursor.description], *map(list, cursor)]

    def trial(
        self, steps: str, goal: str, moves: list[Move], also: Callable[[], bool] = lambda: True, answer: object = None
    ) -> kit.Trial:
        def holds() -> bool:
            try:
                names = [name for (name,) in self.query("SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'")[1:]]
                return {name: self.query(f'SELECT * FROM "{name}"') for name in names} == self.tables and also()
            except (sqlite3.Error, OSError):  # Locked by changes that were never written, or a file is missing.
                return False

        return self.screen.trial(steps, goal, holds, moves, answer)


def browse(table: str) -> list[Move]:
    return [(195, 95), (120, 131), table[0], "<Return>"]


def create_table(db: Library, rng: Random) -> kit.Trial:
    table, field = rng.choice([("donors", "surname"), ("repairs", "fault"), ("suppliers", "company"), ("workshops", "subject")])
    db.tables[table] = [[field]]
    steps = [
        f'Click Create Table and enter "{table}" as the name of the table. Click Add, name the new field "{field}" and set its Type '
        "to TEXT. Click OK, then Write Changes.",
        f"1. On the Database Structure tab, click Create Table.\n2. Table: {table}\n3. Add one field and rename it from Field1 to {field}.\n"
        "4. Change its type from INTEGER to TEXT.\n5. OK.\n6. Write Changes.",
        f"We're going to keep track of {table} too, so please create a table called '{table}'. One field is enough for now (the Add "
        f"button makes it): '{field}', of type TEXT. Nothing is stored until you hit Write Changes, so do that after OK.",
    ]
    goal = f'The database file should have a new table "{table}" with one TEXT field, "{field}".'
    moves: list[Move] = [(65, 131), table, (350, 227), field, "<Return>", (605, 276), "T", "<Return>", (817, 645), WRITE]
    return db.trial(rng.choice(steps), goal, moves, lambda: db.query(f"PRAGMA table_info({table})")[1][2] == "TEXT")


def change_deposit(db: Library, rng: Random) -> kit.Trial:
    row, deposit = rng.choice(db.tables["tools"][1:]), rng.randint(45, 95)
    number, tool, row[3] = row[0], row[1], deposit
    steps = [
        f"Go to the Browse Data tab and choose the table tools. Double-click the deposit cell in the {tool} row, replace the number "
        f"with {deposit} and press Enter. Click Write Changes.",
        f"1. Open Browse Data.\n2. In the Table list, select tools.\n3. Click the deposit of the {tool}, type {deposit} and press Enter.\n"
        "4. Press Ctrl+S to write the change.",
        f"We bought a better {tool.lower()}, so its deposit goes up to {deposit}. It's in the tools table, which you can edit like a "
        "spreadsheet under Browse Data. Remember Write Changes afterwards.",
    ]
    moves: list[Move] = [*browse("tools"), (75, 189 + 27 * number), "<Right Right>", str(deposit), "<Return>", WRITE]
    return db.trial(rng.choice(steps), f"In the database file, the tool {tool} should have a deposit of {deposit}.", moves)


def delete_table(db: Library, rng: Random) -> kit.Trial:
    table = rng.choice(SPARE)
    moves: list[Move] = [(120, 203 + 19 * sorted(db.tables).index(table)), (425, 131), "<alt+y>", WRITE]
    del db.tables[table]
    steps = [
        f"Select {table} in the list of tables, click Delete Table and answer Yes. Then click Write Changes.",
        f'1. Right-click the table "{table}".\n2. Choose Delete Table.\n3. Confirm with Yes.\n4. Choose File > Write Changes.',
        f"The {table} table is a leftover that nobody uses. Could you delete it? It'll warn you that the data will be lost, which is "
        "fine. Write the changes when it's gone.",
    ]
    return db.trial(rng.choice(steps), f'The table "{table}" should be gone from the database file.', moves)


def change_preferences(db: Library, rng: Random) -> kit.Trial:
    limit = rng.randrange(200, 950, 50)
    wanted = {f"symbol_limit={limit}", "image_preview=true", "complete_threshold=1000", "filter_delay=200", "prefetchsize=50000"}
    steps = [
        f'Open Edit > Preferences and go to the Data Browser tab. Set "Symbol limit in cell" to {limit}, tick "Show images in cell" '
        "and click Save.",
        f"1. Edit menu, Preferences.\n2. Tab: Data Browser.\n3. Symbol limit in cell: {limit}\n4. Turn on Show images in cell.\n5. Save.",
        f"Long cells slow my laptop down, so lower the symbol limit in cell to {limit}. That's in the preferences (Edit menu) under Data "
        "Browser. I'd also like the box for showing images in cells ticked before you save.",
    ]
    goal = f"The program's data browser should be set to a limit of {limit} symbols in a cell, and to show images in cells."
    moves: list[Move] = [(56, 29), (110, 146), (470, 85), (700, 272), "<ctrl+a>", str(limit), (622, 327), (870, 655)]
    return db.trial(rng.choice(steps), goal, moves, lambda: wanted <= {*(db.screen.home / SETTINGS).read_text().split()})


def look_up_card(db: Library, rng: Random) -> kit.Trial:
    _, name, _, card = rng.choice(db.tables["members"][30:])
    steps = [
        f'Open the Browse Data tab and pick members in the Table list. Type "{name}" in the Filter box under the name column, and '
        "tell me the number in the card column.",
        f"1. Click Browse Data.\n2. Switch to the table members.\n3. Filter or scroll to find {name}.\n4. Report that member's card number.",
        f"{name} is at the desk and has left their card at home. What's the card number? You'll find it in the members table under "
        "Browse Data; the list is long, so the filter boxes help.",
    ]
    moves: list[Move] = [*browse("members"), (120, 188), name, (120, 216), "<Right Right ctrl+c>"]
    return db.trial(rng.choice(steps), f"Tell me the card number of the member {name}.", moves, answer=card)


def update_and_export(db: Library, rng: Random) -> kit.Trial:
    old, new, file = rng.choice(db.tables["tools"][1:])[2], rng.randint(10, 19), f"stock{rng.randint(20, 52)}.csv"
    for row in db.tables["tools"][1:]:
        row[2] = new if row[2] == old else row[2]
    sql = f"UPDATE tools SET shelf = {new} WHERE shelf = {old};"

    def exported() -> bool:
        return list(csv.reader((db.screen.home / file).read_text().splitlines())) == [
            [*map(str, row)] for row in db.tables["tools"]
        ]

    steps = [
        f'On the Execute SQL tab, type "{sql}" and run it with Ctrl+Enter, then click Write Changes. Back on Database Structure, '
        f'select tools and choose File > Export > "Table(s) as CSV file". Click Save, '
        f'save it as "{file}" in the folder offered and click OK on the message.',
        f"1. Open Execute SQL and enter: {sql}\n2. Press F5.\n3. Click Write Changes.\n4. Select tools under Database Structure.\n"
        f"5. Choose File > Export > Table(s) as CSV file... and click Save.\n6. File name: {file}\n7. Save, then OK.",
        f"Shelf {old} has been moved. Run '{sql}' under Execute SQL (the play button) and write the changes. The volunteers then need "
        f"a fresh list, so export just the tools table as a CSV file named '{file}'. Select it under Database Structure first, "
        "or the wrong table gets picked. Export is in the File menu, and the default options and folder are fine.",
    ]
    goal = f'All tools on shelf {old} should be stored as on shelf {new}, and that table then exported as "{file}" beside the database.'
    moves: list[Move] = [(400, 95), (300, 260), sql, "<F5>", WRITE, (70, 95), (120, 279), (20, 29), "<e>", "<Down Return>"]
    return db.trial(rng.choice(steps), goal, [*moves, (756, 537), file, "<Return>", "<Return>"], exported)


def start(workdir: Path) -> AbstractContextManager[kit.Tasks]:
    tasks = [create_table, change_deposit, delete_table, change_preferences, look_up_card, update_and_export]
    return offer(workdir, Library, tasks, "sqlitebrowser")
