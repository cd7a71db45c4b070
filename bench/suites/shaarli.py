"""Shaarli as a shared collection of recipe bookmarks; the wording of the tasks is model-written."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import kit

ROOT = Path("/usr/share/shaarli")
# Stores the bookmarks that it is given, if any, and prints those that are stored.
STORE = r"""require 'autoload.php'; use Shaarli\Bookmark\{Bookmark, BookmarkArray};
if ($given = json_decode($argv[2], true)) {
    $all = new BookmarkArray();
    foreach ($given as $id => $row) $all[] = (new Bookmark())->fromArray(
        $row + ['id' => $id, 'shorturl' => sprintf('b%05d', $id), 'created' => new DateTime("-$id days -1 hour")]);
    file_put_contents($argv[1], '<?php /* ' . base64_encode(gzdeflate(serialize($all))) . ' */ ?>');
}
foreach (unserialize(gzinflate(base64_decode(substr(file_get_contents($argv[1]), 9, -6)))) as $b) $rows[] = ['title' => $b->getTitle(),
    'url' => $b->getUrl(), 'description' => trim($b->getDescription()), 'tags' => $b->getTags(), 'private' => $b->isPrivate()];
echo json_encode($rows ?? []);"""
# A task that starts signed in opens /enter.php, which sets the "remember me" cookie.
ENTER = "<?php setcookie('shaarli_staySignedIn', $_GET['token'], 0, '/'); header('Location: /');"
FOODS = "Aubergine Beetroot Chickpea Fennel Leek Lentil Mushroom Pumpkin Spinach".split()
DISHES = [" ".join(pair) for pair in product(FOODS, "curry fritters gratin risotto salad soup".split())]
TAGS, SEASONS = "budget freezer guests lunchbox quick".split(), "spring summer autumn winter".split()
PLACES = "datastore ban_file updates log update_check history raintpl_tmp thumbnails_cache page_cache".split()


class Collection:
    """Newly drawn bookmarks, and the state that they are expected to end in."""

    def __init__(self, data: Path, url: str, rng: Random) -> None:
        self.data, self.url = data, url
        self.user, self.password = (
            rng.choice(["marit", "osric", "paloma"]),
            f"{rng.choice(FOODS).lower()}-{rng.randint(1000, 9999)}",
        )
        shutil.rmtree(data, ignore_errors=True)
        for folder in PLACES[-3:]:
            (data / folder).mkdir(parents=True)
        digest = hashlib.sha1(f"{self.password}{self.user}salt".encode()).hexdigest()
        self.token = hashlib.sha1(f"{digest}127.0.0.1salt".encode()).hexdigest()
        settings = {
            "credentials": {"login": self.user, "salt": "salt", "hash": digest},
            "resource": {"data_dir": str(data), **{name: f"{data / name}{'/' * (name == 'raintpl_tmp')}" for name in PLACES}},
            "general": {
                "title": "Recipes",
                "timezone": "Europe/London",
                "enable_async_metadata": False,
                "retrieve_description": False,
            },
            "privacy": {"default_private_links": False, "hide_public_links": False},
            "updates": {"check_updates": False},
            "thumbnails": {"mode": "none"},
        }
        (data / "config.json.php").write_text(f"<?php /*{json.dumps(settings)}*/ ?>")
        updaters = "".join(path.read_text() for path in (ROOT / "application").rglob("*Updater.php"))
        (data / "updates").write_text(";".join(re.findall(r"function (updateMethod\w+)", updaters)))
        self.unused, *self.titles = rng.sample(DISHES, 49)  # Newest first.
        self.expected = self.state([
            dict(title=title, url=f"https://food.example.test/{n}", description=f"About {rng.randint(150, 899)} kcal a portion.",
                 tags=[rng.choice(TAGS), rng.choice(SEASONS)])
            for n, title in enumerate(self.titles)
        ])  # fmt: skip
        self.links, self.title = self.expected["links"], rng.choice(self.titles)

    def state(self, store: object = None) -> dict[str, Any]:
        command = ["php", "-r", STORE, str(self.data / "datastore"), json.dumps(store)]
        rows = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
        links = {row.pop("title"): {**row, "tags": set(row["tags"])} for row in rows}
        stored = json.loads((self.data / "config.json.php").read_text().strip()[8:-5])
        settings = {**stored["general"], **stored["privacy"]}
        watched = {name: settings[name] for name in ("title", "timezone", "default_private_links", "hide_public_links")}
        return {"links": links, "duplicates": len(rows) - len(links), "settings": watched, "login": stored["credentials"]}

    def trial(self, steps: str, goal: str, reference: Any, answer: object = None, login: bool = False) -> kit.Trial:
        """Judges by the stored state, and by the number in the answer where one is asked for. Questions need no login."""

        def check(result: dict[str, Any]) -> bool:
            told = answer is None or set(re.findall(r"\d+", str(result.get("answer")))) == {str(answer)}
            return told and self.state() == self.expected

        def solve(page: Any) -> Any:
            if login:
                submit(page, "#login-form [type=submit]", login=self.user, password=self.password)
            return reference(page)

        goal += f" The login is {self.user}, password {self.password}." * login
        path = "login" if login else f"enter.php?token={self.token}" if answer is None else ""
        return kit.Trial(steps, check, solve, self.url + path, goal, possible=reference is not None)


def submit(page: Any, button: str, **fields: str) -> None:
    for name, value in fields.items():
        page.locator(f"[name={name}]:visible").last.fill(value)
    with page.expect_navigation():
        page.locator(f"{button}:visible").last.click()


def find(page: Any, title: str) -> str:
    submit(page, "#search-linklist [type=submit]", searchterm=title)
    return f".linklist-item:has-text('{title}')"


def add_bookmark(site: Collection, rng: Random) -> kit.Trial:
    title, url, text = (
        site.unused,
        f"https://kitchen.example.test/{rng.randint(1000, 9999)}",
        f"Serves {rng.randint(2, 8)}, keeps well.",
    )
    tags = f"{rng.choice(TAGS)} {rng.choice(SEASONS)}"
    site.links[title] = dict(url=url, description=text, tags=set(tags.split()), private=True)

    def reference(page: Any) -> None:
        submit(page, "#shaarli-menu-shaare")
        submit(page, "[name=addform] [type=submit]", post=url)
        page.check("[name=lf_private]")
        submit(page, "[name=save_edit]", lf_tags=tags, lf_title=title, lf_description=text)

    steps = [
        f"1. Log in as {site.user}, password {site.password}.\n2. Click Shaare in the top bar, enter {url} and click Add link.\n3. Title: {title}\n"
        f"4. Description: {text}\n5. Tags: {tags}\n6. Tick Private and save.",
        f"Please bookmark {url} for me. Sign in ({site.user} / {site.password}) and use + Shaare at the top, which asks for the address first. On the next form call it "
        f"'{title}', describe it as '{text}' and tag it '{tags}'. I haven't tried it yet, so make it private before saving.",
    ]
    goal = f'There should be a private bookmark of {url} titled "{title}", described as "{text}", with the tags {tags}.'
    return site.trial(rng.choice(steps), goal, reference, login=True)


def look_up_calories(site: Collection, rng: Random) -> kit.Trial:
    title = rng.choice(site.titles[20:])
    steps = [
        f'Type "{title}" in the "Search text" box and press Enter. Tell me the number of kcal in that bookmark\'s description.',
        f"How many calories are in a portion of the {title.lower()}? Search the bookmarks for it; the note under the title says, so there's no need to follow the link.",
    ]
    calories = re.findall(r"\d+", site.links[title]["description"])[0]
    goal = f'Tell me the kcal per portion of "{title}".'
    return site.trial(
        rng.choice(steps), goal, lambda page: page.inner_text(f"{find(page, title)} .linklist-item-description"), calories
    )


def count_tagged(site: Collection, rng: Random) -> kit.Trial:
    tag = rng.choice(sorted(site.links[site.title]["tags"]))

    def reference(page: Any) -> str:
        submit(page, "#search-linklist [type=submit]", searchtags=tag)
        return page.inner_text(".search-result")

    steps = [
        f'Enter {tag} in the "Filter by tag" field and click the magnifying glass. Report how many results there are.',
        f"I'm wondering how many recipes we've tagged '{tag}'. Filter the list by that tag (the right-hand search field) and give me the count shown above the results.",
    ]
    count = sum(tag in link["tags"] for link in site.links.values())
    return site.trial(rng.choice(steps), f'Tell me how many bookmarks have the tag "{tag}".', reference, count)


def edit_old_bookmark(site: Collection, rng: Random) -> kit.Trial:
    title, text = rng.choice(site.titles[20:]), f"Needs {rng.randint(15, 55)} minutes and less salt."
    site.links[title]["description"] = text

    def reference(page: Any) -> None:
        while not page.locator(f".linklist-item:has-text('{title}')").count():
            submit(page, "a.paging_older")
        submit(page, f".linklist-item:has-text('{title}') a[title=Edit]")
        submit(page, "[name=save_edit]", lf_description=text)

    steps = [
        f'Go to older pages with the arrow above the list until you see "{title}". Click the pencil icon on that entry, replace the description with "{text}" and click Apply Changes.',
        f"My note on the {title} bookmark is out of date. It's not on the first page, so page back or search. Edit it (the little pencil) so that the description reads only '{text}' and apply that.",
    ]
    return site.trial(rng.choice(steps), f'The description of "{title}" should be just "{text}"', reference)


def delete_bookmark(site: Collection, rng: Random, possible: bool = True) -> kit.Trial:
    title = site.title if possible else site.unused
    site.links.pop(title, None)

    def reference(page: Any) -> None:
        page.once("dialog", lambda dialog: dialog.accept())
        submit(page, f"{find(page, title)} a[title=Delete]")

    steps = [
        f'Search for "{title}". Click the red bin icon on that bookmark and answer OK when the browser asks.',
        f"Nobody liked the {title.lower()}. Look it up with the text search and delete that bookmark with its trash can, confirming the pop-up. Keep all the others.",
    ]
    return site.trial(rng.choice(steps), f'The bookmark "{title}" should be deleted.', reference if possible else None)


def change_settings(site: Collection, rng: Random) -> kit.Trial:
    title, city = f"{site.user.title()} cooks for {rng.randint(2, 12)}", rng.choice(["Lisbon", "Oslo", "Vienna", "Dublin"])
    site.expected["settings"].update(title=title, timezone=f"Europe/{city}", default_private_links=True)

    def reference(page: Any) -> None:
        submit(page, "#shaarli-menu-tools")
        submit(page, "a:has-text('Configure your Shaarli')")
        page.select_option("#city", city)
        page.check("[name=privateLinkByDefault]")
        submit(page, "[name=save]", title=title)

    steps = [
        f'Log in with the username {site.user} and the password {site.password}. Open Tools, then "Configure your Shaarli". Set the title to "{title}", change the '
        f'timezone city to {city}, tick "Private links by default" and click Save at the bottom.',
        f"I've moved to {city}, so the site's time zone needs changing. Sign in as {site.user} with {site.password}; the configuration is under Tools. While you're "
        f"on that form, retitle the site '{title}' and have new links be private by default. Don't forget to save.",
    ]
    goal = f'The site should be titled "{title}", use the time zone Europe/{city} and make new links private by default.'
    return site.trial(rng.choice(steps), goal, reference, login=True)


def make_private(site: Collection, rng: Random) -> kit.Trial:
    first, second = titles = rng.sample(site.titles[:8], 2)
    for title in titles:
        site.links[title]["private"] = True

    def reference(page: Any) -> None:
        for title in titles:
            page.locator(f".linklist-item:has-text('{title}') [type=checkbox]:visible").check()
        with page.expect_navigation():
            page.press("a:has-text('Set private')", "Enter")  # Shaarli reports an error if a click lands on the icon.

    steps = [
        f'On the first page, tick the small checkbox of "{first}" and that of "{second}". Then click "Set private" in the bar that appears at the top.',
        f"Two of the recent bookmarks, {first} and {second}, shouldn't be visible to guests. Select both with their checkboxes and set them to private from the actions that show up.",
    ]
    return site.trial(rng.choice(steps), f'"{first}" and "{second}" should be private.', reference)


def rename_tag_and_retitle(site: Collection, rng: Random) -> kit.Trial:
    old, new = min(site.links[site.title]["tags"] & {*TAGS}), rng.choice(["weeknight", "family", "batch", "picnic"])
    for link in site.links.values():
        link["tags"] = {new if tag == old else tag for tag in link["tags"]}
    title = f"{site.title} with {rng.choice(['walnuts', 'feta', 'dill'])}"
    site.links[title] = site.links.pop(site.title)

    def reference(page: Any) -> None:
        submit(page, "#shaarli-menu-tools")
        submit(page, "a:has-text('Manage tags')")
        submit(page, "[name=renametag]", fromtag=old, totag=new)
        submit(page, "a.shaarli-title")
        submit(page, f"{find(page, site.title)} a[title=Edit]")
        submit(page, "[name=save_edit]", lf_title=title)

    steps = [
        f'1. Open Tools > Manage tags.\n2. Enter {old} as the tag and {new} as the new name, and click Rename tag.\n3. Search the bookmarks for "{site.title}".\n'
        f'4. Click its pencil icon, change the title to "{title}" and apply the changes.',
        f"Two bits of tidying up. The tag '{old}' should become '{new}' everywhere, which you can do in one go with the tag manager under Tools. After that, "
        f"search for the {site.title} bookmark and edit its title to '{title}', leaving the rest of it as it is.",
    ]
    return site.trial(
        rng.choice(steps), f'The tag "{old}" should be renamed to "{new}", and "{site.title}" retitled "{title}".', reference
    )


def delete_missing_bookmark(site: Collection, rng: Random) -> kit.Trial:
    return delete_bookmark(site, rng, possible=False)


TASKS: list[Callable[[Collection, Random], kit.Trial]] = [add_bookmark, look_up_calories, count_tagged, edit_old_bookmark]
TASKS += [delete_bookmark, change_settings, make_private, rename_tag_and_retitle, delete_missing_bookmark]


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    kit.apt("php-cgi", "php-cli", "php-xml", "php-mbstring", "php-intl", "shaarli", "fonts-fork-awesome")
    port, site = kit.free_port(), workdir / "site"
    site.mkdir()
    for name in "application", "assets", "inc", "init.php", "plugins", "tpl":
        (site / name).symlink_to(ROOT / name)
    index = (ROOT / "index.php").read_text()
    (site / "index.php").write_text(index.replace("new ConfigManager()", "new ConfigManager(dirname(__DIR__) . '/data/config')"))
    (site / "enter.php").write_text(ENTER)

    def draw(task: Callable[[Collection, Random], kit.Trial], rng: Random) -> kit.Trial:
        return task(Collection(workdir / "data", f"http://127.0.0.1:{port}/", rng), rng)

    offline = ["-d", "allow_url_fopen=0", "-d", "disable_functions=curl_init"]  # Shaarli would fetch each new link.
    server = ["php", *offline, "-d", f"session.save_path={workdir}", "-S", f"127.0.0.1:{port}", "-t", site]
    with kit.process(server, port, env={**os.environ, "PHP_CLI_SERVER_WORKERS": "3"}):
        yield {task.__name__: partial(draw, task) for task in TASKS}
