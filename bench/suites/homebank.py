"""HomeBank (GTK) with the accounts of a household; the wording of the tasks is model-written."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path
from random import Random
from typing import Any
from xml.etree import ElementTree

import kit

from suites._screen import Move, Screen, offer

ACCOUNTS = ["Everyday", "Holiday fund", "Joint account"]
SHOPS = [
    "Acorn Books",
    "Bell Garage",
    "Corner Bakery",
    "Dale Pharmacy",
    "Elm Florist",
    "Ferry Cafe",
    "Green Grocer",
    "Hill Cinema",
]
CATEGORIES = ["Clothing", "Food", "Gifts", "Leisure", "Repairs", "Travel"]
MEMOS = "Batteries Candles Compost Doormat Gloves Kettle Lampshade Paint Picnic Stamps Towels Umbrella".split()
CURRENCY = '<cur key="1" flags="0" iso="GBP" name="Pound" symb="£" syprf="1" dchar="." gchar="," frac="2" rate="0" mdate="0"/>'
WATCHED = {
    "account": ["name", "initial", "bankname", "number"],
    "pay": ["name"],
    "cat": ["name", "parent"],
    "ope": ["date", "amount", "account", "payee", "category", "wording"],
}


class Books:
    """A newly drawn file, open in the program, and the records that it is expected to end with."""

    def __init__(self, screen: Screen, rng: Random) -> None:
        self.screen, self.shops = screen, sorted(rng.sample(SHOPS, 7))
        self.unused_shop, self.unused_memo = rng.choice(self.shops), rng.choice(MEMOS)
        payees = [n + 1 for n, shop in enumerate(self.shops) if shop != self.unused_shop]
        memos, pence = rng.sample([memo for memo in MEMOS if memo != self.unused_memo], 11), rng.sample(range(301, 9000, 10), 11)
        self.records: dict[str, list[dict[str, Any]]] = {
            "account": [dict(key=n + 1, pos=n + 1, type=1, curr=1, name=name, initial=rng.randint(600, 990)) for n, name in enumerate(ACCOUNTS)],
            "pay": [dict(key=n + 1, name=name) for n, name in enumerate(self.shops)],
            "cat": [dict(key=n + 1, name=name) for n, name in enumerate(CATEGORIES)],
            "ope": [
                dict(date=date.today().toordinal() - 12 + n, amount=-pence[n] / 100, account=n % 2 * 2 + 1, payee=payees[n % 6],
                     category=rng.randint(1, 6), wording=memo)
                for n, memo in enumerate(memos)
            ],
        }  # fmt: skip
        body = "\n".join(
            f"<{tag} " + " ".join(f'{name}="{value}"' for name, value in row.items()) + "/>"
            for tag, rows in self.records.items()
            for row in rows
        )
        head = '<?xml version="1.0"?>\n<homebank v="1.4" d="050602">\n<properties title="Household" curr="1"/>'
        self.path = screen.put("household.xhb", f"{head}\n{CURRENCY}\n{body}\n</homebank>\n")
        screen.put(".config/homebank/preferences", "[General]\nVersion=562\nShowSplash=false\n")
        screen.show("household", "homebank", self.path)

    def trial(
        self, steps: str, goal: str, moves: list[Move], also: Callable[[], bool] = lambda: True, answer: object = None
    ) -> kit.Trial:
        def plain(value: object) -> str:
            try:
                return f"{float(str(value or 0)):.2f}"
            except ValueError:
                return str(value).strip().removesuffix(".")

        def holds() -> bool:
            root = ElementTree.parse(self.path).getroot()
            return also() and all(
                sorted([plain(row.get(name)) for name in names] for row in root.iter(tag))
                == sorted([plain(row.get(name)) for name in names] for row in self.records[tag])
                for tag, names in WATCHED.items()
            )

        return self.screen.trial(steps, goal, holds, moves, answer)


def open_account(name: str) -> Move:
    return (110, 152 + 23 * ACCOUNTS.index(name), 1, 1)


def select_payee(books: Books, name: str) -> list[Move]:
    return ["<alt+m>", "<p>", (490, 229 + 23 * books.shops.index(name))]


def add_expense(books: Books, rng: Random) -> kit.Trial:
    account, shop, memo, amount = (
        rng.choice(ACCOUNTS),
        rng.choice(books.shops),
        books.unused_memo,
        f"{rng.randint(300, 6000) / 100:.2f}",
    )
    keys = dict(account=ACCOUNTS.index(account) + 1, payee=books.shops.index(shop) + 1)
    books.records["ope"].append(dict(date=date.today().toordinal(), amount=f"-{amount}", wording=memo, **keys))
    steps = [
        f'Click Add in the toolbar. Keep Expense and the date, enter {amount} as the Amount, and set Account to "{account}", Payee to '
        f'"{shop}" and Memo to "{memo}". Click Add, close the dialog if it stays open, and save with Ctrl+S.',
        f"1. Click Add in the toolbar.\n2. Amount: {amount} (an expense)\n3. Account: {account}\n4. Payee: {shop}\n5. Memo: {memo}\n"
        "6. Click Add, then Close if the form is still there.\n7. File > Save.",
        f"I've just spent {amount} at {shop}, paid from the account '{account}'. Could you enter it with the Add button at the top? "
        f"Put '{memo}' as the memo and don't bother with a category. Once it's added, close the form and save the file.",
    ]
    goal = (
        f'The saved file should have an expense of {amount} today in "{account}", with the payee "{shop}" and the memo "{memo}".'
    )
    moves: list[Move] = [
        (540, 65),
        (610, 276),
        "<ctrl+a>",
        amount,
        (650, 334),
        "<ctrl+a>",
        account,
        "<Tab>",
        (640, 466),
        shop,
        "<Tab>",
    ]
    return books.trial(rng.choice(steps), goal, [*moves, (660, 598), memo, "<Tab>", (760, 690), "<Escape>", "<ctrl+s>"])


def edit_account(books: Books, rng: Random) -> kit.Trial:
    row, bank, number = (
        rng.choice(books.records["account"]),
        rng.choice(["Northgate Bank", "Tamar Mutual"]),
        rng.randint(10**7, 10**8 - 1),
    )
    row.update(bankname=bank, number=number)
    name = row["name"]
    steps = [
        f'Choose Manage > Accounts and select "{name}". Enter "{bank}" as the Institution and {number} as the Number. Click Close, then '
        "choose File > Save.",
        f"1. Open Manage > Accounts.\n2. Click {name} in the list.\n3. Institution: {bank}\n4. Number: {number}\n5. Close.\n6. Press Ctrl+S.",
        f"We never filled in the bank details of '{name}'. The institution is {bank} and the account number is {number}. You get to the "
        "accounts from the Manage menu; that window has no OK, so just close it and save the file.",
    ]
    goal = f'In the saved file, the account "{name}" should have the institution "{bank}" and the number {number}.'
    moves: list[Move] = [
        "<alt+m>",
        "<Down Return>",
        (390, 143 + 23 * row["key"]),
        (790, 275),
        bank,
        (790, 315),
        str(number),
        (914, 730),
    ]
    return books.trial(rng.choice(steps), goal, [*moves, "<ctrl+s>"])


def delete_payee(books: Books, rng: Random) -> kit.Trial:
    shop = books.unused_shop
    del books.records["pay"][books.shops.index(shop)]
    steps = [
        f'Choose Manage > Payees, select "{shop}" and click the minus button below the list. Confirm with Delete, click Close and save '
        "with Ctrl+S.",
        f"1. Manage > Payees\n2. Select {shop}.\n3. Click the - button at the bottom.\n4. Click Delete when asked.\n5. Close the window.\n"
        "6. File > Save",
        f"{shop} has shut down, so take it out of our payees, which are under Manage. The little minus under the list removes the "
        "selected one; yes, I'm sure. Close that and save the file afterwards.",
    ]
    moves: list[Move] = [*select_payee(books, shop), (468, 668), (764, 472), (862, 730), "<ctrl+s>"]
    return books.trial(rng.choice(steps), f'The payee "{shop}" should be gone from the saved file.', moves)


def change_preferences(books: Books, rng: Random) -> kit.Trial:
    copies, file = rng.randint(7, 20), books.screen.home / ".config/homebank/preferences"
    wanted = {f"BakMaxNumCopies={copies}", "AppendScheduled=true", "BakIsAutomatic=true", "LoadLast=true", "MaxSpendItems=10"}
    wanted |= {"ShowSplash=false", "UpdateCurrency=false"}
    steps = [
        'Open Edit > Preferences. On the General page, tick "Post pending scheduled transactions". Then click Backup on the left, set '
        f'"Number of backups to keep" to {copies} and click OK.',
        "1. Edit > Preferences\n2. Under Program start, tick Post pending scheduled transactions.\n3. Go to Backup.\n"
        f"4. Number of backups to keep: {copies}\n5. OK",
        "I always forget the standing orders, so in the preferences (Edit menu) turn on 'Post pending scheduled transactions'. And five "
        f"backups feels too few: make it {copies}, in the Backup section of the same window. OK keeps both.",
    ]
    goal = f"HomeBank should be set to post pending scheduled transactions when it starts, and to keep {copies} backups."
    moves: list[Move] = ["<alt+e>", "<Return>", (498, 332), (392, 392), (700, 310), "<ctrl+a>", str(copies), "<Tab>", (916, 681)]
    return books.trial(rng.choice(steps), goal, moves, lambda: wanted <= {*file.read_text().split()})


def look_up_expense(books: Books, rng: Random) -> kit.Trial:
    index = rng.randrange(11)
    row = books.records["ope"][index]
    account, memo = ACCOUNTS[row["account"] - 1], row["wording"]
    steps = [
        f'Double-click the account "{account}". Find the transaction with the memo "{memo}" and tell me the amount in its Expense column.',
        f"1. Open {account} with a double click.\n2. Look for {memo} in the Memo column.\n3. Report the expense in that row.",
        f"I need to claim back the purchase marked '{memo}'. How much was it? It went out of '{account}'; double-clicking an account lists "
        "its transactions. I want the expense, not the balance next to it.",
    ]
    goal = f'Tell me the amount of the expense with the memo "{memo}" in the account "{account}".'
    moves: list[Move] = [open_account(account), (800, 157 + 23 * (index // 2), 1, 1), (560, 187), "<ctrl+a ctrl+c>"]
    return books.trial(rng.choice(steps), goal, moves, answer=f"{-row['amount']:.2f}")


def rename_payee_and_fix_memo(books: Books, rng: Random) -> kit.Trial:
    index, payee = rng.randrange(11), rng.choice(books.records["pay"])
    row, old = books.records["ope"][index], payee["name"]
    account, memo, new = ACCOUNTS[row["account"] - 1], row["wording"], f"{old} {rng.choice(['Ltd', 'Online', 'North'])}"
    payee["name"] = new
    row["wording"] = text = f"{books.unused_memo} for {rng.choice(['Nan', 'Theo', 'school'])}"
    steps = [
        f'In Manage > Payees, select "{old}", click the pencil button, change the Name to "{new}", click OK and close the list. Then '
        f'double-click the account "{account}", double-click the transaction "{memo}", replace its Memo with "{text}" and click OK. '
        "Close the account's window and save with Ctrl+S.",
        f"1. Open Manage > Payees and double-click {old}.\n2. Name: {new}\n3. OK, then Close.\n4. Double-click the account {account}.\n"
        f"5. Select the row with the memo {memo} and click Edit.\n6. Memo: {text}\n7. OK, then Account > Close.\n8. File > Save.",
        f"Two corrections, please. {old} now trades as '{new}', so edit that payee's name (Manage menu, then the pencil). Also, the "
        f"transaction '{memo}' in '{account}' has the wrong memo; double-click the account to see it, and make it '{text}'. "
        "Saving is done from the main window.",
    ]
    goal = f'In the saved file, the payee "{old}" should be called "{new}", and the memo "{memo}" in "{account}" should read "{text}".'
    moves: list[Move] = [*select_payee(books, old), (518, 668), new, (770, 571), (862, 730), open_account(account)]
    moves += [(800, 157 + 23 * (index // 2), 1, 1), (680, 509), "<ctrl+a>", text, (722, 600), "<ctrl+w>", "<ctrl+s>"]
    return books.trial(rng.choice(steps), goal, moves)


def start(workdir: Path) -> AbstractContextManager[kit.Tasks]:
    tasks = [add_expense, edit_account, delete_payee, change_preferences, look_up_expense, rename_payee_and_fix_memo]
    return offer(workdir, Books, tasks, "homebank", "adwaita-icon-theme", "librsvg2-common")
