"""MediaWiki as a museum's staff wiki; the wording of the tasks is model-written."""

from __future__ import annotations

import hashlib
import os
import re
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

ROOT = Path("/usr/share/mediawiki")
LOGIN = "?title=Special:UserLogin"
# A task that starts signed in opens /index.php?enter.
SETTINGS = """
$wgEnableEmail = false; $wgParserCacheType = CACHE_NONE; $wgCachePages = false; $wgRateLimits = [];
$wgPasswordDefault = 'B'; $wgCacheDirectory = __DIR__ . '/cache'; $wgJobRunRate = 0; $wgCategoryPagingLimit = 30;
$wgPasswordAttemptThrottle = []; $wgLogos = ['1x' => '/resources/assets/mediawiki.png'];
$wgHooks['BeforeInitialize'][] = function () {
    if (!isset($_GET['enter'])) return;
    User::newFromName('Curator')->setCookies(null, null, true);
    RequestContext::getMain()->getOutput()->redirect('/index.php/Main_Page');
};
"""
MATERIALS = "Amber Bronze Copper Ebony Glass Ivory Jade Marble Pewter Silver".split()
OBJECTS = [" ".join(pair) for pair in product(MATERIALS, "bowl compass flute lantern mask mirror sundial".split())]
STAFF = "Annika Benedikt Cosima Dashiell Eleni Farouk".split()
ARTICLE = """A piece from the permanent collection.
== Provenance ==
Bought at auction from a private estate.
== Condition ==
Inspected every spring.
== Storage ==
{| class="wikitable"
! Crate !! Inventory number !! Insured for
|-
| ~~ || ~~ || ~~ euros
|}
[[Category:Collection]]"""
QUERIES = {
    "pages": "SELECT page_namespace || ':' || replace(page_title, '_', ' '), old_text FROM page JOIN slots ON slot_revision_id = page_latest "
    "JOIN content ON content_id = slot_content_id JOIN text ON old_id = substr(content_address, 4)",
    "options": "SELECT up_property, up_value FROM user_properties WHERE up_property IN "
    "('skin', 'date', 'rcdays', 'rclimit', 'minordefault', 'forceeditsummary', 'nickname', 'language', 'gender', 'hideminor')",
    "groups": "SELECT user_name || ':' || ug_group, 'yes' FROM user_groups JOIN user ON user_id = ug_user",
    "protected": "SELECT replace(page_title, '_', ' ') || ':' || pr_type, pr_level FROM page_restrictions JOIN page ON page_id = pr_page",
    "blocked": "SELECT ipb_address, 'yes' FROM ipblocks",
}
LAST_COMMENT = "SELECT comment_text FROM recentchanges JOIN comment ON comment_id = rc_comment_id ORDER BY rc_id DESC LIMIT 1"


class Wiki:
    """The prepared wiki with newly drawn figures, and the state that it is expected to end in."""

    def __init__(self, workdir: Path, url: str, rng: Random) -> None:
        self.url, self.path, self.title = url, workdir / "wiki.sqlite", rng.choice(OBJECTS)
        self.password, self.comment = f"{rng.choice(MATERIALS).lower()}-hall-{rng.randint(1000, 9999)}", ""
        with closing(sqlite3.connect(workdir / "clean.db")) as clean, closing(sqlite3.connect(self.path)) as db:
            clean.backup(db)
            db.create_function("drawn", 1, lambda text: re.sub("~~", lambda _: str(rng.randint(10000, 99999)), text))
            db.execute("UPDATE text SET old_text = drawn(CAST(old_text AS TEXT))")
            digest = hashlib.md5(f"0-{hashlib.md5(self.password.encode()).hexdigest()}".encode()).hexdigest()
            db.execute("UPDATE user SET user_password = ? WHERE user_name = 'Curator'", [f":B:0:{digest}"])
            db.commit()
        self.expected = self.state()
        self.pages = self.expected["pages"]

    def rows(self, sql: str) -> list[list[str]]:
        with closing(sqlite3.connect(self.path)) as db:
            return [
                [" ".join((cell.decode() if isinstance(cell, bytes) else str(cell)).split()) for cell in row]
                for row in db.execute(sql)
            ]

    def state(self) -> dict[str, dict[str, str]]:
        return {name: {key: value for key, value in self.rows(sql)} for name, sql in QUERIES.items()}

    def trial(self, steps: str, goal: str, reference: Any, answer: str = "", begin: str = "?enter") -> kit.Trial:
        """Judges by the stored state, the summary of the last change, and the answer where one is asked for."""

        def check(result: dict[str, Any]) -> bool:
            told = not answer or set(re.findall(r"\d{5}", str(result.get("answer")).replace(",", ""))) == {answer}
            explained = not self.comment or [self.comment] == [
                re.sub(r"/\*.*\*/", "", text).strip() for (text,) in self.rows(LAST_COMMENT)
            ]
            return told and explained and self.state() == self.expected

        def solve(page: Any) -> Any:
            if begin == LOGIN:
                submit(page, "#wpLoginAttempt", wpName="Curator", wpPassword=self.password)
            return reference(page)

        goal += f" The login is Curator, password {self.password}." * (begin == LOGIN)
        return kit.Trial(steps, check, solve, self.url + begin, goal, possible=reference is not None)


def submit(page: Any, button: str, **fields: str) -> None:
    for name, value in fields.items():
        page.fill(f"[name={name}]", value)
    with page.expect_navigation():
        page.locator(button).first.click()


def find(page: Any, title: str, action: str = "") -> None:
    submit(page, "#searchButton", search=title)
    if action:
        page.hover("#p-cactions")
        page.check("#p-cactions input")
        submit(page, f"#ca-{action} a")


def look_up_number(wiki: Wiki, rng: Random) -> kit.Trial:
    def reference(page: Any) -> str:
        find(page, wiki.title)
        return page.inner_text(".wikitable td:nth-child(2)")

    steps = [
        f'Enter "{wiki.title}" in the search box and press Enter. In the table under Storage, read the inventory number and report it.',
        f"The insurer is asking about the {wiki.title.lower()}. Can you search the wiki for its page and tell me the inventory number? "
        "It's in the small table near the end, and it isn't the crate number.",
    ]
    number = re.findall(r"\d{5}", wiki.pages[f"0:{wiki.title}"])[1]
    return wiki.trial(rng.choice(steps), f"Tell me the inventory number of the {wiki.title}.", reference, number, begin="")


def edit_section(wiki: Wiki, rng: Random) -> kit.Trial:
    note, wiki.comment = f"Cleaned by {rng.choice(STAFF)} in week {rng.randint(2, 50)}.", f"Work order {rng.randint(100, 999)}"
    wiki.pages[f"0:{wiki.title}"] = wiki.pages[f"0:{wiki.title}"].replace("spring.", f"spring. {note}")

    def reference(page: Any) -> None:
        find(page, wiki.title)
        submit(page, "h2:has-text('Condition') .mw-editsection a")
        submit(page, "#wpSave", wpTextbox1=f"{page.input_value('#wpTextbox1')}\n{note}", wpSummary=wiki.comment)

    steps = [
        f'1. Search for "{wiki.title}".\n2. Click the edit link next to the Condition heading.\n3. Keep the text and add a line at the end: {note}\n'
        f"4. In Summary, write: {wiki.comment}\n5. Save changes.",
        f"Please record some conservation work on the page {wiki.title}; you don't need an account. Find it with the search, edit just its Condition "
        f"section and put '{note}' after what is already there. Mention '{wiki.comment}' in the edit summary when you save.",
    ]
    goal = f'The Condition section of "{wiki.title}" should end with the added sentence "{note}", saved with the summary "{wiki.comment}".'
    return wiki.trial(rng.choice(steps), goal, reference, begin="")


def create_page(wiki: Wiki, rng: Random) -> kit.Trial:
    title, wiki.comment = (
        f"Loan to {rng.choice(['Tartu', 'Ghent', 'Porto', 'Graz'])}",
        f"Contract {rng.randint(1000, 9999)} signed",
    )
    text = wiki.pages[f"0:{title}"] = f"{rng.choice(STAFF)} travels with {rng.randint(3, 19)} crates."

    def reference(page: Any) -> None:
        find(page, title)
        submit(page, ".mw-search-createlink a")
        submit(page, "#wpSave", wpTextbox1=text, wpSummary=wiki.comment)

    steps = [
        f'Log in with the username Curator and the password {wiki.password}. Search for "{title}" and click the red link that offers to create the page. '
        f'Type "{text}" as its text and "{wiki.comment}" as the summary, then Save page.',
        f"We don't have a page called '{title}' yet. Sign in first (Curator / {wiki.password}), then search for that exact name and the wiki will let you "
        f"start it. One sentence is enough for now: '{text}' Publish it with the summary '{wiki.comment}'.",
    ]
    goal = f'There should be a page "{title}" that says only "{text}", saved with the summary "{wiki.comment}".'
    return wiki.trial(rng.choice(steps), goal, reference, begin=LOGIN)


def rename_page(wiki: Wiki, rng: Random) -> kit.Trial:
    title, wiki.comment = f"{wiki.title} from {rng.choice(['Delft', 'Kyoto', 'Fez'])}", f"Origin confirmed by {rng.choice(STAFF)}"
    wiki.pages[f"0:{title}"] = wiki.pages.pop(f"0:{wiki.title}")

    def reference(page: Any) -> None:
        find(page, wiki.title, "move")
        page.uncheck("[name=wpLeaveRedirect]")
        submit(page, "[name=wpMove]", wpNewTitleMain=title, wpReason=wiki.comment)

    steps = [
        f'Search for "{wiki.title}". On its page open the More menu and choose Move. Change the new title to "{title}", give the reason '
        f'"{wiki.comment}", untick "Leave a redirect behind" and click Move page.',
        f"The page {wiki.title} should be called '{title}' from now on. Look it up and rename it, which the wiki calls moving (under More, beside the "
        f"search box). We don't want a redirect left at the old name. As the reason, put '{wiki.comment}'.",
    ]
    goal = f'"{wiki.title}" should be renamed to "{title}" with no redirect, for the reason "{wiki.comment}".'
    return wiki.trial(rng.choice(steps), goal, reference)


def delete_page(wiki: Wiki, rng: Random, possible: bool = True) -> kit.Trial:
    title = wiki.title if possible else f"{rng.choice(MATERIALS)} {rng.choice(['helmet', 'teapot', 'chalice'])}"
    reason = f"Sold as lot {rng.randint(100, 999)}"
    if wiki.pages.pop(f"0:{title}", None):
        wiki.comment = reason

    def reference(page: Any) -> None:
        find(page, title, "delete")
        submit(page, "#wpConfirmB", wpReason=reason)

    steps = [
        f'Go to the page "{title}" using the search. Choose Delete from the More menu, replace the text in "Other/additional reason" with "{reason}" and confirm with Delete page.',
        f"We no longer own the {title.lower()}, so its page can go. Search for it, then delete it; that's hidden under More at the top. "
        f"On the confirmation form, the reason should say '{reason}' and nothing else.",
    ]
    return wiki.trial(
        rng.choice(steps), f'The page "{title}" should be deleted, for the reason "{reason}".', reference if possible else None
    )


def set_preferences(wiki: Wiki, rng: Random) -> kit.Trial:
    days, edits = str(rng.randint(10, 45)), str(rng.randrange(60, 200, 10))
    wiki.expected["options"].update(rcdays=days, rclimit=edits, forceeditsummary="1")

    def reference(page: Any) -> None:
        submit(page, "#pt-preferences a")
        page.click("[role=tab]:has-text('Editing')")
        page.check("[name=wpforceeditsummary]")
        page.click("[role=tab]:has-text('Recent changes')")
        submit(page, "#prefcontrol button", wprcdays=days, wprclimit=edits)

    steps = [
        f'Log in as Curator, password {wiki.password}, and open Preferences. On the Editing tab, tick "Prompt me when entering a blank edit summary". '
        f"On the Recent changes tab, set the days to show to {days} and the number of edits to show to {edits}. Click Save.",
        f"I keep forgetting edit summaries. Sign in as Curator with {wiki.password}, and in my preferences, under Editing, turn on the prompt for a blank "
        f"summary. While you're there, make the recent changes tab go back {days} days and list {edits} edits by default. One save covers both.",
    ]
    goal = f"My preferences should prompt me on a blank edit summary, and show {days} days and {edits} edits in recent changes."
    return wiki.trial(rng.choice(steps), goal, reference, begin=LOGIN)


def find_in_category(wiki: Wiki, rng: Random) -> kit.Trial:
    title = rng.choice(OBJECTS[30:])

    def reference(page: Any) -> str:
        submit(page, "#mw-content-text a:text('collection')")
        while not page.locator(f"#mw-pages a:text-is('{title}')").count():
            submit(page, "a:text('next page')")
        submit(page, f"#mw-pages a:text-is('{title}')")
        return page.inner_text(".wikitable td:nth-child(3)")

    steps = [
        f'On the main page, follow the link to the collection. Click "next page" until {title} is listed, open it, and tell me the amount under "Insured for".',
        f"How much is the {title.lower()} insured for? Browse to it through the collection list that the front page links to. The list is "
        "alphabetical and runs over several pages; the figure is in the object's storage table.",
    ]
    amount = re.findall(r"\d{5}", wiki.pages[f"0:{title}"])[2]
    return wiki.trial(rng.choice(steps), f"Tell me the amount for which the {title} is insured.", reference, amount, begin="")


def protect_and_promote(wiki: Wiki, rng: Random) -> kit.Trial:
    name, wiki.comment = rng.choice(STAFF), f"Keeper of room {rng.randint(2, 40)}"
    wiki.expected["protected"] = {f"{wiki.title}:{action}": "sysop" for action in ("edit", "move")}
    wiki.expected["groups"][f"{name}:sysop"] = "yes"

    def reference(page: Any) -> None:
        find(page, wiki.title, "protect")
        page.click("#mwProtect-level-edit .oo-ui-dropdownWidget-handle")
        page.click("[role=option]:has-text('only administrators'):visible")
        submit(page, "#mw-Protect-submit button")
        submit(page, "#t-specialpages a")
        submit(page, "a:text-is('User rights')")
        submit(page, "[value='Load user groups']", user=name)
        page.check("#wpGroup-sysop")
        submit(page, "[name=saveusergroups]", **{"user-reason": wiki.comment})

    steps = [
        f'1. Search for "{wiki.title}" and choose More > Protect.\n2. Set Edit to "Allow only administrators" and confirm.\n3. Open Special pages in the sidebar, '
        f'then User rights.\n4. Load the groups of the user {name}.\n5. Tick administrator, enter the reason "{wiki.comment}" and save the user groups.',
        f"People keep changing the {wiki.title} page. Find it and protect it (More menu) so that only administrators can edit or move it, with no end date. "
        f"{name} still has to work on it, so afterwards go to the user rights page, listed under Special pages, and make {name} an administrator, giving '{wiki.comment}' as the reason.",
    ]
    goal = f'First restrict editing and moving "{wiki.title}" to administrators, then make {name} an administrator for the reason "{wiki.comment}".'
    return wiki.trial(rng.choice(steps), goal, reference)


def delete_missing_page(wiki: Wiki, rng: Random) -> kit.Trial:
    return delete_page(wiki, rng, possible=False)


TASKS: list[Callable[[Wiki, Random], kit.Trial]] = [look_up_number, edit_section, create_page, rename_page, delete_page]
TASKS += [set_preferences, find_in_category, protect_and_promote, delete_missing_page]


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    kit.apt("php-cgi", "php-cli", "php-sqlite3", "php-xml", "php-mbstring", "php-intl", "mediawiki")
    port, settings = kit.free_port(), workdir / "LocalSettings.php"
    url, env = f"http://127.0.0.1:{port}", {**os.environ, "MW_CONFIG_FILE": str(settings), "PHP_CLI_SERVER_WORKERS": "3"}

    def run(script: str, *arguments: Any) -> None:
        subprocess.run(["php", ROOT / f"maintenance/{script}.php", *arguments], env=env, capture_output=True, check=True)

    places = [
        f"--dbpath={workdir}",
        f"--confpath={workdir}",
        f"--server={url}",
        "--scriptpath",
        "",
        "--dbtype=sqlite",
        "--dbname=wiki",
    ]
    run("install", *places, "--skins=Vector", f"--pass={os.urandom(9).hex()}", "Museum wiki", "Curator")
    settings.write_text(settings.read_text() + SETTINGS)
    texts = {"Main Page": "Welcome. Every object in the [[:Category:Collection|collection]] has a page."}
    texts |= {"Category:Collection": "All that the museum owns.", **dict.fromkeys(OBJECTS, ARTICLE)}
    (workdir / "pages").mkdir()
    for title, text in texts.items():
        (workdir / "pages" / f"{title}.txt").write_text(text)
    run("importTextFiles", "--overwrite", "--user=Curator", "--summary=Imported", *sorted((workdir / "pages").iterdir()))
    for name in STAFF:
        run("createAndPromote", name, os.urandom(9).hex())
    run("runJobs")
    with closing(sqlite3.connect(workdir / "wiki.sqlite")) as db:
        db.execute("VACUUM INTO ?", [str(workdir / "clean.db")])

    def draw(task: Callable[[Wiki, Random], kit.Trial], rng: Random) -> kit.Trial:
        return task(Wiki(workdir, f"{url}/index.php", rng), rng)

    with kit.process(["php", "-S", f"127.0.0.1:{port}", "-t", ROOT], port, env=env):
        yield {task.__name__: partial(draw, task) for task in TASKS}
