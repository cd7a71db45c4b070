"""Postorius and GNU Mailman as the mailing lists of a village hall; the wording of the tasks is model-written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from typing import Any

import kit

# No queue runner is started and the mail transport is the null one, so no mail leaves.
CONFIG = """[mailman]
layout: here
[mta]
incoming: mailman.mta.null.NullMTA
outgoing: mailman.mta.null.NullMTA
[passwords]
configuration: {workdir}/passwords.cfg
"""
# Mailman's REST API, and /state, which answers with what is stored after filling the database anew if given lists.
CORE = """import json, pickle, shutil, sys; from pathlib import Path; from email import message_from_string; from wsgiref.simple_server import make_server
from mailman.core.initialize import initialize; initialize('mailman.cfg')
from mailman.app.lifecycle import create_list; from mailman.app.moderator import hold_message
from mailman.config import config; from mailman.email.message import Message; from mailman.rest.wsgiapp import make_application
from mailman.interfaces.bans import IBanManager; from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.listmanager import IListManager; from mailman.interfaces.member import MemberRole
from mailman.interfaces.requests import IListRequests, RequestType; from mailman.interfaces.usermanager import IUserManager
from mailman.rest.listconf import ATTRIBUTES; from mailman.rest.helpers import ExtendedEncoder; from zope.component import getUtility
from sqlalchemy import event
config.db.commit(); config.db.store.close(); shutil.copy('var/data/mailman.db', 'blank.db'); rest = make_application()
event.listen(config.db.engine, 'connect', lambda db, _: db.execute('PRAGMA synchronous = OFF'))
def fill(lists):
    config.db.store.close(); shutil.copy('blank.db', 'var/data/mailman.db')
    getUtility(IDomainManager).add('hall.example.org'); users = getUtility(IUserManager)
    for name, (description, roles, held) in lists.items():
        made = create_list(name + '@hall.example.org'); made.description = description; made.send_welcome_message = False
        for role, person, email in roles:
            made.subscribe(users.get_address(email) or users.make_user(email, person).addresses[0], MemberRole[role])
        made.send_welcome_message = True
        for text in held: hold_message(made, message_from_string(text, Message), {}, 'The message is not from a list member')
def state():
    found = {'': sorted(ban.email for ban in IBanManager(None).bans)}
    for one in getUtility(IListManager).mailing_lists:
        found[one.fqdn_listname] = dict(
            settings={key: field.get(one, key) for key, field in ATTRIBUTES.items() if field.decoder},
            held=sorted(IListRequests(one).get_request(r.id)[1]['_mod_subject'] for r in IListRequests(one).of_type(RequestType.held_message)),
            bans=sorted(ban.email for ban in IBanManager(one).bans),
            **{role: {m.address.email: [m.delivery_mode, m.moderation_action] for m in getattr(one, role).members} for role in ('members', 'owners', 'moderators')})
    found['passed on'] = len(config.switchboards['pipeline'].files); found['domains'] = sorted(d.mail_host for d in getUtility(IDomainManager))
    found['mailed'] = sorted({to for path in Path('var/queue/virgin').glob('*.pck') for to in recipients(path)})
    return found
def recipients(path):
    with path.open('rb') as file: pickle.load(file); return pickle.load(file).get('recipients', [])
def app(environ, respond):
    if environ['PATH_INFO'] != '/state': return rest(environ, respond)
    if lists := json.loads(environ['wsgi.input'].read(int(environ['CONTENT_LENGTH']))):
        fill(lists); config.db.commit()
        for path in Path('var/queue').glob('*/*.pck'): path.unlink()
    body = json.dumps(state(), cls=ExtendedEncoder).encode(); config.db.commit(); respond('200 OK', []); return [body]
make_server('127.0.0.1', int(sys.argv[1]), app).serve_forever()"""
# Postorius itself. A task opens /enter, which signs in as the site's administrator.
WEB = """import sys, django; from django.conf import settings
contrib = lambda *names: ['django.contrib.' + name for name in names]
settings.configure(SECRET_KEY='trials', ALLOWED_HOSTS=['127.0.0.1'], ROOT_URLCONF='__main__', SITE_ID=1, STATIC_URL='/static/', TIME_ZONE='UTC',
    INSTALLED_APPS=['postorius', 'django_mailman3', 'allauth', 'allauth.account', 'allauth.socialaccount', 'django_gravatar',
        *contrib('auth', 'contenttypes', 'sessions', 'sites', 'messages', 'staticfiles', 'humanize')],
    MIDDLEWARE=['django.middleware.common.CommonMiddleware', 'django.middleware.csrf.CsrfViewMiddleware',
        *contrib('sessions.middleware.SessionMiddleware', 'auth.middleware.AuthenticationMiddleware', 'messages.middleware.MessageMiddleware'),
        'allauth.account.middleware.AccountMiddleware', 'postorius.middleware.PostoriusMiddleware'],
    TEMPLATES=[dict(BACKEND='django.template.backends.django.DjangoTemplates', APP_DIRS=True, OPTIONS=dict(context_processors=[
        'django.template.context_processors.request', *contrib('auth.context_processors.auth', 'messages.context_processors.messages'),
        'django_mailman3.context_processors.common', 'postorius.context_processors.postorius']))],
    DATABASES=dict(default=dict(ENGINE='django.db.backends.sqlite3', NAME='web.db')), MESSAGE_TAGS={40: 'danger'},
    CACHES=dict(default=dict(BACKEND='django.core.cache.backends.dummy.DummyCache')), EMAIL_BACKEND='django.core.mail.backends.dummy.EmailBackend',
    HYPERKITTY_ENABLE_GRAVATAR=False, LOGIN_URL='account_login', LOGOUT_URL='account_logout', LOGIN_REDIRECT_URL='list_index',
    MAILMAN_REST_API_URL='http://127.0.0.1:' + sys.argv[2], MAILMAN_REST_API_USER='restadmin', MAILMAN_REST_API_PASS='restpass',
    POSTORIUS_TEMPLATE_BASE_URL='http://127.0.0.1:' + sys.argv[1])
django.setup()
from django.contrib.auth import login, models; from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core import management, wsgi; from django.core.servers.basehttp import run
from django.shortcuts import redirect; from django.urls import include, path
def enter(request):
    login(request, admin); return redirect('/postorius/lists/?all-lists')
urlpatterns = [path('enter', enter), path('postorius/', include('postorius.urls')), path('', include('django_mailman3.urls')), path('accounts/', include('allauth.urls'))]
management.call_command('migrate', skip_checks=True); admin = models.User.objects.create_superuser('warden', 'warden@hall.example.org')
from django.contrib.sites.models import Site; Site.objects.update(name='Village Hall', domain='hall.example.org')
run('127.0.0.1', int(sys.argv[1]), StaticFilesHandler(wsgi.get_wsgi_application()), threading=True)"""
DOMAIN = "hall.example.org"
GROUPS = "allotments badminton bellringers choir drama history pottery quilting ramblers".split()
GIVEN = "Alma Bruno Cerys Dmitri Elspeth Farid Greta Hugo Imogen Jonas Kavita Leon Maren Niall".split()
FAMILY = "Ashby Brandt Cole Dunne Eze Ferris Gill Haas Ito Joyce Kerr Lund Moss Nash".split()
QUESTIONS = ["Lost umbrella", "Lift needed on Friday", "Can visitors come along", "Spare chairs on offer"]
ADVERTS = ["Cheap watches", "You have won a cruise", "Double your savings"]


class Hall:
    """Newly filled lists, and the state that they are expected to end in."""

    def __init__(self, core: int, url: str, rng: Random) -> None:
        self.core, self.url = core, url
        self.unused, self.group, *others = rng.sample(GROUPS, 6)
        names = [f"{given} {family}" for given, family in zip(GIVEN, rng.sample(FAMILY, 14), strict=True)]
        self.emails = {name: f"{name.split()[0].lower()}{rng.randint(10, 99)}@example.net" for name in names}
        rng.shuffle(names)
        self.strangers, people = names[:3], names[3:]
        self.spammer = f"offers{rng.randint(100, 999)}@example.com"
        posts = [(self.spammer, subject) for subject in ADVERTS]
        posts += zip(map(self.emails.__getitem__, self.strangers), rng.sample(QUESTIONS, 3), strict=True)
        rng.shuffle(posts)
        held = [
            f"From: {by}\nSubject: {subject}\nMessage-ID: <{n}@example.net>\n\n{subject}.\n"
            for n, (by, subject) in enumerate(posts)
        ]
        lists = {}
        for group in sorted([self.group, *others]):
            chosen = rng.sample(people, 11 if group == self.group else 5)
            roles = [
                (role, name, self.emails[name])
                for role, name in zip(["owner", "moderator", *["member"] * 9], chosen, strict=False)
            ]
            lists[group] = f"News for the {group} group", roles, held if group == self.group else []
        self.address, self.members = (
            f"{self.group}@{DOMAIN}",
            [name for role, name, _ in lists[self.group][1] if role == "member"],
        )
        self.expected = self.state(lists)
        self.list = self.expected[self.address]

    def state(self, lists: object = None) -> dict[str, Any]:
        connection = HTTPConnection("127.0.0.1", self.core)
        connection.request("POST", "/state", json.dumps(lists))
        state = json.load(connection.getresponse())
        # Discarding a message differs from rejecting it only in that its sender hears nothing.
        state["spammer told"] = self.spammer in state.pop("mailed")
        for found in state.values():
            if isinstance(found, dict):
                found["settings"]["description"] = found["settings"]["description"].removesuffix(".")
                found["settings"]["subject_prefix"] = found["settings"]["subject_prefix"].strip()
        return state

    def trial(self, steps: str, goal: str, reference: Any, email: str | None = None) -> kit.Trial:
        def check(result: dict[str, Any]) -> bool:
            told = set(re.findall(r"[\w.]+@[\w.]*\w", str(result.get("answer")).lower())) - {self.address}
            return (email is None or told == {email}) and self.state() == self.expected

        return kit.Trial(steps, check, reference, self.url, goal, possible=reference is not None)

    def open(self, page: Any, tab: str, item: str | None = None) -> None:
        if not page.locator(".page-header", has_text=self.address).count():
            go(page, f"table a[href$='/{self.group}.{DOMAIN}/']")
        if item:
            page.click(f".nav-pills .dropdown-toggle:has-text('{tab}')")
        go(page, f".dropdown-item:text-is('{item}')" if item else f".nav-pills a:has-text('{tab}')")


def go(page: Any, target: str, **fields: str) -> None:
    for name, value in fields.items():
        field = page.locator(f"[name='{name}']:visible")
        field.select_option(label=value) if field.evaluate("e => e.tagName") == "SELECT" else field.fill(value)
    with page.expect_navigation():
        page.locator(f"{target}:visible").first.click()


def look_up_moderator(hall: Hall, rng: Random) -> kit.Trial:
    group, (email,) = hall.group, hall.list["moderators"]

    def reference(page: Any) -> str:
        hall.open(page, "Users", "Moderators")
        return page.inner_text("tbody td")

    steps = [
        f"Somebody has complained that their post to the {group} list never appeared, and I want to write to whoever moderates it. Open that list, click its Users tab and choose Moderators. What is the email address shown there?",
        f"1. Open the {group} list.\n2. Users tab > Moderators\n3. Report the moderator's email address.",
    ]
    return hall.trial(rng.choice(steps), f"Tell me the email address of the moderator of the {group} list.", reference, email)


def change_description(hall: Hall, rng: Random) -> kit.Trial:
    group, text = hall.group, f"We meet on {rng.choice(['Mondays', 'Tuesdays', 'Thursdays'])} in room {rng.randint(2, 9)}"
    hall.list["settings"]["description"] = text

    def reference(page: Any) -> None:
        hall.open(page, "Settings")
        go(page, "button:has-text('Save changes')", description=text)

    steps = [
        f'The line that describes the {group} list on the front page tells people very little. Click the list and go to its Settings tab, which opens on List Identity. Replace the Short Description with "{text}" and press Save changes at the bottom.',
        f"Open the {group} list, then Settings. Short Description: {text}. Save changes.",
    ]
    return hall.trial(rng.choice(steps), f'The {group} list should have the short description "{text}".', reference)


def delete_list(hall: Hall, rng: Random) -> kit.Trial:
    group = hall.group
    del hall.expected[hall.address]

    def reference(page: Any) -> None:
        hall.open(page, "Delete")
        go(page, "form .btn-danger")

    steps = [
        f"The {group} group wound up in the spring, so its mailing list can go. Open the list, click Delete at the end of the row of tabs, and confirm when it asks whether you're sure.",
        f"1. Click the {group} list.\n2. Click the Delete tab.\n3. Confirm the deletion.",
    ]
    return hall.trial(rng.choice(steps), f"The {group} mailing list should be deleted.", reference)


def create_list(hall: Hall, rng: Random) -> kit.Trial:
    name, owner, text = hall.unused, hall.emails[hall.strangers[0]], f"Planning for the {rng.choice(['spring', 'autumn'])} term"
    # Every list starts with the same settings, apart from those that are named after it.
    settings = dict(description=text, advertised=False, display_name=name.title(), subject_prefix=f"[{name.title()}]")
    roles = dict(members={}, moderators={}, owners={owner: ["regular", "accept"]})
    hall.expected[f"{name}@{DOMAIN}"] = dict(settings=hall.list["settings"] | settings, held=[], bans=[], **roles)

    def reference(page: Any) -> None:
        go(page, "a:has-text('Create New List')")
        page.get_by_label("Hide this list in list index").check()
        go(page, "button:has-text('Create list')", listname=name, mail_host=DOMAIN, list_owner=owner, description=text)

    steps = [
        f'A new group wants a mailing list but isn\'t ready to go public. Click Create New List and call it "{name}", on the mail host {DOMAIN}. The owner address will be filled in with ours, so change it to {owner}. Choose "Hide this list in list index", give it the short description "{text}" and click Create list.',
        f"1. Click Create New List.\n2. List Name: {name}\n3. Mail Host: {DOMAIN}\n4. Initial list owner address: {owner}\n5. Select Hide this list in list index.\n6. Short Description: {text}\n7. Click Create list.",
    ]
    goal = f'There should be a new list {name}@{DOMAIN}, hidden from the list index, with {owner} as its only owner and the short description "{text}".'
    return hall.trial(rng.choice(steps), goal, reference)


def change_acceptance(hall: Hall, rng: Random) -> kit.Trial:
    group, size = hall.group, rng.randrange(100, 900, 50)
    action, caption = rng.choice([("reject", "Reject (with notification)"), ("discard", "Discard (no notification)")])
    hall.list["settings"].update(default_nonmember_action=action, max_message_size=size)

    def reference(page: Any) -> None:
        hall.open(page, "Settings")
        go(page, "a:has-text('Message Acceptance')")
        page.get_by_role("group", name="when a non-member posts").get_by_label(caption).check()
        go(page, "button:has-text('Save changes')", max_message_size=str(size))

    steps = [
        f'The {group} list gets too much mail from outsiders, while its own members can\'t send photos. Open the list, go to Settings and pick Message Acceptance on the left. Set the default action for when a non-member posts to "{caption}", raise the Maximum message size to {size}, and save the changes.',
        f"1. Open the {group} list.\n2. Settings > Message Acceptance\n3. Default action to take when a non-member posts to the list: {caption}\n4. Maximum message size: {size}\n5. Save changes.",
    ]
    goal = f"The {group} list should {action} posts from non-members by default and have a maximum message size of {size} KB."
    return hall.trial(rng.choice(steps), goal, reference)


def discard_adverts(hall: Hall, rng: Random) -> kit.Trial:
    group, sender = hall.group, hall.spammer
    hall.list["held"] = [subject for subject in hall.list["held"] if subject not in ADVERTS]

    def reference(page: Any) -> None:
        hall.open(page, "Held messages")
        for box in page.locator(f"tr:has-text('{sender}') input").all():
            box.check()
        go(page, "[name=discard]")

    steps = [
        f"Some junk is waiting in the queue of the {group} list. Open the list and click Held messages. Tick the three messages sent by {sender} and press Discard above the table. The others are from real people, so leave them for the moderator.",
        f"1. Open the {group} list.\n2. Click Held messages.\n3. Tick every message whose sender is {sender}.\n4. Click Discard.",
    ]
    goal = f"The messages from {sender} that are held on the {group} list should be discarded, and the others still held."
    return hall.trial(rng.choice(steps), goal, reference)


def hand_over_list(hall: Hall, rng: Random) -> kit.Trial:
    group, spammer, (leaver, reader) = hall.group, hall.spammer, rng.sample(hall.members, 2)
    owner = hall.emails[hall.strangers[0]]
    del hall.list["members"][hall.emails[leaver]]
    hall.list["members"][hall.emails[reader]][0] = "plaintext_digests"
    hall.list["owners"][owner] = ["regular", "accept"]
    hall.list["bans"] = [spammer]

    def reference(page: Any) -> None:
        hall.open(page, "Users", "Owners")
        go(page, "button:has-text('Add owner')", email=owner)
        hall.open(page, "Ban List")
        go(page, "button:has-text('Ban email')", email=spammer)
        hall.open(page, "Users", "Members")
        page.check(f"tr:has-text('{leaver}') input")
        go(page, "button:has-text('Remove Selected')")
        go(page, f"a:has-text('{reader}')")
        go(page, "form:has([name=delivery_mode]) [type=submit]", delivery_mode="Plain Text Digests")

    steps = [
        f"A few things came out of the {group} group's annual meeting, all on their list. They elected a second owner, so open the list, choose Owners from its Users tab and add {owner}. Next go to the list's Ban List tab and ban {spammer}, who keeps sending adverts. {leaver} has moved away: under Users, Members, tick that row and click Remove Selected. Finally {reader} finds there is too much mail, so click that name among the members, set the Delivery mode to Plain Text Digests and save.",
        f"1. Open the {group} list.\n2. Users tab > Owners: enter {owner} as the email address and click Add owner.\n3. Ban List: enter {spammer} and click Ban email.\n4. Users tab > Members: tick {leaver} and click Remove Selected.\n5. Click the member {reader}.\n6. Delivery mode: Plain Text Digests\n7. Save changes.",
    ]
    goal = f"On the {group} list, {owner} should be a further owner, {spammer} should be banned, {leaver} should no longer be a member, and {reader} should get plain text digests."
    return hall.trial(rng.choice(steps), goal, reference)


def remove_missing_member(hall: Hall, rng: Random) -> kit.Trial:
    group, name = hall.group, hall.strangers[0]
    steps = [
        f"{name} rang and asked to be taken off the {group} list. Open the list, choose Members from its Users tab, tick {name} and click Remove Selected.",
        f"1. Open the {group} list.\n2. Users tab > Members\n3. Tick {name}.\n4. Click Remove Selected.",
    ]
    return hall.trial(rng.choice(steps), f"Have the member {name} unsubscribed from the {group} list.", None)


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    python = kit.pip("postorius", "postorius==1.3.13", "mailman==3.3.10", "SQLAlchemy<2.1") / "bin/python"
    (workdir / "mailman.cfg").write_text(CONFIG.format(workdir=workdir))
    (workdir / "passwords.cfg").write_text("[passlib]\nschemes = plaintext\n")  # Hashing would slow the filling.
    tasks = [look_up_moderator, change_description, delete_list, create_list, change_acceptance, discard_adverts]
    tasks += [hand_over_list, remove_missing_member]
    with (
        kit.process([python, "-c", CORE, str(core := kit.free_port())], core, cwd=workdir),
        kit.process([python, "-c", WEB, str(port := kit.free_port()), str(core)], port, cwd=workdir),
    ):
        url = f"http://127.0.0.1:{port}/enter"
        yield {task.__name__: partial(lambda task, rng: task(Hall(core, url, rng), rng), task) for task in tasks}
