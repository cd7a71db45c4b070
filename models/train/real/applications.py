"""Starts each real application in a folder of its own, with made-up data."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from common.paths import MODELS, TRAIN
from pages import text
from real import database
from real.serving import FETCHED, PASSWORD, Site, by_form, free_port, server

SHARED = FETCHED / "deb/usr/share"
PHP: list[str | Path] = ["php", "-d", "display_errors=0", "-S", "127.0.0.1:PORT"]
FLASK: list[str | Path] = [FETCHED / "venv/bin/python", TRAIN / "real/flask_sites.py"]
ADMINER = """<?php
function adminer_object() {{
  class Local extends Adminer {{
    function login($login, $password) {{ return true; }}
    function credentials() {{ return ["", "", ""]; }}
    function csp() {{ return []; }}
    function css() {{ return ["designs/" . basename($_COOKIE["skin"] ?? "") . "/adminer.css"]; }}
  }}
  return new Local;
}}
include "{program}";
"""
PHPLITEADMIN = """<?php
$password = ""; $directory = ".";
$theme = "themes/" . basename($_COOKIE["skin"] ?? "") . "/phpliteadmin.css";
"""
FOSSIL_SKINS = "default ardoise black_and_white blitz bootstrap darkmode eagle khaki original plain_gray xekri".split()
FOSSIL_PAGES = """timeline ticket tktnew wiki wcontent wikinew wikiedit?name=Notes forum forumnew search setup setup_access
setup_config setup_settings setup_timeline setup_wiki setup_ulist setup_uedit?id=1 setup_uedit srchsetup setup_notification
rptnew rptview?rn=1 login technoteedit admin_sql setup_adunit setup_logo shun dir sitemap""".split()


@contextmanager
def stocked(seed: str) -> Iterator[tuple[Path, list[str]]]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder), database.create(Path(folder, "data.db"), seed)


@contextmanager
def adminer() -> Iterator[Site]:
    with stocked("adminer") as (folder, tables):
        (folder / "designs").symlink_to(SHARED / "adminer/designs")
        (folder / "index.php").write_text(ADMINER.format(program=SHARED / "adminer/adminer.php"))
        # Two designs draw their controls with a font that is not there.
        skins = [*sorted(path.name for path in (folder / "designs").iterdir() if "mancave" not in path.name), "plain", "plain"]
        views = ["", "sql=", "dump=", "import="] + [
            f"{view}={t}" for view in ("select", "edit", "create", "indexes") for t in tables
        ]
        with server(PHP, folder) as origin:
            form = {
                "auth[driver]": "sqlite",
                "auth[db]": "data.db",
                "auth[server]": "",
                "auth[username]": "",
                "auth[password]": "",
            }
            yield Site(
                origin,
                [f"?sqlite=&username=&db=data.db&{view}" for view in views],
                follow=False,
                log_in=lambda tab: tab.request.post(origin, form={**form}).dispose(),
                skin_cookie="skin",
                skins=skins,
                most_looks=2,
            )


@contextmanager
def phpliteadmin() -> Iterator[Site]:
    with stocked("phpliteadmin") as (folder, tables):
        (folder / "themes").symlink_to(SHARED / "phpliteadmin/themes")
        (folder / "index.php").write_bytes((SHARED / "phpliteadmin/phpliteadmin.php").read_bytes())
        (folder / "phpliteadmin.config.php").write_text(PHPLITEADMIN)
        actions = "row_view column_view table_sql table_search row_create table_export table_import table_rename".split()
        paths = ["", "?view=sql", "?view=export"] + [f"?action={action}&table={t}" for action in actions for t in tables[:2]]
        skins = ["Default", "Default", "Bootstrap", "Flat", "Modern", "Retro", "simpleGray", "AlternateBlue"]
        with server(PHP, folder) as origin:
            yield Site(origin, paths, follow=False, skin_cookie="skin", skins=skins, most_looks=1)


@contextmanager
def fossil() -> Iterator[Site]:
    rng, program = Random("fossil"), FETCHED / "deb/usr/bin/fossil"
    with stocked("fossil") as (folder, _):

        def run(*words: str, given: str = "") -> None:
            environment = {"HOME": str(folder), "USER": "marit"}
            subprocess.run([program, *words], cwd=folder, env=environment, input=given.encode(), capture_output=True, check=True)

        run("init", "site.fossil")
        for name in ("Notes", "Plans", "Minutes"):
            prose = "\n\n".join(f"{text.sentence(rng, 40)} [Notes] {text.sentence(rng, 30)}" for _ in range(9))
            run("wiki", "create", name, "-R", "site.fossil", given=prose)
        for _number in range(8):
            run("ticket", "add", "title", text.title(rng, 5), "status", "Open", "type", "Code_Defect", "-R", "site.fossil")
        command: list[str | Path] = [program, "server", "--localhost", "--localauth", "--nojail", "-P", "PORT", "site.fossil"]
        with server(command, folder) as origin:
            paths = [*FOSSIL_PAGES, "wiki?name=Plans", "wiki?name=Minutes"]
            skins = [f"skin={skin}" for skin in FOSSIL_SKINS]
            yield Site(origin, paths, follow=False, skin_cookie="fossil_display_settings", skins=skins, most_looks=2)


@contextmanager
def sqlite_web() -> Iterator[Site]:
    with stocked("sqlite-web") as (folder, _):
        with server([FETCHED / "venv/bin/sqlite_web", "-x", "-H", "127.0.0.1", "-p", "PORT", "data.db"], folder) as origin:
            yield Site(origin, [""], most_looks=1)


@contextmanager
def flask_admin() -> Iterator[Site]:
    with stocked("flask-admin") as (folder, _), server([*FLASK, "admin", "PORT", PASSWORD], folder) as origin:
        swatches, views = "default cerulean darkly flatly materia yeti".split(), ["", "?flt0_0=e", "new/", "edit/?id=2"]
        yield Site(origin, [f"{swatch}/records/{view}" for swatch in swatches for view in views], follow=False, most_looks=2)


@contextmanager
def flask_appbuilder() -> Iterator[Site]:
    with stocked("flask-appbuilder") as (folder, _), server([*FLASK, "builder", "PORT", PASSWORD], folder) as origin:
        log_in = by_form(f"{origin}login/", username="marit", password=PASSWORD)
        paths = (
            "users/list/ users/list/?_flt_0_first_name=a users/add users/edit/2 users/show/2 users/userinfo/ roles/list/".split()
        )
        paths += (
            "roles/add roles/edit/2 groups/list/ groups/add permissions/list/ resetmypassword/form userinfoeditview/form".split()
        )
        yield Site(origin, paths, follow=False, log_in=log_in, most_looks=2)


@contextmanager
def gitea() -> Iterator[Site]:
    sys.path.append(str(MODELS.parent / "bench"))
    import flywheel

    repository = "marit/tide-tables"
    paths = ["", "repo/create", "org/create", "user/settings", "user/settings/account", "-/admin/users", "-/admin/users/new"]
    paths += [f"{repository}/{page}" for page in ("", "issues", "issues/1", "issues/new", "settings", "milestones/new", "labels")]
    with tempfile.TemporaryDirectory() as folder, flywheel.gitea(Path(folder), free_port(), PASSWORD) as origin:
        flywheel.fill(origin, PASSWORD)
        paths += ["issues", "explore/repos", "user/settings/appearance", "user/settings/applications", "org/boathouse/settings"]
        paths += [f"{repository}/{page}" for page in ("settings/hooks/gitea/new", "settings/branches/edit", "wiki?action=_new")]
        log_in = by_form(f"{origin}user/login", user_name="marit", password=PASSWORD)
        yield Site(origin, paths, follow=False, log_in=log_in, most_looks=2)
