"""The real sources, each with its number of screenshots. real/fetch.sh fetches them, and models/README.md has the licences."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from real import applications
from real.serving import FETCHED, Site, server

Serve = Callable[[], AbstractContextManager[Site]]
STAND_INS = {
    "font-awesome": "gentelella/vendors/font-awesome/css/font-awesome.min.css",
    "Material+Icons": "material-icons/iconfont/filled.css",
}


def static(*patterns: str) -> Serve:
    """A page that several patterns match is visited more often."""

    @contextmanager
    def serve() -> Iterator[Site]:
        paths = [
            f"{path.relative_to(FETCHED)}?{number}"
            for number, pattern in enumerate(patterns)
            for path in sorted(FETCHED.glob(pattern))
        ]
        with server([sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "PORT"], FETCHED) as origin:
            yield Site(origin, paths, follow=False, most_looks=6)

    return serve


TAUGHT: dict[str, tuple[Serve, int]] = {
    "adminer": (applications.adminer, 104),
    "fossil": (applications.fossil, 104),
    "flask-admin": (applications.flask_admin, 28),
    "sqlite-web": (applications.sqlite_web, 20),
    "adminlte2": (static("adminlte2/pages/[fmt][oa]*/*.html", "adminlte2/pages/[Ue][Ix]*/*.html", "adminlte2/pages/forms/*.html"), 44),
    "adminlte3": (static("adminlte3/pages/[fmts][oae]*/*.html", "adminlte3/pages/[Ue][Ix]*/*.html", "adminlte3/pages/forms/*.html"), 64),
    "gentelella": (static(*(f"gentelella/production/{name}*.html" for name in "form table inbox login proj general".split())), 40),
    "sb-admin": (static("sb-admin/*.html"), 14),
    "material": (static("material/examples/[dntu]*.html", "material/examples/user.html"), 13),
    "tabler0": (static("tabler0/dist/[flprse]*.html", "tabler0/dist/form-elements.html"), 28),
    "tabler1": (static(*(f"tabler1/dist/{name}*.html" for name in "form form set sign ta data drop modals job search users wiz chat button layout-v".split())), 56),
    "python-docs": (static(*(f"deb/usr/share/doc/python3.11/html/{name}.html" for name in ("[gis]*x", "search", "tutorial/[aw]*"))), 8),
}  # fmt: skip
HELD_OUT: dict[str, tuple[Serve, int]] = {
    "gitea": (applications.gitea, 45),
    "phpliteadmin": (applications.phpliteadmin, 30),
    "flask-appbuilder": (applications.flask_appbuilder, 25),
}
