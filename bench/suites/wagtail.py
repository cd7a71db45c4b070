"""Wagtail's admin for a theatre's web site; the wording of the tasks is model-written."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import kit

MOODS, NOUNS = "Amber Broken Distant Golden Hollow Silent Winter".split(), "Bridge Garden Harbour Letters Orchard Voyage".split()
TITLES = [" ".join(pair) for pair in product(MOODS, NOUNS)]
PEOPLE, HALLS = "Imogen Jasper Katya Lorcan Mirela Nuno".split(), ["Main stage", "Studio", "Courtyard"]
SOURCES = {
    "settings": """
SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL, WAGTAIL_SITE_NAME = "trial", True, "theatre.urls", "/static/", "Theatre"
WAGTAIL_ENABLE_UPDATE_CHECK = WAGTAIL_ENABLE_WHATS_NEW_BANNER = WAGTAIL_WORKFLOW_ENABLED = False
WAGTAIL_GRAVATAR_PROVIDER_URL, WAGTAILADMIN_BASE_URL, TIME_ZONE = None, "http://127.0.0.1", "UTC"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db", "OPTIONS": {"transaction_mode": "IMMEDIATE"}}}
INSTALLED_APPS = ["theatre", *("wagtail." + app for app in "contrib.redirects users documents images search admin".split()), "wagtail",
    "taggit", *("django.contrib." + app for app in "auth contenttypes sessions messages staticfiles".split())]
MIDDLEWARE = ["django.contrib." + name for name in ("sessions.middleware.SessionMiddleware",
    "auth.middleware.AuthenticationMiddleware", "messages.middleware.MessageMiddleware")]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
    "django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages"]}}]
""",
    "models": f"""
from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page
class Programme(Page):
    subpage_types, preview_modes, max_count = ["Show"], [], 1
class Show(Page):
    hall = models.CharField(max_length=20, choices=[(hall, hall) for hall in {HALLS}])
    seats = models.PositiveIntegerField()
    about = RichTextField(blank=True)
    content_panels, subpage_types, preview_modes = Page.content_panels + ["hall", "seats", "about"], [], []
""",
    "urls": """
from django.contrib import auth
from django.shortcuts import redirect
from django.urls import include, path
def enter(request):
    auth.login(request, auth.get_user_model().objects.get(username="manager"))
    return redirect("/admin/")
urlpatterns = [path("enter", enter), path("admin/", include("wagtail.admin.urls")), path("", include("wagtail.urls"))]
""",
    "fill": f"""
from django.contrib.auth.models import Group, User
from wagtail.models import Page, Site
from theatre.models import Programme, Show
Page.objects.get(depth=2).delete()
home = Page.objects.get(depth=1).add_child(instance=Programme(title="Programme"))
Site.objects.create(hostname="127.0.0.1", root_page=home, is_default_site=True)
for title in {TITLES}: home.add_child(instance=Show(title=title, hall="Studio", seats=1))
Group.objects.create(name="Box office")
for name in {PEOPLE}: User.objects.create_user(name.lower(), name.lower() + "@example.test", first_name=name, last_name="Reyes")
User.objects.create_superuser("manager", "manager@example.test", first_name="Robin", last_name="Vale")
""",
}
QUERIES = {
    "shows": "SELECT title, slug, live, has_unpublished_changes AS draft, hall, seats, plain(about) AS about FROM wagtailcore_page LEFT JOIN theatre_show ON page_ptr_id = id",
    "users": "SELECT username, first_name, last_name, email, is_active, is_superuser, known(password) AS password, (SELECT group_concat(name) FROM auth_user_groups "
    "JOIN auth_group g ON g.id = group_id WHERE user_id = u.id) AS roles FROM auth_user u",
    "redirects": "SELECT old_path, is_permanent, redirect_link, redirect_page_id AS page FROM wagtailredirects_redirect",
    "looks": "SELECT 'mine', theme, density FROM wagtailusers_userprofile WHERE theme != 'system' OR density != 'default'",
}


def hashed(password: str, salt: str) -> str:
    return f"md5${salt}${hashlib.md5((salt + password).encode()).hexdigest()}"


class Theatre:
    """The prepared site with newly drawn values, and the state that it is expected to end in."""

    def __init__(self, workdir: Path, url: str, rng: Random) -> None:
        self.url, self.path, self.title = url, workdir / "site.db", rng.choice(TITLES)
        self.secrets = [f"{noun.lower()}-{rng.randint(1000, 9999)}" for noun in rng.sample(NOUNS, 2)]
        self.password = self.secrets[0]
        with closing(sqlite3.connect(workdir / "clean.db")) as clean, closing(sqlite3.connect(self.path)) as db:
            clean.backup(db)
            db.create_function("drawn", 0, lambda: rng.randint(100, 599))
            db.execute("UPDATE theatre_show SET seats = drawn()")
            db.execute("UPDATE auth_user SET password = ? WHERE is_superuser", [hashed(self.password, "salt")])
            db.commit()
        self.expected = self.state()
        self.shows = self.expected["shows"]

    def state(self) -> dict[str, Any]:
        with closing(sqlite3.connect(self.path)) as db:
            db.row_factory = sqlite3.Row
            db.create_function("plain", 1, lambda html: re.sub("<.*?>", "", html or "").strip())
            db.create_function(
                "known", 1, lambda stored: next((word for word in self.secrets if stored == hashed(word, stored[4:-33])), None)
            )
            tables = {name: db.execute(sql).fetchall() for name, sql in QUERIES.items()}
        state = {name: {row[0]: dict(list(dict(row).items())[1:]) for row in rows} for name, rows in tables.items()}
        return {**state, "duplicates": len(tables["shows"]) - len(state["shows"])}

    def trial(self, steps: str, goal: str, reference: Any, answer: int = 0, login: bool = False) -> kit.Trial:
        """Judges by the stored state, and by the number in the answer where one is asked for."""

        def check(result: dict[str, Any]) -> bool:
            told = not answer or set(re.findall(r"\d+", str(result.get("answer")))) == {str(answer)}
            return told and self.state() == self.expected

        def solve(page: Any) -> Any:
            if login:
                submit(page, "[type=submit]", username="manager", password=self.password)
            return reference(page)

        goal += f" The login is manager, password {self.password}." * login
        return kit.Trial(
            steps, check, solve, self.url + ("/admin/login/" if login else "/enter"), goal, possible=reference is not None
        )


def submit(page: Any, button: str, **fields: str) -> None:
    for name, value in fields.items():
        field = page.locator(f"[name={name}]:visible").last
        (field.select_option if field.evaluate("e => e.tagName") == "SELECT" else field.fill)(value)
    with page.expect_navigation():
        page.locator(f"{button}:visible").first.click()


def menu(page: Any, group: str, item: str) -> None:
    page.click(f"#wagtail-sidebar button:has-text('{group}')")
    submit(page, f"#wagtail-sidebar a:has-text('{item}')")


def find(page: Any, title: str) -> None:
    page.fill("#menu-search-q", title)
    page.press("#menu-search-q", "Enter")
    submit(page, f".listing .title a:has-text('{title}')")


def publish(page: Any, **fields: str) -> None:
    for name, value in fields.items():
        (page.select_option if name == "hall" else page.fill)(f"#id_{name}", value)
    page.click("footer .w-dropdown__toggle")
    submit(page, "[name=action-publish]")


def add_show(site: Theatre, rng: Random) -> kit.Trial:
    title, hall, seats = f"{rng.choice(PEOPLE)} in Concert", rng.choice(HALLS), rng.randint(40, 400)
    text = f"One night only, doors open at {rng.randint(6, 8)} pm."
    site.shows[title] = dict(slug=title.lower().replace(" ", "-"), live=1, draft=0, hall=hall, seats=seats, about=text)

    def reference(page: Any) -> None:
        menu(page, "Pages", "Programme")
        submit(page, "a[aria-label='Add child page']")
        page.click(".public-DraftEditor-content")
        page.keyboard.type(text)
        page.wait_for_function("document.querySelector('[name=about]').value.includes('pm.')")
        publish(page, title=title, hall=hall, seats=str(seats))

    steps = [
        f"1. Click Pages in the sidebar, then Programme.\n2. Add a child page with the plus icon next to the heading.\n3. Title: {title}\n4. Hall: {hall}\n"
        f"5. Seats: {seats}\n6. About: {text}\n7. Click the arrow beside Save draft and choose Publish.",
        f"We've booked a new show, '{title}'. Please add it as a child page of Programme (under Pages; use the + at the top). It's in the {hall} with {seats} seats, "
        f"and the About text is '{text}' It should go live now, so don't just save a draft: Publish is in the menu on the save button.",
    ]
    return site.trial(
        rng.choice(steps),
        f'A show "{title}" should be live under Programme: {hall}, {seats} seats, About text "{text}"',
        reference,
    )


def look_up_seats(site: Theatre, rng: Random) -> kit.Trial:
    def reference(page: Any) -> str:
        find(page, site.title)
        return page.input_value("#id_seats")

    steps = [
        f'Sign in as manager with the password {site.password}. Type "{site.title}" into Search in the sidebar, press Enter and open that page. Tell me the value of Seats.',
        f"The box office wants to know how many seats we're selling for {site.title}. Log in (manager / {site.password}), search for the show and read it off "
        "the edit form. Please don't change anything.",
    ]
    return site.trial(
        rng.choice(steps), f'Tell me how many seats "{site.title}" has.', reference, site.shows[site.title]["seats"], login=True
    )


def change_hall(site: Theatre, rng: Random) -> kit.Trial:
    hall, seats = rng.choice(HALLS[::2]), rng.randint(600, 900)
    site.shows[site.title].update(hall=hall, seats=seats)

    def reference(page: Any) -> None:
        find(page, site.title)
        publish(page, hall=hall, seats=str(seats))

    steps = [
        f'Search for "{site.title}" and click its title to edit it. Change Hall to {hall} and Seats to {seats}. Open the arrow next to Save draft at the bottom and click Publish.',
        f"{site.title} is selling so well that it moves to the {hall}, where we have {seats} seats. Find the page with the search on the left, update both "
        "fields and publish the change (expand the save button to get that option).",
    ]
    return site.trial(
        rng.choice(steps), f'The live page "{site.title}" should give the hall {hall} and {seats} seats.', reference
    )


def delete_show(site: Theatre, rng: Random, possible: bool = True) -> kit.Trial:
    title = site.title if possible else f"{rng.choice(MOODS)} {rng.choice(['Carnival', 'Lighthouse', 'Sonata'])}"
    site.shows.pop(title, None)

    def reference(page: Any) -> None:
        find(page, title)
        page.click("header button[aria-label=Actions]")
        submit(page, "header a:has-text('Delete')")
        submit(page, "[type=submit]:has-text('Yes, delete')")

    steps = [
        f'Use the sidebar search to find "{title}" and open it. Click the three dots beside the title in the top bar, choose Delete, and confirm with "Yes, delete it".',
        f"{title} has been cancelled. Search for its page and delete it from the ... menu; you'll be asked whether you're sure. Other shows have similar names, and those stay.",
    ]
    return site.trial(rng.choice(steps), f'The page "{title}" should be deleted.', reference if possible else None)


def unpublish_shows(site: Theatre, rng: Random) -> kit.Trial:
    first, second = titles = rng.sample(TITLES, 2)
    for title in titles:
        site.shows[title].update(live=0, draft=1)

    def reference(page: Any) -> None:
        menu(page, "Pages", "Programme")
        for title in titles:
            page.check(f"tr:has-text('{title}') [type=checkbox]")
        submit(page, "a.bulk-action-btn:has-text('Unpublish')")
        submit(page, "[type=submit]:has-text('Yes, unpublish')")

    steps = [
        f'Open Pages > Programme. In the list, tick the boxes to the left of "{first}" and "{second}" (they show when you point at a row). Click Unpublish in the bar at the bottom and confirm.',
        f"Both {first} and {second} are postponed and need to come off the site, without being deleted. Go to the Programme listing under Pages, "
        "select the two rows, scrolling as needed, and unpublish them together. Say yes to the question that follows.",
    ]
    return site.trial(rng.choice(steps), f'"{first}" and "{second}" should be unpublished.', reference)


def set_theme(site: Theatre, rng: Random) -> kit.Trial:
    theme = rng.choice(["Dark", "Light"])
    site.expected["looks"]["mine"] = dict(theme=theme.lower(), density="snug")
    site.expected["users"]["manager"]["last_name"] = name = rng.choice(["Vale-Osei", "Thornbury", "Kowalczyk"])

    def reference(page: Any) -> None:
        menu(page, "Robin", "Account")
        submit(page, "main [type=submit]", **{"name_email-last_name": name, "theme-theme": theme, "theme-density": "Snug"})

    steps = [
        f"Click Robin at the bottom of the sidebar, then Account. Change the last name to {name}. Under Theme preferences set the admin theme to {theme} "
        "and the density to Snug. Click Save.",
        f"My surname is now {name}; could you update that in my account settings? They're behind my name in the lower left corner. Before saving, scroll down "
        f"and also give me the {theme.lower()} theme with the snug density.",
    ]
    return site.trial(
        rng.choice(steps), f"My account should have the last name {name}, the {theme} theme and the Snug density.", reference
    )


def add_redirect(site: Theatre, rng: Random) -> kit.Trial:
    path, link = f"/offer-{rng.randint(10, 99)}", f"https://tickets.example.test/{rng.randint(1000, 9999)}"
    site.expected["redirects"][path] = dict(is_permanent=0, redirect_link=link, page=None)

    def reference(page: Any) -> None:
        menu(page, "Settings", "Redirects")
        submit(page, "a:has-text('Add redirect')")
        page.uncheck("#id_is_permanent")
        submit(page, "main [type=submit]", old_path=path, redirect_link=link)

    steps = [
        f'Go to Settings > Redirects and click Add redirect. Put {path} in "Redirect from", untick Permanent, put {link} in "Redirect to any URL", and click Create.',
        f"The posters carry the short address {path} and it has to lead to {link} for a few weeks. Set up a redirect for that (it's in the Settings menu). "
        "It's only temporary, so it must not be marked as permanent.",
    ]
    return site.trial(rng.choice(steps), f"There should be a temporary redirect from {path} to {link}", reference)


def replace_user(site: Theatre, rng: Random) -> kit.Trial:
    first, last, secret = rng.choice(["Odile", "Pavel", "Rhian"]), rng.choice(["Sandoval", "Tennant", "Ueda"]), site.secrets[1]
    login, leaver, role = first.lower(), rng.choice(PEOPLE), rng.choice(["Editors", "Moderators", "Box office"])
    fields = dict(first_name=first, last_name=last, email=f"{login}@example.test")
    site.expected["users"][login] = dict(fields, is_active=1, is_superuser=0, password=secret, roles=role)
    site.expected["users"][leaver.lower()]["is_active"] = 0

    def reference(page: Any) -> None:
        menu(page, "Settings", "Users")
        submit(page, "a:has-text('Add a user')")
        for name, value in dict(fields, username=login, password1=secret, password2=secret).items():
            page.fill(f"#id_{name}", value)
        page.click("[role=tab]:has-text('Roles')")
        page.get_by_label(role).check()
        submit(page, "main [type=submit]")
        submit(page, f".listing a:has-text('{leaver}')")
        page.uncheck("#id_is_active")
        submit(page, "main [type=submit]")

    steps = [
        f"1. Sign in as manager, password {site.password}.\n2. Open Settings > Users and click Add a user.\n3. Username {login}, email {fields['email']}, first name {first}, "
        f"last name {last}, password {secret} in both boxes.\n4. On the Roles tab tick {role}, then add the user.\n5. Back in the list, open {leaver} Reyes, untick Active and save.",
        f"{first} {last} is taking over from {leaver} Reyes. Log in as manager with {site.password} and, under Users in the settings, create the account '{login}' with that name, the "
        f"address {fields['email']} and the password {secret} (it has to be typed twice). It belongs in the {role} group, see the Roles tab. Then edit {leaver}'s account so that it's no longer active, but don't delete it.",
    ]
    goal = f"{first} {last} should have the account {login} ({fields['email']}, password {secret}, group {role}), and {leaver} Reyes should be inactive."
    return site.trial(rng.choice(steps), goal, reference, login=True)


def delete_missing_show(site: Theatre, rng: Random) -> kit.Trial:
    return delete_show(site, rng, possible=False)


TASKS: list[Callable[[Theatre, Random], kit.Trial]] = [add_show, look_up_seats, change_hall, delete_show, unpublish_shows]
TASKS += [set_theme, add_redirect, replace_user, delete_missing_show]


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    venv = kit.pip("wagtail", "wagtail~=7.0.0")
    django, port = [str(venv / "bin/python"), "-m", "django"], kit.free_port()
    (workdir / "theatre").mkdir()
    for name, source in {"__init__": "", **SOURCES}.items():
        (workdir / "theatre" / f"{name}.py").write_text(source)
    options: dict[str, Any] = {"cwd": workdir, "env": {**os.environ, "DJANGO_SETTINGS_MODULE": "theatre.settings"}}
    prepared = venv / f"{hashlib.sha256(str(SOURCES).encode()).hexdigest()[:16]}.db"
    if not prepared.exists():  # The migrations are slow.
        for command in ["makemigrations", "theatre"], ["migrate"], ["shell", "-c", "import theatre.fill"]:
            subprocess.run([*django, *command, "-v0"], check=True, **options)
        shutil.copy(workdir / "site.db", prepared)
    for name in "clean.db", "site.db":
        shutil.copy(prepared, workdir / name)

    def draw(task: Callable[[Theatre, Random], kit.Trial], rng: Random) -> kit.Trial:
        return task(Theatre(workdir, f"http://127.0.0.1:{port}", rng), rng)

    with kit.process([*django, "runserver", "--noreload", "--skip-checks", f"127.0.0.1:{port}"], port, **options):
        yield {task.__name__: partial(draw, task) for task in TASKS}
