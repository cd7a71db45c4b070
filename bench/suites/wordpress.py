"""The admin area of WordPress, for a walking club's site; the wording of the tasks is model-written."""

from __future__ import annotations

import getpass
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import kit

WALKS = [*map(" ".join, product("Alder Bracken Curlew Heron Otter Rowan".split(), "Bridge Edge Falls Moor Tarn".split()))]
PEOPLE = "Anika Barnaby Carys Declan Eshe Florian Gudrun Hamish Isolde Joaquin Keziah Lorcan".split()
TAGS = "coastal dogs evening family muddy picnic steep woodland".split()
QUESTIONS = ["Is there parking?", "Can I bring a friend?", "Do we need boots?", "Is there a bus back?", "Are dogs welcome?"]


class Club:
    """A newly installed site, and the state that it is expected to end in."""

    def __init__(self, site: Path, url: str, rng: Random) -> None:
        self.site, self.url = site, f"{url}/enter.php?token={(token := f'{rng.getrandbits(64):x}')}"
        self.unused, *self.titles = rng.sample(WALKS, 27)  # Newest first.
        people = rng.sample(PEOPLE, 12)
        self.commenters, self.users = people[:5], [name.lower() for name in people[5:]]
        users = [dict(user_login=name, user_email=f"{name[0]}{rng.randint(100, 999)}@mail.example.test") for name in self.users]
        posts = [dict(post_title=t, post_content="Meet at ten.", tags_input=[TAGS[n % 8]]) for n, t in enumerate(self.titles)]
        comments = [dict(comment_author=name, comment_content=QUESTIONS[n]) for n, name in enumerate(self.commenters)]
        self.state(dict(token=token, users=users, posts=posts, comments=comments))
        self.expected = self.state()

    def state(self, content: object = None) -> dict[str, Any]:
        done = subprocess.run(["php", "store.php", json.dumps(content)], cwd=self.site, capture_output=True, check=True)
        return json.loads(done.stdout)

    def trial(self, steps: str, goal: str, reference: Any, email: str | None = None) -> kit.Trial:
        def check(result: dict[str, Any]) -> bool:
            told = email is None or set(re.findall(r"[\w.]+@[\w.]*\w", str(result.get("answer")).lower())) == {email}
            return told and self.state() == self.expected

        return kit.Trial(steps, check, reference, self.url, goal, possible=reference is not None)


def menu(page: Any, *captions: str) -> None:
    links = page.locator("#adminmenu > li > a, #adminmenu .wp-has-current-submenu li a")
    for caption in captions:
        with page.expect_navigation():
            links.filter(has_text=re.compile(f"^{caption}")).first.click()


def save(page: Any, button: str) -> None:
    with page.expect_response(lambda got: got.request.method == "POST" and "heartbeat" not in (got.request.post_data or "")):
        page.click(f"{button}:visible")


def row_action(page: Any, text: str, caption: str) -> Any:
    row = page.locator(f"#the-list > tr:has-text('{text}'), #the-comment-list > tr:has-text('{text}')").first
    row.hover()
    return row.locator(".row-actions").get_by_text(re.compile(f"^{caption}$".replace(" ", r"\s")))


def publish_post(club: Club, rng: Random) -> kit.Trial:
    title, text = club.unused, f"We leave the station at {rng.randint(8, 11)} sharp"
    club.expected["posts"][title] = [dict(text=text, status="publish", type="post", comments="open", sticky=False, tags=[])]

    def reference(page: Any) -> None:
        menu(page, "Posts", "Add New")
        page.fill("[aria-label='Add title']", title)
        page.keyboard.press("Enter")
        page.keyboard.type(text)
        page.click(".editor-post-publish-panel__toggle")
        page.click(".editor-post-publish-panel .editor-post-publish-button")
        page.wait_for_selector("text=is now live")

    steps = [
        f'Go to Posts and click Add New. Type "{title}" where it says "Add title", and "{text}" in the paragraph below it. Click Publish, and Publish again in the panel that opens.',
        f"1. Posts > Add New\n2. Title: {title}\n3. Body text: {text}\n4. Click Publish at the top right.\n5. Confirm with the second Publish button.",
        f"Sunday's walk needs announcing. Write a new post titled '{title}' that just says '{text}' and publish it. The editor asks whether you're ready, so you have to press Publish twice.",
    ]
    return club.trial(rng.choice(steps), f'There should be a published post "{title}" that says "{text}".', reference)


def add_category(club: Club, rng: Random) -> kit.Trial:
    name, slug = f"{rng.choice(['Winter', 'Midweek', 'Short', 'Night'])} walks", f"group-{rng.randint(10, 99)}"
    text = f"Led by {club.users[0].title()}"
    club.expected["category"][name] = [dict(slug=slug, text=text, parent=0)]

    def reference(page: Any) -> None:
        menu(page, "Posts", "Categories")
        for field, value in ("name", name), ("slug", slug), ("description", text):
            page.fill(f"#tag-{field}", value)
        save(page, "#submit")

    steps = [
        f'Open Posts, then Categories. Enter "{name}" as the Name, "{slug}" as the Slug and "{text}" as the Description, and click Add New Category.',
        f"1. In the left menu, go to Posts > Categories.\n2. Name: {name}\n3. Slug: {slug}\n4. Description: {text}\n5. Click the Add New Category button.",
        f"We're starting a new series, so I need a category called '{name}'. Categories are under Posts. Give it the slug '{slug}', since that's on the flyer already, describe it as '{text}' and add it.",
    ]
    goal = f'There should be a category "{name}" with the slug "{slug}" and the description "{text}".'
    return club.trial(rng.choice(steps), goal, reference)


def quick_edit(club: Club, rng: Random, possible: bool = True) -> kit.Trial:
    old = rng.choice(club.titles[20:]) if possible else club.unused
    new = f"{old} {rng.choice(['circular', 'by torchlight', 'revisited'])}"
    if possible:
        club.expected["posts"][new] = [club.expected["posts"].pop(old)[0] | {"sticky": True}]

    def reference(page: Any) -> None:
        menu(page, "Posts")
        page.fill("#post-search-input", old)
        with page.expect_navigation():
            page.click("#search-submit")
        row_action(page, old, "Quick Edit").click()
        page.fill("#the-list [name=post_title]", new)
        page.check("#the-list [name=sticky]")
        save(page, "#the-list .save")

    steps = [
        f'Open Posts, type "{old}" in the search box and click Search Posts. Point at that post and click Quick Edit. Change the Title to "{new}", tick "Make this post sticky" and click Update.',
        f"1. Click Posts.\n2. Search for {old}.\n3. Hover over its row and choose Quick Edit.\n4. Title: {new}\n5. Tick Make this post sticky.\n6. Update.",
        f"We're doing the {old} walk again, so find that old post with the search on the Posts page. Retitle it '{new}' and make it sticky. Quick Edit does both; the link only shows when the mouse is over the row.",
    ]
    goal = f'The existing post "{old}" should be retitled "{new}" and be sticky.'
    return club.trial(rng.choice(steps), goal, reference if possible else None)


def delete_tag(club: Club, rng: Random) -> kit.Trial:
    tag = rng.choice(TAGS)
    del club.expected["post_tag"][tag]
    for (post,) in club.expected["posts"].values():
        post["tags"] = [name for name in post["tags"] if name != tag]

    def reference(page: Any) -> None:
        menu(page, "Posts", "Tags")
        page.once("dialog", lambda dialog: dialog.accept())
        row_action(page, tag, "Delete").hover()
        save(page, f"tr:has-text('{tag}') .delete-tag")

    steps = [
        f'Go to Posts > Tags. Move the mouse over "{tag}", click the Delete link that appears under it and confirm with OK.',
        f"1. Open Posts.\n2. Open Tags.\n3. Hover over {tag} and click Delete.\n4. Click OK in the browser's question.",
        f"The tag '{tag}' only confuses people; please delete it. You'll find the tags under Posts, and the red Delete link shows up when you point at one. It warns that this is permanent, which is fine.",
    ]
    return club.trial(rng.choice(steps), f'The tag "{tag}" should be deleted.', reference)


def change_settings(club: Club, rng: Random) -> kit.Trial:
    tagline = f"On foot since {rng.randint(1950, 2010)}"
    number, day = rng.choice([("0", "Sunday"), ("5", "Friday"), ("6", "Saturday")])
    club.expected["options"].update(blogdescription=tagline, start_of_week=number)

    def reference(page: Any) -> None:
        menu(page, "Settings")
        page.fill("#blogdescription", tagline)
        page.select_option("#start_of_week", label=day)
        save(page, "#submit")

    steps = [
        f'Click Settings. Set the Tagline to "{tagline}", choose {day} for "Week Starts On" further down, and click Save Changes.',
        f"1. Settings > General\n2. Tagline: {tagline}\n3. Week Starts On: {day}\n4. Save Changes",
        f"The committee has agreed on a tagline at last: '{tagline}'. Put it in the general settings. Near the bottom of that page, also have the week start on {day} to match our printed calendar, and save.",
    ]
    goal = f'The site\'s tagline should be "{tagline}", and its week should start on {day}.'
    return club.trial(rng.choice(steps), goal, reference)


def look_up_email(club: Club, rng: Random) -> kit.Trial:
    user = rng.choice(club.users)

    def reference(page: Any) -> str:
        menu(page, "Users")
        return page.inner_text(f"#the-list tr:has-text('{user}') .email")

    steps = [
        f'Click Users, search for "{user}" with Search Users, and tell me the address in the Email column.',
        f"1. Open Users > All Users.\n2. Find the username {user}.\n3. Report that user's email address.",
        f"I have to send {user} the route for next week. What email address do we have for them? It's in the list under Users.",
    ]
    goal = f'Tell me the email address of the user "{user}".'
    return club.trial(rng.choice(steps), goal, reference, club.expected["users"][user][0]["email"])


def reply_and_promote(club: Club, rng: Random) -> kit.Trial:
    asker, user, role = rng.choice(club.commenters), rng.choice(club.users), rng.choice(["Author", "Editor", "Contributor"])
    text = f"Yes, and ask {user.title()} if you want to know more"
    club.expected["comments"][asker][0]["status"] = "1"
    club.expected["comments"]["admin"] = [dict(status="1", text=text, to=asker)]
    club.expected["users"][user][0]["roles"] = [role.lower()]

    def reference(page: Any) -> None:
        menu(page, "Comments")
        row_action(page, asker, "Reply").click()
        page.fill("#replycontent", text)
        save(page, "#replysubmit .save:has-text('Approve and Reply')")
        menu(page, "Users")
        page.check(f"#the-list tr:has-text('{user}') [type=checkbox]")
        page.select_option("#new_role", label=role)
        with page.expect_navigation():
            page.click("#changeit")

    steps = [
        f'Open Comments, point at the comment by {asker} and click Reply. Type "{text}" and click "Approve and Reply". Then go to Users, tick {user}, pick {role} in the "Change role to…" list and click Change.',
        f"1. Click Comments.\n2. Hover over {asker}'s comment and click Reply.\n3. Write: {text}\n4. Click Approve and Reply.\n5. Click Users and tick the box of {user}.\n6. Change role to: {role}\n7. Click Change.",
        f"{asker} has a comment waiting. Reply to it under Comments with '{text}', which approves it too. And as {user} will be writing up the walks, change that user's role to {role}; there's a drop-down for it above the Users list.",
    ]
    goal = f'The comment by {asker} should be approved and have the reply "{text}", and the user "{user}" should have the role {role}.'
    return club.trial(rng.choice(steps), goal, reference)


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    kit.apt("php-cgi", "php-cli", "php-mysql", "php-xml", "mariadb-server-core", "wordpress", "wordpress-theme-twentytwentyone")
    site, url = workdir / "site", f"http://127.0.0.1:{(port := kit.free_port())}"
    shutil.copytree("/usr/share/wordpress", site, ignore=shutil.ignore_patterns(".htaccess", "akismet"))
    shutil.copytree(Path(__file__).with_name("wordpress_site"), site, dirs_exist_ok=True)
    (workdir / "url").write_text(url)
    (workdir / "db/club").mkdir(parents=True)
    database = ["/usr/sbin/mariadbd", "--no-defaults", f"--datadir={workdir}/db", f"--socket={workdir}/db.sock", "--skip-innodb"]
    database += ["--skip-networking", "--skip-grant-tables", "--default-storage-engine=MyISAM", f"--user={getpass.getuser()}"]
    server = ["php", "-d", "opcache.enable_cli=1", "-d", "allow_url_fopen=0", "-S", f"127.0.0.1:{port}", "-t", site]
    tasks = publish_post, add_category, quick_edit, delete_tag, change_settings, look_up_email, reply_and_promote
    named = {task.__name__: task for task in tasks} | {"edit_missing_post": partial(quick_edit, possible=False)}
    with kit.process(database), kit.process(server, port, env={**os.environ, "PHP_CLI_SERVER_WORKERS": "3"}):
        kit.wait_until((workdir / "db.sock").exists)
        yield {name: partial(lambda task, rng: task(Club(site, url, rng), rng), task) for name, task in named.items()}
