"""Roundup as the repairs desk of a school; the wording of the tasks is model-written."""

from __future__ import annotations

import json
import re
import shutil
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import kit

# Fills a new tracker and serves it. A task that starts signed in opens /enter, which sets a cookie.
SERVER = """import json, socketserver, sys; from wsgiref import simple_server
from roundup import instance, password; from roundup.cgi.wsgi_handler import RequestDispatcher
home, port, secret, items = json.loads(sys.argv[1])
tracker = instance.open(home); tracker.init(password.Password(secret, config=tracker.config)); db = tracker.open('admin')
for kind, values in items: db.getclass(kind).create(**values)
db.commit(); db.close(); roundup = RequestDispatcher(home)
def app(environ, respond):
    if environ['PATH_INFO'] == '/enter':
        respond('302 Found', [('Location', '/'), ('Set-Cookie', 'entered=1; Path=/')]); return []
    return roundup({**environ, 'REMOTE_USER': 'admin'} if 'entered=1' in environ.get('HTTP_COOKIE', '') else environ, respond)
class Server(socketserver.ThreadingMixIn, simple_server.WSGIServer): pass
simple_server.make_server('127.0.0.1', port, app, Server).serve_forever()"""
PRIORITIES = "critical urgent bug feature wish".split()
STATUSES = "unread deferred chatting need-eg in-progress testing done-cbb resolved".split()
FAULTS = "Broken blind,Dripping tap,Flickering light,Jammed door,Loose socket,Noisy radiator".split(",")
ROOMS = "canteen gym library office studio workshop".split()
STAFF = "aoife bertil chidi dagny emeka freya gaspar hollis".split()
KEYWORDS = "electrical joinery plumbing".split()


class Desk:
    """A newly filled tracker, and the state that it is expected to end in."""

    def __init__(self, home: Path, port: int, serve: Callable[[object], None], rng: Random) -> None:
        self.home, self.url, self.password = home, f"http://127.0.0.1:{port}/", f"{rng.choice(ROOMS)}-{rng.randint(1000, 9999)}"
        self.unused, *self.titles = rng.sample([f"{fault} in the {room}" for fault in FAULTS for room in ROOMS], 29)
        self.stranger, self.idle, *self.staff = rng.sample(STAFF, 7)
        items: list[tuple[str, dict[str, Any]]] = [("keyword", dict(name=name)) for name in KEYWORDS]
        for name in sorted([self.idle, *self.staff]):
            items.append(("user", dict(username=name, realname=name.title(), address=f"{name}@example.test", roles="User")))
        for n, title in enumerate(self.titles):
            items.append(("msg", dict(content=f"The part is on order, reference {rng.randint(10000, 99999)}.", author="1")))
            values = dict(priority=rng.choice(PRIORITIES), status=rng.choice(STATUSES[1:6]), assignedto=rng.choice(self.staff))
            items.append(("issue", dict(title=title, messages=[str(n + 1)], **values)))
        serve([str(home), port, self.password, items])
        self.expected, self.title = self.state(), rng.choice(self.titles)
        self.issues, self.users = self.expected["issues"], self.expected["users"]

    def state(self) -> dict[str, Any]:
        def text(value: str | None) -> str:
            return " ".join((value or "").split()).removesuffix(".")

        with closing(sqlite3.connect(self.home / "db/db")) as db:

            def rows(columns: str, kind: str) -> list[Any]:
                return db.execute(f"SELECT {columns} FROM _{kind} WHERE __retired__ = 0").fetchall()

            def links(name: str, issue: int) -> list[int]:
                return sorted(int(link) for (link,) in db.execute(f"SELECT linkid FROM issue_{name} WHERE nodeid = ?", [issue]))

            names, words = dict(rows("id, _username", "user")), dict(rows("id, _name", "keyword"))
            issues = {
                text(title): dict(priority=PRIORITIES[priority - 1], status=STATUSES[status - 1], assignedto=names.get(user),
                    keywords=[words.get(word) for word in links("keyword", n)],
                    notes=[text((self.home / f"db/files/msg/0/msg{note}").read_text()) for note in links("messages", n)])
                for n, title, priority, status, user in rows("id, _title, _priority, _status, _assignedto", "issue")
            }  # fmt: skip
            fields = "username realname address roles phone organisation timezone password".split()
            found = rows(", ".join(f"_{field}" for field in fields), "user")
            users = {row[0]: dict(zip(fields, map(text, row), strict=True)) for row in found}
            return dict(issues=issues, duplicates=len(rows("id", "issue")) - len(issues), users=users, keywords={*words.values()})

    def trial(self, steps: str, goal: str, reference: Any, answer: object = None, path: str = "enter") -> kit.Trial:
        def check(result: dict[str, Any]) -> bool:
            # A long number may come with the short one of its issue.
            numbers = re.findall(rf"\d{{{len(str(answer))},}}", str(result.get("answer")))
            return (answer is None or set(numbers) == {str(answer)}) and self.state() == self.expected

        return kit.Trial(steps, check, reference, self.url + path, goal, possible=reference is not None)


def go(page: Any, target: str, **fields: str) -> None:
    for name, value in fields.items():
        field = page.locator(f"[name='{name}']:visible, [name='@{name}']:visible").last
        field.select_option(label=value) if field.evaluate("e => e.tagName") == "SELECT" else field.fill(value)
    with page.expect_navigation():
        page.locator(target).last.click()


def edit(page: Any, title: str, **fields: str) -> None:
    go(page, "text=Show All")
    go(page, f"text={title}")
    go(page, "text=Submit Changes", **fields)


def report_fault(desk: Desk, rng: Random) -> kit.Trial:
    title, priority, note = desk.unused, rng.choice(PRIORITIES[:3]), f"Noticed by class {rng.randint(5, 11)} this morning"
    desk.issues[title] = dict(priority=priority, status="unread", assignedto=None, keywords=[], notes=[note])

    def reference(page: Any) -> None:
        go(page, "[value=Login]", **{"__login_name": "admin", "__login_password": desk.password})
        go(page, "a[href='issue?@template=item']")
        go(page, "text=Submit New Entry", title=title, priority=priority, note=note)

    steps = [
        f'Log in on the left as admin with the password {desk.password}. Under Issues, click Create New. Enter "{title}" as the Title, choose the Priority {priority}, type "{note}" in Change Note and click Submit New Entry.',
        f"1. Log in (username admin, password {desk.password}).\n2. Click Create New under Issues.\n3. Title: {title}\n4. Priority: {priority}\n5. Change Note: {note}\n6. Submit New Entry.",
        f"There's another fault to record. Sign in as admin with {desk.password}; the two boxes under Login are the name and the password. Create a new issue '{title}' with priority {priority} and the note '{note}', and submit it.",
    ]
    goal = f'There should be a new issue "{title}", priority {priority}, with the note "{note}". Log in as admin, password {desk.password}.'
    return desk.trial(rng.choice(steps), goal, reference, path="")


def resolve_issue(desk: Desk, rng: Random) -> kit.Trial:
    title, note = desk.title, f"Repaired in {rng.randint(10, 55)} minutes"
    desk.issues[title].update(status="resolved", notes=[*desk.issues[title]["notes"], note])
    steps = [
        f'Click Show All and open "{title}". Set the Status to resolved, write "{note}" in Change Note and click Submit Changes.',
        f"1. Find the issue {title} in the list and click it.\n2. Status: resolved\n3. Change Note: {note}\n4. Click Submit Changes.",
        f"The caretaker has dealt with '{title}'. Open that issue (several have similar titles, so mind the room), mark it as resolved and add the note '{note}' before you submit.",
    ]
    goal = f'The issue "{title}" should be resolved, with the new note "{note}".'
    return desk.trial(rng.choice(steps), goal, lambda page: edit(page, title, status="resolved", note=note))


def retire_user(desk: Desk, rng: Random) -> kit.Trial:
    name = desk.idle
    del desk.users[name]

    def reference(page: Any) -> None:
        go(page, "text=User List")
        go(page, f"table.list tr:has-text('{name}') [value=retire]")

    steps = [
        f'Under Administration, click User List. In the row of "{name}", click the retire button.',
        f"1. Open User List.\n2. Find the username {name}.\n3. Click retire at the end of that row.",
        f"{name.title()} left us last term and shouldn't have an account any more. Roundup calls deleting 'retire'; there's a button for each person in the user list.",
    ]
    return desk.trial(rng.choice(steps), f'The user "{name}" should be retired.', reference)


def change_details(desk: Desk, rng: Random) -> kit.Trial:
    phone, zone = f"01632 960{rng.randint(100, 999)}", str(rng.randint(1, 9))
    desk.users["admin"].update(phone=phone, timezone=zone)

    def reference(page: Any) -> None:
        go(page, "text=Your Details")
        go(page, "text=Submit Changes", phone=phone, timezone=zone)

    steps = [
        f'Click Your Details on the left. Enter "{phone}" as the Phone and {zone} as the Timezone, then click Submit Changes.',
        f"1. Open Your Details.\n2. Phone: {phone}\n3. Timezone: {zone}\n4. Submit Changes.",
        f"All the times look wrong from where I am now. Under Your Details, set the timezone to {zone}, just the number. Put in my new phone number too, {phone}, and submit; the password boxes stay empty.",
    ]
    return desk.trial(
        rng.choice(steps), f'The signed-in user should have the phone "{phone}" and the timezone {zone}.', reference
    )


def look_up_order(desk: Desk, rng: Random) -> kit.Trial:
    title = desk.title

    def reference(page: Any) -> str:
        go(page, f"text={title}")
        return page.inner_text(".messages pre")

    steps = [
        f'Click Show All, open the issue "{title}" and tell me the reference number in the message under the form.',
        f"1. Find {title} in the list of issues.\n2. Open it.\n3. Read the text under Messages and report the order reference.",
        f"The supplier is on the phone about the part for '{title}'. What's our order reference? Someone noted it in a message on that issue.",
    ]
    goal = f'Tell me the reference of the part ordered for the issue "{title}".'
    return desk.trial(rng.choice(steps), goal, reference, desk.issues[title]["notes"][0][-5:])


def count_assigned(desk: Desk, rng: Random) -> kit.Trial:
    name = desk.issues[desk.title]["assignedto"]
    count = sum(issue["assignedto"] == name for issue in desk.issues.values())

    def reference(page: Any) -> str:
        go(page, "a[href='issue?@template=search']")
        go(page, "[name=itemSynopsis] [value=Search]", assignedto=name)
        return re.findall(r"out of (\d+)", page.inner_text("table.list"))[0]

    steps = [
        f'Click the Search link under Issues. Choose {name} for "Assigned to" and click Search at the bottom of the form. Tell me how many issues are found, as a number.',
        f"1. Under Issues, open Search.\n2. Assigned to: {name}\n3. Click the form's Search button.\n4. Report the number of issues, in digits.",
        f"I suspect that {name} has too much to do. How many issues are assigned to them? The full search form (Search, under Issues) can filter on that, and the total is below the results. Just the figure, please.",
    ]
    return desk.trial(rng.choice(steps), f"Tell me, in digits, how many issues are assigned to {name}.", reference, count)


def add_keyword_and_use_it(desk: Desk, rng: Random) -> kit.Trial:
    title, word = desk.title, rng.choice(["warranty", "contractor", "insurance", "holidays"])
    priority = rng.choice([other for other in PRIORITIES if other != desk.issues[title]["priority"]])
    desk.expected["keywords"].add(word)
    desk.issues[title].update(keywords=[word], priority=priority)

    def reference(page: Any) -> None:
        go(page, "a[href='keyword?@template=item']")
        go(page, "text=Submit New Entry", name=word)
        edit(page, title, keyword=word, priority=priority)

    steps = [
        f'Under Keywords, click Create New, enter "{word}" and click Submit New Entry. Then click Show All, open "{title}", type "{word}" in Keywords, set the Priority to {priority} and click Submit Changes.',
        f"1. Click Create New under Keywords.\n2. Keyword: {word}\n3. Submit New Entry.\n4. Click Show All and open {title}.\n5. Keywords: {word}\n6. Priority: {priority}\n7. Submit Changes.",
        f"I'd like '{title}' to have the keyword '{word}', but a keyword has to exist before it can be used. So create it first, in the Keywords part of the side bar. Then put it on that issue, and change the priority to {priority} while you're there.",
    ]
    goal = f'The issue "{title}" should have the new keyword "{word}" and the priority {priority}.'
    return desk.trial(rng.choice(steps), goal, reference)


def assign_to_missing_user(desk: Desk, rng: Random) -> kit.Trial:
    title, name = desk.title, desk.stranger
    steps = [
        f'Open the issue "{title}", choose {name} in the Assigned To list and click Submit Changes.',
        f"1. Click Show All.\n2. Open {title}.\n3. Assigned To: {name}\n4. Submit Changes.",
        f"{name.title()} has offered to take on '{title}' and should have an account already. Open the issue, pick {name} as the person it's assigned to and submit.",
    ]
    return desk.trial(rng.choice(steps), f'The issue "{title}" should be assigned to the existing user {name}.', None)


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    tools, port, home = kit.pip("roundup", "roundup==2.6.0") / "bin", kit.free_port(), workdir / "tracker"
    settings = f"tracker_web=http://127.0.0.1:{port}/,tracker_name=Repairs,mail_domain=example.test,mail_host=localhost"
    settings += f",mail_debug={workdir}/mail.log"  # Mail goes to this file and no further.
    subprocess.run(
        [tools / "roundup-admin", "-i", home, "install", "classic", "sqlite", settings], capture_output=True, check=True
    )
    with ExitStack() as running:

        def serve(content: object) -> None:
            running.close()
            shutil.rmtree(home / "db", ignore_errors=True)
            running.enter_context(kit.process([tools / "python", "-c", SERVER, json.dumps(content)], port, cwd=workdir))

        tasks = [report_fault, resolve_issue, retire_user, change_details, look_up_order, count_assigned]
        tasks += [add_keyword_and_use_it, assign_to_missing_user]
        yield {task.__name__: partial(lambda task, rng: task(Desk(home, port, serve, rng), rng), task) for task in tasks}
