"""Trac as a team's ticket tracker; the wording of the tasks is model-written."""

from __future__ import annotations

import base64
import hashlib
import re
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import kit

# A task that starts signed in has its user named in a file, as a single sign-on proxy would name it.
SERVER = """
import pathlib, socketserver, sys, trac.web.main, wsgiref.simple_server as wsgi
def app(environ, respond):
    environ.update({"trac.env_path": "site", "REMOTE_USER": pathlib.Path("user").read_text()})
    return trac.web.main.dispatch_request(environ, respond)
class Server(socketserver.ThreadingMixIn, wsgi.WSGIServer): request_queue_size = 64
wsgi.make_server("127.0.0.1", int(sys.argv[1]), app, Server).serve_forever()
"""
SETTINGS = """
[components]
acct_mgr.api.* = enabled
acct_mgr.htfile.htpasswdstore = enabled
acct_mgr.web_ui.loginmodule = enabled
trac.web.auth.loginmodule = disabled
trac.versioncontrol.* = disabled
tracopt.ticket.deleter.* = enabled
[account-manager]
password_store = HtPasswdStore
htpasswd_file = ../passwords
reset_password = false
[header_logo]
src = common/trac_banner.png
[query]
items_per_page = 25
"""
PEOPLE = "amara bastien corinna devlin esther fintan gudrun hollis".split()
COMPONENTS = "Accounts Billing Catalogue Checkout Shipping".split()
MILESTONES = "Aspen Birch Cedar Damson".split()
PRIORITIES = "blocker critical major minor trivial".split()
THINGS = "Invoice export,Address form,Coupon field,Order history,Gift wrap option,Parcel label,Stock badge,Wish list".split(",")
FAULTS = "times out,ignores the locale,loses its input,is cut off on tablets,shows stale data,rounds wrongly,flickers".split(",")
FIELDS = "summary description type component priority milestone owner status resolution keywords cc".split()


class Tracker:
    """Newly drawn tickets, and the state that they are expected to end in."""

    def __init__(self, workdir: Path, url: str, rng: Random) -> None:
        self.workdir, self.url, self.path = workdir, url, workdir / "site/db/trac.db"
        self.user, self.password = rng.choice(PEOPLE), f"{rng.choice(MILESTONES).lower()}-{rng.randint(1000, 9999)}"
        sha = base64.b64encode(hashlib.sha1(self.password.encode()).digest()).decode()
        (workdir / "passwords").write_text(f"{self.user}:{{SHA}}{sha}\n")
        (workdir / "user").write_text(self.user)
        self.settings = workdir / "site/conf/trac.ini"
        if self.settings.read_text() != (original := (workdir / "clean.ini").read_text()):
            self.settings.write_text(original)
        self.unused, *summaries = rng.sample([" ".join(pair) for pair in product(THINGS, FAULTS)], 49)
        with closing(sqlite3.connect(workdir / "clean.db")) as clean, closing(sqlite3.connect(self.path)) as db:
            clean.backup(db)
            db.executescript("DELETE FROM component; DELETE FROM milestone; DELETE FROM version; DELETE FROM wiki")
            db.execute("INSERT INTO wiki VALUES ('WikiStart', 1, 0, 'trac', '= Web shop =\nReport faults as tickets.', '', 0)")
            db.execute("INSERT INTO permission VALUES ('authenticated', 'TRAC_ADMIN')")
            db.executemany("INSERT INTO component VALUES (?, '', '')", zip(COMPONENTS))
            db.executemany("INSERT INTO milestone VALUES (?, 0, 0, '')", zip(MILESTONES))
            for n, summary in enumerate(summaries):
                stamp, text = (int(time.time()) - (60 - n) * 86400) * 10**6, f"Seen on order {rng.randint(100000, 999999)}."
                drawn = [rng.choice(pool) for pool in (["defect", "task"], COMPONENTS, PRIORITIES, MILESTONES, PEOPLE)]
                row = [stamp, stamp, rng.choice(PEOPLE), summary, text, *drawn, "assigned", "", "", ""]
                db.execute(f"INSERT INTO ticket (time, changetime, reporter, {','.join(FIELDS)}) VALUES (?{',?' * 13})", row)
            db.commit()
        self.expected = self.state()
        self.number = rng.randint(1, len(summaries))
        self.ticket = self.expected["tickets"][self.number]

    def state(self) -> dict[str, Any]:
        with closing(sqlite3.connect(self.path)) as db:
            tickets = db.execute(f"SELECT id, {','.join(FIELDS)} FROM ticket").fetchall()
            queries = {
                "comments": "SELECT ticket, newvalue FROM ticket_change WHERE field = 'comment' AND newvalue != ''",
                "milestones": "SELECT name, due, completed, coalesce(description, '') FROM milestone",
                "components": "SELECT name, owner FROM component",
                "profile": "SELECT sid, name, value FROM session_attribute WHERE authenticated AND name IN ('name', 'email', 'tz')",
                "rights": "SELECT * FROM permission",
                "reports": "SELECT id, title FROM report",
                "wiki": "SELECT name, text FROM wiki",
            }
            state: dict[str, Any] = {name: {tuple(map(tidy, row)) for row in db.execute(sql)} for name, sql in queries.items()}
        state["settings"] = self.settings.read_text()
        return {**state, "tickets": {n: dict(zip(FIELDS, map(tidy, row), strict=True)) for n, *row in tickets}}

    def trial(self, steps: str, goal: str, reference: Any, answer: object = None, login: bool = False) -> kit.Trial:
        """Judges by the stored state, and by the number in the answer where one is asked for."""

        def check(result: dict[str, Any]) -> bool:
            numbers = re.findall(r"(?<![#\d])\d+", str(result.get("answer")))
            return self.state() == self.expected and (answer is None or set(numbers) == {str(answer)})

        def solve(page: Any) -> Any:
            if login:
                submit(page, "#acctmgr_loginform [type=submit]", username=self.user, password=self.password)
            return reference(page)

        if login:
            (self.workdir / "user").write_text("")
            goal += f" The login is {self.user}, password {self.password}."
        return kit.Trial(steps, check, solve, self.url + "/login" * login, goal, possible=reference is not None)


def tidy(value: Any) -> Any:
    return "" if value is None else " ".join(value.split()) if isinstance(value, str) else value


def submit(page: Any, button: str, **fields: str) -> None:
    for name, value in fields.items():
        field = page.locator(f"[name='{name}']:visible").first
        (field.select_option if field.evaluate("e => e.tagName") == "SELECT" else field.fill)(value)
    with page.expect_navigation():
        page.locator(button).first.click()


def find(page: Any, summary: str) -> None:
    submit(page, "#search [type=submit]", q=summary)
    submit(page, f"#results a:has-text('{summary}')")


def file_ticket(site: Tracker, rng: Random) -> kit.Trial:
    kind, part, level, stone = (rng.choice(pool) for pool in (["enhancement", "task"], COMPONENTS, PRIORITIES[:2], MILESTONES))
    title, text = site.unused, f"Reported by phone, call {rng.randint(1000, 9999)}."
    values = dict(summary=title, description=text, type=kind, component=part, priority=level, milestone=stone)
    site.expected["tickets"][49] = {**dict.fromkeys(FIELDS, ""), **values, "status": "new"}

    def reference(page: Any) -> None:
        submit(page, "#mainnav a:text('New Ticket')")
        submit(page, "[name=submit]", **{f"field_{name}": value for name, value in values.items()})

    steps = [
        f"1. Log in as {site.user}, password {site.password}.\n2. Click New Ticket.\n3. Summary: {title}\n4. Description: {text}\n"
        f"5. Set the type to {kind}, the priority to {level}, the milestone to {stone} and the component to {part}.\n6. Create it.",
        f"A customer just rang, so we need a new ticket. Sign in ({site.user} / {site.password}), start one from the top bar and call it "
        f'"{title}", with "{text}" in the big text box. It\'s a {level} {kind} in {part}, planned for {stone}. Leave the owner as it is and submit.',
    ]
    goal = f'There should be a new {kind} ticket "{title}", described as "{text}", priority {level}, component {part}, milestone {stone}.'
    return site.trial(rng.choice(steps), goal, reference, login=True)


def look_up_order(site: Tracker, rng: Random) -> kit.Trial:
    title = site.ticket["summary"]

    def reference(page: Any) -> str:
        find(page, title)
        return page.inner_text("#ticket .description .searchable")

    steps = [
        f'Type "{title}" into the search box at the top right, open the ticket with that title and give me the order number in its description.',
        f"Support wants to call back the customer behind the ticket '{title}'. Search for it and have a look at the description: which order was it seen on?",
    ]
    goal = f'Tell me the order number on which "{title}" was seen.'
    return site.trial(rng.choice(steps), goal, reference, answer=re.findall(r"\d+", site.ticket["description"])[0])


def close_ticket(site: Tracker, rng: Random) -> kit.Trial:
    n, why = site.number, rng.choice(["wontfix", "worksforme", "invalid"])
    note = f"Agreed with {rng.choice(PEOPLE).title()} in the week {rng.randint(2, 50)} review."
    site.ticket.update(status="closed", resolution=why)
    site.expected["comments"].add((n, note))

    def reference(page: Any) -> None:
        submit(page, "#search [type=submit]", q=f"#{n}")
        page.click("a:text('Modify Ticket')")
        page.check("#action_resolve")
        submit(page, "[name=submit]", comment=note, action_resolve_resolve_resolution=why)

    steps = [
        f'Search for #{n}, which takes you straight to the ticket. Write "{note}" under Add Comment. Then unfold Modify Ticket, choose '
        f'"resolve as" with {why} in the list next to it, and press Submit changes.',
        f"We're dropping ticket {n} (put #{n} in the search field to jump there). Please resolve it as {why}, not as fixed; the actions are "
        f"tucked away under Modify Ticket. Add the comment '{note}' before you submit.",
    ]
    return site.trial(rng.choice(steps), f'Ticket #{n} should be closed as {why}, with the comment "{note}"', reference)


def count_tickets(site: Tracker, rng: Random) -> kit.Trial:
    part = site.ticket["component"]
    count = sum(ticket["component"] == part for ticket in site.expected["tickets"].values())

    def reference(page: Any) -> str:
        submit(page, "#mainnav a:text('View Tickets')")
        submit(page, "#ctxtnav a:has-text('Query')")
        page.click("#filters tr.owner .inlinebuttons input")
        page.select_option("[name=add_filter_0]", "component")
        submit(page, "[name=update]", **{"0_component": part})
        return page.inner_text("h1 .numrows")

    steps = [
        f"Go to View Tickets, then New Custom Query. Remove the Owner filter with the minus button on its left, add a Component filter from the "
        f'"And" list, set it to {part} and click Update. Tell me the number of matches.',
        f"How many open tickets does {part} have? A custom query (under View Tickets) will tell you: filter on that component and update the "
        "results. Mind that it starts out limited to your own tickets, so take the owner condition off.",
    ]
    return site.trial(rng.choice(steps), f"Tell me how many open tickets the component {part} has.", reference, answer=count)


def delete_ticket(site: Tracker, rng: Random) -> kit.Trial:
    title = site.expected["tickets"].pop(number := rng.randint(28, 48))["summary"]

    def reference(page: Any) -> None:
        submit(page, "#mainnav a:text('View Tickets')")
        submit(page, "a:has-text('Active Tickets')")
        submit(page, f"td.ticket a:text-is('#{number}')")
        submit(page, "#ticket [value$='Delete']")
        submit(page, "[value='Delete ticket']")

    steps = [
        f'Open View Tickets and the Active Tickets report. Find "{title}" in the list and open it. Click the small Delete button beside its '
        "description, then confirm on the next page.",
        f"The ticket '{title}' contains customer data and has to go altogether; closing it is not enough. You can get to it from the report of "
        "active tickets under View Tickets. There's a delete button in the yellow box, and Trac asks once more before it does it.",
    ]
    return site.trial(rng.choice(steps), f'The ticket "{title}" should be deleted for good.', reference)


def set_preferences(site: Tracker, rng: Random) -> kit.Trial:
    name = f"{site.user.title()} {rng.choice(['Okafor', 'Lindqvist', 'Marchetti'])}"
    email, zone = f"{site.user}{rng.randint(10, 99)}@example.test", f"GMT +{rng.randint(2, 9)}:00"
    site.expected["profile"] = {(site.user, *pair) for pair in dict(name=name, email=email, tz=zone).items()}

    def reference(page: Any) -> None:
        submit(page, "#metanav a:text('Preferences')")
        submit(page, "[value='Save changes']", name=name, email=email)
        submit(page, "#tabs a:has-text('Localization')")
        submit(page, "[value='Save changes']", tz=zone)

    steps = [
        f"Log in with the username {site.user} and the password {site.password}. Open Preferences, enter {name} as the full name and {email} as "
        f"the email address, and save. Then switch to the Localization tab, pick the time zone {zone} and save again.",
        f"My profile is still blank. Could you sign in as {site.user} (password: {site.password}) and fill it in under Preferences, top right? "
        f"I'm {name}, my address is {email}. My time zone, on the localization tab, should be {zone}. Each tab has to be saved separately.",
    ]
    return site.trial(
        rng.choice(steps),
        f"My preferences should have the name {name}, the email {email} and the time zone {zone}.",
        reference,
        login=True,
    )


def add_component(site: Tracker, rng: Random) -> kit.Trial:
    name, owner = rng.choice(["Returns", "Newsletter", "Loyalty cards", "Warehouse"]), rng.choice(PEOPLE)
    site.expected["components"].add((name, owner))

    def reference(page: Any) -> None:
        submit(page, "#mainnav a:text('Admin')")
        submit(page, "#tabs a:text('Components')")
        submit(page, "[name=add]", name=name, owner=owner)

    steps = [
        f'Click Admin, then Components under Ticket System. In the Add Component box, enter the name "{name}" and the owner "{owner}", and click Add.',
        f"From now on {owner} looks after a new area, {name}. Add it to the ticket components in the admin section, with that username as its owner.",
    ]
    return site.trial(rng.choice(steps), f'There should be a component "{name}", owned by {owner}.', reference)


def plan_milestone(site: Tracker, rng: Random) -> kit.Trial:
    name, text = f"Hotfix {rng.randint(11, 99)}", f"Urgent repairs for the {rng.choice(['spring', 'summer', 'autumn'])} sale"
    title, owner = site.ticket["summary"], rng.choice([person for person in PEOPLE if person != site.ticket["owner"]])
    site.expected["milestones"].add((name, 0, 0, text))
    site.ticket.update(milestone=name, owner=owner)

    def reference(page: Any) -> None:
        submit(page, "#mainnav a:text('Roadmap')")
        submit(page, "[value='Add new milestone']")
        submit(page, "[value='Add milestone']", name=name, description=text)
        find(page, title)
        page.click("a:text('Modify Ticket')")
        page.check("#action_reassign")
        submit(page, "[name=submit]", field_milestone=name, action_reassign_reassign_owner=owner)

    steps = [
        f'1. On the Roadmap, click "Add new milestone" at the bottom.\n2. Name it "{name}", describe it as "{text}", leave the dates off and add it.\n'
        f'3. Search for "{title}" and open that ticket.\n4. Under Modify Ticket, change the milestone to the new one and reassign it to {owner}.\n5. Submit the changes.',
        f"We need an extra release. First add a milestone called {name} from the roadmap page, with no due date and the description '{text}'. After "
        f"that, look up the ticket '{title}' with the search and modify it: it moves to that milestone, and {owner} takes it over (that's the reassign action).",
    ]
    goal = f'A new undated milestone "{name}", described as "{text}", should hold the ticket "{title}", which should now belong to {owner}.'
    return site.trial(rng.choice(steps), goal, reference)


def close_missing_ticket(site: Tracker, rng: Random) -> kit.Trial:
    n = rng.randint(110, 480)
    steps = [
        f'Search for #{n} to open that ticket, unfold Modify Ticket, select "resolve as" fixed and submit the changes.',
        f"The patch for ticket #{n} went out this morning. Jump to it through the search box and resolve it as fixed, please.",
    ]
    return site.trial(rng.choice(steps), f"Ticket #{n} should be closed as fixed.", None)


TASKS = [file_ticket, look_up_order, close_ticket, count_tickets, delete_ticket, set_preferences, add_component, plan_milestone]


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    programs = kit.pip("trac", "Trac==1.6", "TracAccountManager~=0.6.0", "setuptools<80", "passlib==1.7.4") / "bin"
    (workdir / "settings.ini").write_text(SETTINGS)
    create = [programs / "trac-admin", workdir / "site", "initenv", "Web shop", "sqlite:db/trac.db", "--config=settings.ini"]
    subprocess.run([str(part) for part in create], cwd=workdir, capture_output=True, check=True)
    (workdir / "clean.db").write_bytes((workdir / "site/db/trac.db").read_bytes())
    (workdir / "clean.ini").write_text((workdir / "site/conf/trac.ini").read_text())
    port = kit.free_port()

    def draw(task: Callable[[Tracker, Random], kit.Trial], rng: Random) -> kit.Trial:
        return task(Tracker(workdir, f"http://127.0.0.1:{port}", rng), rng)

    with kit.process([programs / "python", "-c", SERVER, str(port)], port, cwd=workdir):
        yield {task.__name__: partial(draw, task) for task in [*TASKS, close_missing_ticket]}
