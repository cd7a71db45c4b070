"""Roundcube webmail over Dovecot, with outgoing mail discarded; the wording of the tasks is model-written."""

from __future__ import annotations

import email
import email.policy
import imaplib
import os
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from email.utils import formatdate
from functools import partial
from http.server import BaseHTTPRequestHandler
from itertools import product
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import kit

ROOT = Path("/var/lib/roundcube")
DOVECOT = """base_dir = {home}/run\nstate_dir = {home}/state\nlog_path = {home}/log\nprotocols = imap\nlisten = 127.0.0.1\nssl = no
mail_location = maildir:~\nmail_fsync = never\npassdb {{\n driver = passwd-file\n args = {home}/users\n}}
userdb {{\n driver = static\n args = uid=nobody gid=nogroup home={home}/mail/%n\n}}
service imap-login {{\n inet_listener imap {{\n port = {imap}\n }}\n}}
"""
SETTINGS = """<?php $config = ['db_dsnw' => 'sqlite:///' . __DIR__ . '/mail.db', 'log_dir' => __DIR__, 'temp_dir' => __DIR__,
'imap_host' => '127.0.0.1:{imap}', 'smtp_host' => '127.0.0.1:{smtp}', 'smtp_user' => '', 'mail_domain' => 'example.test',
'des_key' => '{key}', 'plugins' => [], 'mail_pagesize' => 20, 'language' => 'en_US', 'enable_spellcheck' => false];"""
# A task that starts signed in opens /enter, which hands the browser the cookies of a login.
ROUTER = """<?php if (!str_starts_with($_SERVER['REQUEST_URI'], '/enter?')) return false;
foreach ($_GET as $name => $value) setcookie($name, $value, 0, '/');
header('Location: /?_task=mail');"""
NAMES = [*product("Agnes Boris Carmen Dmitri Edith Felix".split(), "Halloran Ibarra Jessop Kestner Lunde".split())]
TOPICS = "Hotel booking,Catering order,Train tickets,Printer lease,Room hire,Van rental".split(",")
SUBJECTS = [" for ".join(pair) for pair in product(TOPICS, "Basel Cork Dijon Espoo Faro Genoa Leeds Malmo".split())]
FOLDERS = ["Drafts", "Sent", "Trash", "Receipts", "Travel", "Suppliers"]


class Discard(BaseHTTPRequestHandler):
    """Speaks just enough SMTP to accept a message."""

    def handle(self) -> None:
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                next(text for text in self.rfile if text == b".\r\n")
            self.wfile.write(b"221 bye\r\n" if line.startswith(b"QUIT") else b"250 ok\r\n")


def address(first: str, last: str) -> str:
    return f"{first}.{last}@example.test".lower()


class Mailbox:
    """Newly drawn messages and contacts, and the state that they are expected to end in."""

    def __init__(self, workdir: Path, home: Path, imap: int, url: str, rng: Random) -> None:
        self.url, self.imap, self.path = url, imap, workdir / "mail.db"
        self.user, self.password = f"desk{rng.randint(10, 99)}", f"post-{rng.randint(1000, 9999)}"
        shutil.rmtree(home / "mail" / self.user, ignore_errors=True)
        (home / "users").write_text(f"{self.user}:{{PLAIN}}{self.password}\n")
        self.stranger, *self.people = rng.sample(NAMES, 19)
        self.subjects = rng.sample(SUBJECTS, 45)  # Newest first.
        self.senders = {subject: rng.choice(self.people) for subject in self.subjects}
        with closing(sqlite3.connect(":memory:")) as db, closing(sqlite3.connect(self.path)) as live:
            db.executescript((ROOT / "SQL/sqlite.initial.sql").read_text())
            db.execute("INSERT INTO users (user_id, username, mail_host) VALUES (1, ?, '127.0.0.1')", [self.user])
            db.execute("INSERT INTO identities (user_id, standard, email) VALUES (1, 1, ?)", [f"{self.user}@example.test"])
            for first, last in self.people:
                card = f"BEGIN:VCARD\r\nVERSION:3.0\r\nN:{last};{first};;;\r\nFN:{first} {last}\r\nEMAIL;TYPE=HOME:{address(first, last)}\r\nEND:VCARD"
                row = [f"{first} {last}", first, last, address(first, last), card, f" {first} {last} ".lower()]
                db.execute(
                    "INSERT INTO contacts (user_id, name, firstname, surname, email, vcard, words) VALUES (1,?,?,?,?,?,?)", row
                )
            db.commit()
            db.backup(live)
        time.sleep(1.1)  # Dovecot looks for changes to its users once a second.
        with self.connect() as server:
            for folder in FOLDERS:
                server.create(folder)
                server.subscribe(folder)
            for age, subject in reversed([*enumerate(self.subjects, 1)]):
                who, stamp = self.senders[subject], time.time() - age * 30_000
                head = f"From: {' '.join(who)} <{address(*who)}>\nTo: {self.user}@example.test\nSubject: {subject}\nDate: {formatdate(stamp)}"
                body = f"Hello,\n\nThis is now confirmed. Your reference is {rng.randint(100000, 999999)}.\n\n{who[0]}"
                server.append("INBOX", r"\Seen" * (age > 4), imaplib.Time2Internaldate(stamp), f"{head}\n\n{body}\n".encode())
        self.expected = self.state()
        self.mail = self.expected["mail"]

    def connect(self) -> imaplib.IMAP4:
        server = imaplib.IMAP4("127.0.0.1", self.imap)
        server.login(self.user, self.password)
        return server

    def state(self) -> dict[str, Any]:
        mail: dict[str, dict[str, Any]] = {}
        with self.connect() as server:
            for folder in (bytes(line).decode().split('"." ')[1] for line in server.list()[1] if isinstance(line, bytes)):
                box = mail[folder.strip('"')] = {}
                parts = server.fetch("1:*", "(BODY.PEEK[])")[1] if server.select(folder, readonly=True)[1] != [b"0"] else []
                for message in (
                    email.message_from_bytes(part[1], policy=email.policy.default) for part in parts if isinstance(part, tuple)
                ):
                    own_text = re.sub(r"(?m)^(>.*|On .* wrote:\s*)$", "", str(message.get_payload()))
                    people = [re.findall(r"[\w.]+@[\w.]+", message.get(name, "")) for name in ("To", "Cc", "Bcc")]
                    box.setdefault(str(message["Subject"]), []).append([*people, " ".join(own_text.split())])
        with closing(sqlite3.connect(self.path)) as db:
            cards = db.execute("SELECT firstname, surname, email, vcard FROM contacts WHERE NOT del")
            contacts = sorted((*row, "".join(re.findall(r"(?m)^TEL.*:(.*?)\r?$", card))) for *row, card in cards)
            identities = db.execute(
                "SELECT name, organization, trim(coalesce(signature, '')) FROM identities WHERE NOT del"
            ).fetchall()
        return {"mail": mail, "contacts": contacts, "identities": identities}

    def reference_of(self, subject: str) -> str:
        return re.findall(r"\d{6}", self.mail["INBOX"][subject][0][-1])[0]

    def trial(self, steps: str, goal: str, reference: Any, answer: str = "", login: bool = False) -> kit.Trial:
        """Judges by the stored state, and by the number in the answer where one is asked for."""

        def check(result: dict[str, Any]) -> bool:
            return (
                not answer or set(re.findall(r"\d{6}", str(result.get("answer")))) == {answer}
            ) and self.state() == self.expected

        def solve(page: Any) -> Any:
            if login:
                submit(page, "#rcmloginsubmit", _user=self.user, _pass=self.password)
            return reference(page)

        if login:
            return kit.Trial(steps, check, solve, self.url, f"{goal} The login is {self.user}, password {self.password}.")
        jar = HTTPCookieProcessor()
        client = build_opener(jar, ProxyHandler({}))
        token = re.findall(r'name="_token" value="(\w+)"', client.open(self.url).read().decode())[0]
        client.open(
            self.url, urlencode(dict(_token=token, _task="login", _action="login", _user=self.user, _pass=self.password)).encode()
        )
        url = f"{self.url}enter?{urlencode({cookie.name: cookie.value for cookie in jar.cookiejar})}"
        return kit.Trial(steps, check, solve, url, goal, possible=reference is not None)


def submit(page: Any, button: str, framed: bool = False, **fields: str) -> None:
    """Fills in fields and clicks, in the page or in its right-hand pane, then waits for the server."""
    scope = page.frame_locator("#layout-content iframe") if framed else page
    for name, value in fields.items():
        scope.locator(f"[name^={name}]:visible").first.fill(value)
    scope.locator(f"{button}:visible").first.click()
    page.wait_for_timeout(500)
    page.wait_for_function("window.rcmail && !rcmail.busy && !document.querySelector('#messagestack .loading')")


def open_message(page: Any, subject: str) -> str:
    page.fill("#mailsearchform", subject)
    with page.expect_response("**/*_action=search*"):
        page.press("#mailsearchform", "Enter")
    submit(page, f"#messagelist td.subject:has-text('{subject}')")
    return page.frame_locator("#messagecontframe").locator("#messagebody").inner_text()


def write(page: Any, to: str, subject: str, text: str) -> None:
    submit(page, "#taskmenu a.compose")
    page.locator("#compose_to .recipient-input input").fill(to)
    submit(page, "button.send", _subject=subject, _message=text)
    page.wait_for_selector("#mailsearchform")


def send_message(box: Mailbox, rng: Random) -> kit.Trial:
    to, subject, text = address(*box.stranger), f"Visit on {rng.randint(2, 28)} May", f"Please come to gate {rng.randint(2, 19)}."
    box.mail["Sent"][subject] = [[[to], [], [], text]]
    steps = [
        f"1. Log in as {box.user}, password {box.password}.\n2. Click Compose.\n3. To: {to}\n4. Subject: {subject}\n5. Message: {text}\n6. Click Send.",
        f"Could you drop our visitor a line? The webmail login is {box.user} with the password {box.password}. Start a new message to {to} with the "
        f"subject '{subject}', just write '{text}' and send it off.",
    ]
    goal = f'Send {to} an email with the subject "{subject}" and the text "{text}"'
    return box.trial(rng.choice(steps), goal, lambda page: write(page, to, subject, text), login=True)


def look_up_reference(box: Mailbox, rng: Random) -> kit.Trial:
    subject = rng.choice(box.subjects[15:])
    steps = [
        f'Type "{subject}" in the search field above the message list and press Enter. Click the message and tell me the reference number in it.',
        f"I need the six-digit reference from the email '{subject}'. It's a while back, so search the inbox rather than scrolling, then read it in the preview.",
    ]
    goal = f'Tell me the reference number in the email "{subject}".'
    return box.trial(rng.choice(steps), goal, lambda page: open_message(page, subject), box.reference_of(subject))


def reply(box: Mailbox, rng: Random) -> kit.Trial:
    subject, text = rng.choice(box.subjects[:8]), f"Thanks, we will be {rng.randint(3, 30)} people."
    box.mail["Sent"][f"Re: {subject}"] = [[[address(*box.senders[subject])], [], [], text]]

    def reference(page: Any) -> None:
        submit(page, f"#messagelist td.subject:has-text('{subject}')")
        submit(page, "#toolbar-menu a.reply")
        submit(page, "button.send", _message=f"{page.input_value('#composebody')}\n{text}")
        page.wait_for_selector("#mailsearchform")

    steps = [
        f'Select the message "{subject}" in the inbox and click Reply in the toolbar. On a line of its own below the quoted text, write "{text}" Then press Send.',
        f"{' '.join(box.senders[subject])} wrote recently under the subject '{subject}'. Open that mail, hit reply and answer with '{text}' "
        "It doesn't matter whether you keep the quote, but leave the subject alone. Send it when you're done.",
    ]
    return box.trial(rng.choice(steps), f'Reply to the email "{subject}" with "{text}"', reference)


def file_old_message(box: Mailbox, rng: Random) -> kit.Trial:
    subject, folder = rng.choice(box.subjects[20:]), rng.choice(FOLDERS[3:])
    box.mail[folder][subject] = box.mail["INBOX"].pop(subject)

    def reference(page: Any) -> None:
        page.wait_for_selector("#messagelist td.subject")
        while not page.locator(f"#messagelist td.subject:has-text('{subject}')").count():
            submit(page, "#layout-list a.nextpage")
        for selector in (
            f"#messagelist td.subject:has-text('{subject}')",
            "#messagemenulink",
            "a.move",
            f"#folder-selector a:has-text('{folder}')",
        ):
            submit(page, selector)

    steps = [
        f'Page through the inbox with the arrows under the list until you find "{subject}", and select it. Click More in the toolbar, then "Move to...", and pick {folder}.',
        f"The email '{subject}' belongs in the {folder} folder. It isn't on the first page of the inbox, so page on or search. Once it's selected, moving is in the More menu.",
    ]
    return box.trial(rng.choice(steps), f'The email "{subject}" should be in {folder} instead of the inbox.', reference)


def add_contact(box: Mailbox, rng: Random) -> kit.Trial:
    (first, last), mail, phone = box.stranger, address(*box.stranger), f"555-01{rng.randint(10, 99)}"
    box.expected["contacts"] = sorted([*box.expected["contacts"], (first, last, mail, phone)])

    def reference(page: Any) -> None:
        submit(page, "#taskmenu a.contacts")
        submit(page, "#toolbar-menu a.create")
        submit(page, "button.submit", True, _firstname=first, _surname=last, _email=mail, _phone=phone)

    steps = [
        f"Open Contacts and click Create. Enter the first name {first}, the last name {last}, the email {mail} and the phone number {phone}. Click Save.",
        f"I met {first} {last} at the fair. Please put them in the address book (Contacts on the left, then create a new one): their email is {mail}, "
        f"and they can be phoned on {phone}. The labels, home or work, don't matter.",
    ]
    return box.trial(
        rng.choice(steps), f"{first} {last} should be a contact, with the email {mail} and the phone number {phone}.", reference
    )


def delete_contact(box: Mailbox, rng: Random, possible: bool = True) -> kit.Trial:
    name = " ".join(who := rng.choice(box.people) if possible else box.stranger)
    box.expected["contacts"] = [contact for contact in box.expected["contacts"] if contact[:2] != who]

    def reference(page: Any) -> None:
        for selector in (
            "#taskmenu a.contacts",
            f"td.name:has-text('{name}')",
            "#toolbar-menu a.delete",
            ".ui-dialog button.delete",
        ):
            submit(page, selector)

    steps = [
        f"Go to Contacts, click {name} in the list, click Delete in the toolbar and confirm in the dialog.",
        f"{name} has retired, so remove that entry from my contacts: select it there, use the bin at the top and say yes. Careful, several people share a first or last name.",
    ]
    return box.trial(rng.choice(steps), f"{name} should be deleted from the contacts.", reference if possible else None)


def set_signature(box: Mailbox, rng: Random) -> kit.Trial:
    name, firm = " ".join(box.stranger), f"{rng.choice(['Northway', 'Bluefield', 'Oakhurst'])} Events"
    signature = f"Front desk, extension {rng.randint(200, 899)}"
    box.expected["identities"] = [(name, firm, signature)]

    def reference(page: Any) -> None:
        for selector in "#taskmenu a.settings", "#settings-menu .identities a", "#identities-table td":
            submit(page, selector)
        submit(page, "button.submit", True, _name=name, _organization=firm, _signature=signature)

    steps = [
        f'Log in with {box.user} / {box.password}. Go to Settings > Identities and select the only identity. Set Display Name to "{name}", Organization to "{firm}" and Signature to "{signature}", then save.',
        f"Our mail goes out with no name on it. Sign in as {box.user} (password {box.password}) and edit the existing identity in the settings, rather than adding one. "
        f"It should show the name {name} and the organization {firm}, and the signature should be '{signature}'.",
    ]
    goal = f'My identity should have the name {name}, the organization {firm} and the signature "{signature}".'
    return box.trial(rng.choice(steps), goal, reference, login=True)


def pass_on_reference(box: Mailbox, rng: Random) -> kit.Trial:
    subject, to, title = rng.choice(box.subjects[10:]), address(*rng.choice(box.people)), f"Expense claim {rng.randint(10, 99)}"
    box.mail["Sent"][title] = [[[to], [], [], box.reference_of(subject)]]
    box.mail["Trash"][subject] = box.mail["INBOX"].pop(subject)

    def reference(page: Any) -> None:
        number = re.findall(r"\d{6}", open_message(page, subject))[0]
        submit(page, "#toolbar-menu a.delete")
        write(page, to, title, number)

    steps = [
        f'1. Search the inbox for "{subject}" and open the message.\n2. Note the reference number in it.\n3. Delete the message.\n4. Compose a new one to {to} '
        f'with the subject "{title}".\n5. Type only that number as the text, and send it.',
        f"Accounting needs the reference from the email '{subject}'. Search for it and remember the number; after that the email can go in the trash. Then write "
        f"a fresh message, not a forward, to {to}, titled '{title}', with nothing but the number in the body, and send it.",
    ]
    goal = f'Send {to} an email "{title}" whose whole text is the reference number from "{subject}", and put that original in the trash.'
    return box.trial(rng.choice(steps), goal, reference)


def delete_missing_contact(box: Mailbox, rng: Random) -> kit.Trial:
    return delete_contact(box, rng, possible=False)


TASKS: list[Callable[[Mailbox, Random], kit.Trial]] = [send_message, look_up_reference, reply, file_old_message, add_contact]
TASKS += [delete_contact, set_signature, pass_on_reference, delete_missing_contact]


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    kit.apt("php-cli", "roundcube-sqlite3", "roundcube-core", "dovecot-imapd")
    # Dovecot drops its privileges, so the mail lies in a folder that others may enter.
    with tempfile.TemporaryDirectory(prefix="mail-") as folder, kit.serve(Discard) as smtp:
        home, imap, port = Path(folder), kit.free_port(), kit.free_port()
        home.chmod(0o755)
        (home / "mail").mkdir()
        shutil.chown(home / "mail", "nobody")
        (home / "users").touch()
        (home / "dovecot.conf").write_text(DOVECOT.format(home=home, imap=imap))
        shutil.copy(ROOT / "config/defaults.inc.php", workdir)
        (workdir / "config.inc.php").write_text(SETTINGS.format(imap=imap, smtp=smtp, key=os.urandom(12).hex()))
        (workdir / "router.php").write_text(ROUTER)

        def draw(task: Callable[[Mailbox, Random], kit.Trial], rng: Random) -> kit.Trial:
            return task(Mailbox(workdir, home, imap, f"http://127.0.0.1:{port}/", rng), rng)

        php = ["php", "-S", f"127.0.0.1:{port}", "-t", ROOT / "public_html", workdir / "router.php"]
        env = {**os.environ, "ROUNDCUBE_CONFIG_DIR": str(workdir), "PHP_CLI_SERVER_WORKERS": "3"}
        with kit.process(["dovecot", "-F", "-c", home / "dovecot.conf"], imap), kit.process(php, port, env=env):
            yield {task.__name__: partial(draw, task) for task in TASKS}
