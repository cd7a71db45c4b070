"""Cacti as the network inventory of a chain of garden centres; the wording of the tasks is model-written."""

from __future__ import annotations

import getpass
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import kit

PACKAGES = """mariadb-server-core mariadb-client-core php-cli php-gd php-gmp php-mbstring php-mysql php-xml php-phpseclib php-twig
php-phpmyadmin-motranslator libphp-phpmailer fonts-fork-awesome node-d3 node-dompurify node-ua-parser-js libjs-chart.js libjs-jquery
libjs-jquery-colorpicker libjs-jquery-cookie libjs-jquery-hotkeys libjs-jquery-jstree libjs-jquery-metadata libjs-jquery-tablesorter
libjs-jquery-timepicker libjs-jquery-ui libjs-jquery-ui-touch-punch libjs-jquery-ui-theme-smoothness
libjs-jquery-ui-theme-south-street libjs-jquery-ui-theme-ui-darkness""".split()
# Cacti probes whatever address is typed in. With these replaced by functions that fail, it can reach nothing but its database.
BARRED = """exec shell_exec system passthru popen proc_open fsockopen pfsockopen stream_socket_client socket_create curl_exec mail
gethostbyname gethostbyaddr dns_get_record get_headers ldap_connect snmpget snmp2_get snmp3_get""".split()
CONFIG = """<?php
$database_type = 'mysql'; $database_default = 'cacti'; $database_hostname = '{workdir}/db.sock'; $database_port = '3306';
$database_username = 'cacti'; $database_password = 'cacti'; $database_retries = 2; $database_ssl = false;
$poller_id = 1; $url_path = '/'; $cacti_session_name = 'Cacti'; $path_csrf_secret = '{workdir}/secret.php'; $php_snmp_support = false;
"""
# A task opens this page, which signs in as the administrator.
ENTER = "<?php include 'include/global.php'; $_SESSION['sess_user_id'] = 1; header('Location: /index.php');"
INSTALLED = """DELETE FROM sites; DELETE FROM automation_networks; DELETE FROM settings WHERE name LIKE 'path%';
UPDATE user_auth SET must_change_password = '', password = '', login_opts = 2;
"""
TOWNS = "Ashcombe Birchley Coldwater Dunmere Eastwick Fernhill Glenford Hartsop Kingsmead".split()
DEVICES = "camera firewall printer router switch till".split()
STREETS = "Mill Lane,Orchard Road,Station Approach,Quarry Way".split(",")
PEOPLE = "Amara Boyle,Casper Nyberg,Delia Okoro,Evan Pryce,Fiona Quill,Goran Rees".split(",")
COLUMNS = dict(
    sites="name address1 address2 city state postal_code country alternate_id notes",
    host="description hostname site_id location external_id notes disabled snmp_version availability_method",
    user_auth="username full_name email_address enabled realm locked",
)
DEFAULTS = dict(num_rows_table="30", max_title_length="110", selected_theme="modern", auth_method="1", poller_enabled="")


class Network:
    """A newly filled database, and the state that it is expected to end in."""

    def __init__(self, workdir: Path, url: str, rng: Random) -> None:
        self.workdir, self.url = workdir, url
        self.unused, self.empty, *self.towns = rng.sample(TOWNS, 7)
        self.newcomer, *staff = rng.sample(PEOPLE, 4)
        script = (workdir / "cacti.sql").read_text() + INSTALLED
        script += f"UPDATE version SET cacti = '{(workdir / 'site/include/cacti_version').read_text().strip()}';"

        def insert(table: str, **values: object) -> str:
            return f"REPLACE INTO {table} SET " + ", ".join(f"{key} = '{value}'" for key, value in values.items()) + ";"

        settings = dict(snmp_version=0, availability_method=0, default_site=0, path_cactilog=workdir / "cacti.log")
        settings["realtime_cache_path"] = workdir / "site/cache"  # Saving the Visual tab fails unless this exists.
        script += "".join(insert("settings", name=name, value=value) for name, value in (DEFAULTS | settings).items())
        self.missing = ""
        for n, town in enumerate(sorted([self.empty, *self.towns]), 1):
            street = f"{rng.randint(2, 90)} {rng.choice(STREETS)}"
            script += insert(
                "sites", id=n, name=town, address1=street, city=town, postal_code=rng.randint(10000, 49999), timezone="UTC"
            )
            absent, *kinds = rng.sample(DEVICES, 5)
            for k, kind in enumerate(kinds if town != self.empty else [], 1):
                self.missing = f"{town} {absent}"
                values = dict(description=f"{town} {kind}", hostname=f"127.0.{n}.{k}", external_id=rng.randint(100000, 999999))
                script += insert(
                    "host", site_id=n, snmp_version=0, availability_method=0, status=3, notes="", location="", **values
                )
        for person in staff:
            script += insert("user_auth", username=person.split()[0].lower(), full_name=person, enabled="on")
        self.sql("DROP DATABASE IF EXISTS cacti; CREATE DATABASE cacti; USE cacti;\n" + script)
        self.expected = self.state()
        self.sites, self.devices = self.expected["sites"], self.expected["host"]
        self.device = rng.choice(sorted(self.devices))

    def sql(self, script: str) -> list[list[str]]:
        client = ["mariadb", "--no-defaults", f"--socket={self.workdir}/db.sock", "--batch", "--skip-column-names"]
        out = subprocess.run(client, input=script, stdout=subprocess.PIPE, text=True, check=True).stdout
        return [["" if cell == "NULL" else cell.strip() for cell in line.split("\t")] for line in out.splitlines()]

    def state(self) -> dict[str, Any]:
        state: dict[str, Any] = {}
        for table, columns in COLUMNS.items():
            # A deleted device keeps its row until the poller, which never runs here, clears it away.
            rows = self.sql(f"SELECT {columns.replace(' ', ', ')} FROM cacti.{table}" + " WHERE deleted = ''" * (table == "host"))
            state[table] = {row[0]: dict(zip(columns.split()[1:], row[1:], strict=True)) for row in rows}
            state[f"duplicates in {table}"] = len(rows) - len(state[table])
        sites = {n: name for n, name in self.sql("SELECT id, name FROM cacti.sites")}
        for device in state["host"].values():
            device["site"] = sites.get(device.pop("site_id"))
        state["settings"] = {
            name: value for name, value in self.sql("SELECT name, value FROM cacti.settings") if name in DEFAULTS
        }
        return state

    def accepts(self, user: str, password: str) -> bool:
        ((stored,),) = self.sql(f"SELECT password FROM cacti.user_auth WHERE username = '{user}'")
        return (
            subprocess.run(["php", "-r", "exit((int) !password_verify($argv[1], $argv[2]));", password, stored]).returncode == 0
        )

    def trial(
        self, steps: str, goal: str, reference: Any, answer: str | None = None, login: tuple[str, str] | None = None
    ) -> kit.Trial:
        def check(result: dict[str, Any]) -> bool:
            told = answer is None or set(re.findall(r"\d{6,}", str(result.get("answer")))) == {answer}
            return told and self.state() == self.expected and (login is None or self.accepts(*login))

        return kit.Trial(steps, check, reference, self.url, goal, possible=reference is not None)


def click(page: Any, target: str) -> None:
    """Clicks, and waits for the part of the page that Cacti then fetches."""
    with page.expect_response(lambda got: ".php" in got.url):
        page.locator(f"{target}:visible").first.click()
    page.wait_for_timeout(500)
    kit.wait_until(lambda: page.evaluate("window.jQuery && !jQuery.active"))


def menu(page: Any, section: str, item: str) -> None:
    link = f"#menu a.pic:text-is('{item}')"
    if not page.locator(link).is_visible():
        page.click(f"#menu a.menu_parent:has-text('{section}')")
    click(page, link)


def choose(page: Any, name: str, caption: str) -> None:
    page.click(f"#{name}-button, #{name}_wrap")
    page.locator(".ui-menu:visible").get_by_text(caption, exact=True).click()


def save(page: Any, **fields: str) -> None:
    for name, value in fields.items():
        page.fill(f"#{name}", value)
    click(page, ".saveRow [type=submit]")


def act(page: Any, action: str, *names: str) -> None:
    for name in names:
        page.click(f"tr.selectable:has(a:text-is('{name}')) td.checkbox")
    choose(page, "drp_action", action)
    click(page, ".actionsDropdown [value=Go]")
    click(page, "[value=Continue]")


def look_up_asset(network: Network, rng: Random) -> kit.Trial:
    name = network.device

    def reference(page: Any) -> str:
        menu(page, "Management", "Devices")
        click(page, f"a:text-is('{name}')")
        return page.input_value("#external_id")

    steps = [
        f'The insurers want the asset number of the "{name}". We keep those in Cacti as the External ID. Go to Devices, under Management on the left, click that device and look at the bottom of its form. What is the number?',
        f"1. Management > Devices\n2. Click {name}.\n3. Report the External ID, near the end of the form.",
    ]
    goal = f'Tell me the External ID of the device "{name}".'
    return network.trial(rng.choice(steps), goal, reference, network.devices[name]["external_id"])


def change_postal_code(network: Network, rng: Random) -> kit.Trial:
    town, code = network.towns[0], str(rng.randint(50000, 99999))
    network.sites[town]["postal_code"] = code

    def reference(page: Any) -> None:
        menu(page, "Management", "Sites")
        click(page, f"a:text-is('{town}')")
        save(page, postal_code=code)

    steps = [
        f"A parcel for the {town} branch came back because we have the wrong postcode on file. Open Sites in the Management menu, click {town}, change the Postal/Zip Code to {code} and press Save.",
        f"Management > Sites > {town}. Set Postal/Zip Code to {code}. Save.",
    ]
    return network.trial(rng.choice(steps), f"The site {town} should have the postal code {code}.", reference)


def delete_site(network: Network, rng: Random) -> kit.Trial:
    town = network.empty
    del network.sites[town]

    def reference(page: Any) -> None:
        menu(page, "Management", "Sites")
        act(page, "Delete", town)

    steps = [
        f'We closed the {town} branch and its equipment is gone, so the site can go as well. Under Management, open Sites and tick the box at the right end of its row. Pick Delete from "Choose an action" below the table, press the Go beside it, and then Continue on the page that asks.',
        f"1. Management > Sites\n2. Tick the row {town}.\n3. Choose an action: Delete\n4. Click Go next to it.\n5. Click Continue.",
    ]
    return network.trial(rng.choice(steps), f"The site {town} should be deleted.", reference)


def create_user(network: Network, rng: Random) -> kit.Trial:
    person, password = network.newcomer, f"{rng.choice(['Tulip', 'Aster', 'Peony'])}-{rng.randint(1000, 9999)}"
    user = person.split()[0].lower()
    email = f"{user}@garden.example.org"
    network.expected["user_auth"][user] = dict(full_name=person, email_address=email, enabled="on", realm="0", locked="")

    def reference(page: Any) -> None:
        menu(page, "Configuration", "Users")
        click(page, ".cactiFilterAdd a")
        page.click("label:has(#enabled)")
        save(page, username=user, full_name=person, email_address=email, password=password, password_confirm=password)

    steps = [
        f"{person} joins the help desk on Monday and needs an account. Open Configuration on the left, go to Users and click the plus sign at the top right. The user name is {user}, the full name {person} and the email address {email}. Type the password {password} in both boxes. New accounts start switched off, so turn on Enabled before you press Create.",
        f"1. Configuration > Users\n2. Click + (top right).\n3. User Name: {user}\n4. Full Name: {person}\n5. Email Address: {email}\n6. Password, in both boxes: {password}\n7. Switch Enabled on.\n8. Click Create.",
    ]
    goal = f'There should be a new, enabled user "{user}" with the full name {person}, the email address {email} and the password {password}.'
    return network.trial(rng.choice(steps), goal, reference, login=(user, password))


def change_settings(network: Network, rng: Random) -> kit.Trial:
    rows, length = rng.choice(["20", "25", "40", "50"]), str(rng.randrange(60, 100, 5))
    network.expected["settings"].update(num_rows_table=rows, max_title_length=length)

    def reference(page: Any) -> None:
        menu(page, "Configuration", "Settings")
        click(page, ".tabs a:text-is('Visual')")
        choose(page, "num_rows_table", rows)
        save(page, max_title_length=length)

    steps = [
        f"The tables don't suit the screens in the office. Under Configuration, open Settings and switch to the Visual tab. Set Rows Per Page to {rows} and the Maximum Title Length to {length}, then press Save at the foot of the page.",
        f"1. Configuration > Settings\n2. Open the Visual tab.\n3. Rows Per Page: {rows}\n4. Maximum Title Length: {length}\n5. Save.",
    ]
    goal = f"Cacti's system-wide settings should have {rows} rows per page in tables and a maximum title length of {length}."
    return network.trial(rng.choice(steps), goal, reference)


def disable_devices(network: Network, rng: Random) -> kit.Trial:
    town = network.towns[0]
    names = [name for name, device in network.devices.items() if device["site"] == town]
    for name in names:
        network.devices[name]["disabled"] = "on"

    def reference(page: Any) -> None:
        menu(page, "Management", "Devices")
        act(page, "Disable", *names)

    steps = [
        f"The power will be off at {town} all weekend and I don't want a flood of alerts. In Management, Devices, tick the four devices whose names begin with {town}. Then choose Disable in the action list under the table, click the Go next to it and confirm with Continue.",
        f"1. Management > Devices\n2. Set the Site filter to {town}.\n3. Tick all the devices listed.\n4. Choose an action: Disable\n5. Click Go next to it, then Continue.",
    ]
    return network.trial(rng.choice(steps), f"All the devices of the site {town}, and no others, should be disabled.", reference)


def open_branch(network: Network, rng: Random) -> kit.Trial:
    town, old, street = network.unused, network.device, f"{rng.randint(2, 90)} {rng.choice(STREETS)}"
    name, address, asset = f"{town} {old.split()[1]}", f"127.0.9.{rng.randint(10, 99)}", str(rng.randint(100000, 999999))
    network.sites[town] = dict.fromkeys(COLUMNS["sites"].split()[1:], "") | dict(address1=street, city=town)
    network.devices[name] = network.devices[old] | dict(hostname=address, site=town, external_id=asset)
    network.devices[old]["disabled"] = "on"

    def reference(page: Any) -> None:
        menu(page, "Management", "Sites")
        click(page, ".cactiFilterAdd a")
        save(page, name=town, address1=street, city=town)
        menu(page, "Management", "Devices")
        click(page, ".cactiFilterAdd a")
        choose(page, "site_id", town)
        save(page, description=name, hostname=address, external_id=asset)
        menu(page, "Management", "Devices")
        act(page, "Disable", old)

    steps = [
        f'We are opening a branch in {town}. It needs a site first: under Management, Sites, click the plus sign at the top right, name it {town}, put "{street}" in Address1 and {town} as the City, and press Create. Then add a device the same way under Devices, with the description "{name}" and the hostname {address}. Choose the new site as its Device Site Association and enter {asset} as the External ID before you create it. It takes over from the "{old}", so lastly go back to the list of devices, tick that one, choose the action Disable, press the Go beside it and then Continue.',
        f"1. Management > Sites, then + (top right).\n2. Name: {town}\n3. Address1: {street}\n4. City: {town}\n5. Click Create.\n6. Management > Devices, then +.\n7. Description: {name}\n8. Hostname: {address}\n9. Device Site Association: {town}\n10. External ID: {asset}\n11. Click Create.\n12. Back in Devices, tick {old}.\n13. Choose an action: Disable. Click Go next to it, then Continue.",
    ]
    goal = f'There should be a new site {town} with the address "{street}" and the city {town}, and at that site a new device "{name}" with the hostname {address} and the External ID {asset}. The device "{old}" should be disabled.'
    return network.trial(rng.choice(steps), goal, reference)


def edit_missing_device(network: Network, rng: Random) -> kit.Trial:
    name, asset = network.missing, rng.randint(100000, 999999)
    steps = [
        f'The "{name}" has been given a new asset label. Find it under Management, Devices, open it, change its External ID to {asset} and press Save.',
        f"1. Management > Devices\n2. Click {name}.\n3. External ID: {asset}\n4. Save.",
    ]
    return network.trial(rng.choice(steps), f'The existing device "{name}" should have the External ID {asset}.', None)


def unpacked() -> Path:
    """Returns the files of Debian's package, which is not installed, because that would add its poller to cron."""
    share = kit.CACHE / "cacti"
    if not share.exists():
        with tempfile.TemporaryDirectory(dir=kit.CACHE) as folder:
            subprocess.run(["apt-get", "-qq", "download", "cacti"], cwd=folder, capture_output=True, check=True)
            subprocess.run(["dpkg-deb", "-x", next(Path(folder).glob("*.deb")), folder], check=True)
            for name in "javascript", "nodejs", "php", "fonts-fork-awesome":  # The package has relative links into these.
                Path(folder, "usr/share", name).symlink_to(f"/usr/share/{name}")
            Path(folder, "usr/share").rename(share)
    return share / "cacti"


@contextmanager
def start(workdir: Path) -> Iterator[kit.Tasks]:
    kit.apt(*PACKAGES)
    source, site, port = unpacked(), workdir / "site", kit.free_port()
    private = "log", "cache", "rra"

    def left_out(folder: str, names: list[str]) -> list[str]:
        outside = {*private, "docs", "install", "config.php"} if Path(folder).name in ("site", "include") else set()
        return [name for name in names if name in outside or not Path(folder, name).exists()]

    shutil.copytree(source / "site", site, ignore=left_out)
    schema = (source / "conf_templates/cacti.sql").read_text()
    (workdir / "cacti.sql").write_text(schema[schema.index("CREATE TABLE") :])  # What comes before needs the system tables.
    for folder in *(site / name for name in private), workdir / "db", workdir / "sessions":
        folder.mkdir()
    (site / "include/config.php").write_text(CONFIG.format(workdir=workdir))
    (site / "enter.php").write_text(ENTER)
    (workdir / "barred.php").write_text("<?php " + "".join(f"function {name}() {{ return false; }}\n" for name in BARRED))
    database = ["/usr/sbin/mariadbd", "--no-defaults", f"--datadir={workdir}/db", f"--socket={workdir}/db.sock", "--skip-innodb"]
    database += ["--skip-networking", "--skip-grant-tables", "--default-storage-engine=MyISAM", f"--user={getpass.getuser()}"]
    database += ["--sql-mode=", "--skip-sync-frm"]
    options = ["opcache.enable_cli=1", "allow_url_fopen=0", f"session.save_path={workdir}/sessions", "date.timezone=UTC"]
    options += [f"disable_functions={','.join(BARRED)}", f"auto_prepend_file={workdir}/barred.php"]
    server = ["php", *(f"-d{option}" for option in options), "-S", f"127.0.0.1:{port}", "-t", site]
    tasks = [look_up_asset, change_postal_code, delete_site, create_user, change_settings, disable_devices, open_branch]
    tasks += [edit_missing_device]
    with kit.process(database), kit.process(server, port, env={**os.environ, "PHP_CLI_SERVER_WORKERS": "3"}):
        kit.wait_until((workdir / "db.sock").exists)
        url = f"http://127.0.0.1:{port}/enter.php"
        yield {task.__name__: partial(lambda task, rng: task(Network(workdir, url, rng), rng), task) for task in tasks}
