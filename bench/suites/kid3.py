"""Kid3 (Qt), an audio tagger, on a folder of a folk club's recordings; the wording of the tasks is model-written."""

from __future__ import annotations

from collections.abc import Callable
from configparser import RawConfigParser
from contextlib import AbstractContextManager
from pathlib import Path
from random import Random

import kit

from suites._screen import Move, Screen, offer

TITLES = (
    "Amber Fields, Barley Moon, Copper Kettle, Distant Bells, Evening Ferry, Frost Fair, Granite Steps, Harbour Lights, "
    "Iron Bridge, Juniper Lane, Lantern Waltz, Miller's Reel, Northern Mail, Orchard Gate, Paper Boats, Quarry Road"
).split(", ")
BANDS = ["The Tin Larks", "Marram Grass", "Slate Quartet", "The Night Carters", "Hollow Oak", "Saltmarsh Trio"]
ALBUMS = ["Live at the Granary", "Winter Evenings", "Songs from the Towpath", "Market Day", "The Attic Tapes"]
PEOPLE = ["Nora Quill", "Tomas Reyes", "Ingrid Holm", "Owen Pryce", "Leila Haddad", "Callum Birch"]
SILENCE = (b"\xff\xfb\x10\xc0" + bytes(100)) * 80  # Two seconds of MPEG-1 layer 3: 32 kbit/s, 44.1 kHz, mono.
Tag = dict[str, str]
"""The texts of an ID3v2.3 tag, by frame identifier."""


def encode(tag: Tag) -> bytes:
    frames = b""
    for key, text in tag.items():
        body = (b"\0eng\0" if key == "COMM" else b"\0") + text.encode("latin-1")
        frames += key.encode() + len(body).to_bytes(4, "big") + b"\0\0" + body
    return b"ID3\3\0\0" + bytes(len(frames) >> shift & 127 for shift in (21, 14, 7, 0)) + frames + SILENCE


def decode(data: bytes) -> Tag:
    """Leaves out empty frames, and the zeros with which a track number may be padded."""
    tag, at = {}, 10
    while data.startswith(b"ID3") and (key := data[at : at + 4]).isalnum():
        end = at + 10 + int.from_bytes(data[at + 4 : at + 8], "big")
        body = data[at + (14 if key == b"COMM" else 11) : end]
        text = body.decode("utf-16" if data[at + 10] == 1 else "latin-1", "replace").strip("\0\ufeff ")
        if text:
            tag[key.decode()] = "/".join(part.lstrip("0") for part in text.split("/")) if key == b"TRCK" else text
        at = end
    return tag


class Album:
    """Newly drawn MP3 files, open in the program, and the names and tags that they are expected to end with."""

    def __init__(self, screen: Screen, rng: Random) -> None:
        self.screen, self.folder = screen, screen.home / "Recordings"
        self.unused, *titles = rng.sample(TITLES, 8)
        shared = {"TPE1": rng.choice(BANDS), "TALB": rng.choice(ALBUMS), "TYER": str(rng.randint(1995, 2015)), "TCON": "Folk"}
        self.tags: dict[str, Tag] = {}
        self.folder.mkdir()
        for track, (title, tempo) in enumerate(zip(sorted(titles), rng.sample(range(64, 180), 7), strict=True), 1):
            tag = shared | {"TIT2": title, "TRCK": str(track), "TBPM": str(tempo), "COMM": "Rough mix"}
            self.tags[f"{title}.mp3"] = tag
            (self.folder / f"{title}.mp3").write_bytes(encode(tag))
        self.names, self.voice = list(self.tags), rng.randrange(2)
        screen.show("Kid3", "kid3-qt", self.folder)

    def pick(self, name: str) -> Move:
        return (100, 108 + 18 * self.names.index(name))

    def trial(
        self, steps: list[str], goal: str, moves: list[Move], also: Callable[[], bool] = lambda: True, answer: object = None
    ) -> kit.Trial:
        def holds() -> bool:
            try:
                files = {path.name: path.read_bytes() for path in self.folder.glob("*.mp3")}
            except FileNotFoundError:  # The program is still renaming a file.
                return False
            # An ID3v1 tag ("Tag 1"), which no task asks for, would come after the sound.
            intact = all(data.endswith(SILENCE) for data in files.values())
            return intact and {name: decode(data) for name, data in files.items()} == self.tags and also()

        return self.screen.trial(steps[self.voice], goal, holds, moves, answer)


def read_ini(path: Path) -> dict[str, dict[str, str]]:
    """The sections of a file, with their keys in lower case; none if the file is missing."""
    parser = RawConfigParser(delimiters="=", strict=False)
    parser.read(path)
    return {section: dict(parser[section]) for section in parser.sections()}


def cell(row: str) -> Move:
    return (800, 284 + 30 * ["Title", "Artist", "Album", "Comment", "Date", "Track Number", "Genre", "BPM"].index(row))


def look_up_tempo(album: Album, rng: Random) -> kit.Trial:
    name = rng.choice(album.names)
    title, tempo = album.tags[name]["TIT2"], album.tags[name]["TBPM"]
    steps = [
        f"The dance caller wants to know how fast {title} goes. If you click {name} in the list on the left, its tags come up on "
        "the right, and the tempo is in the row called BPM. What does it say?",
        f"1. Select {name} in the file list.\n2. Report the BPM value shown under Tag 2.",
    ]
    return album.trial(steps, f"Tell me the BPM of {name}.", [album.pick(name), cell("BPM"), "<ctrl+c>"], answer=tempo)


def correct_title(album: Album, rng: Random) -> kit.Trial:
    name, title = rng.choice(album.names), album.unused
    album.tags[name]["TIT2"] = title
    steps = [
        f"The band tell me we have one of their tunes down under the wrong title. Click {name} on the left, then replace what is in "
        f'the Title row with "{title}" and press Enter. The file name can stay as it is. Save with Ctrl+S when you\'re done.',
        f"Select {name}. Set Title to {title}, Enter. File > Save.",
    ]
    goal = f'The file {name} should be saved with the title "{title}", under the same file name.'
    return album.trial(steps, goal, [album.pick(name), cell("Title"), title, "<Return>", "<ctrl+s>"])


def redate_all(album: Album, rng: Random) -> kit.Trial:
    year = str(rng.randint(2016, 2025))
    for tag in album.tags.values():
        tag["TYER"] = year
    steps = [
        f"These were all recorded in {year}, but they came to us with the wrong year. There's no need to go through them one by one: "
        f"use Select All in the Edit menu, put {year} in the Date row on the right and press Enter, and then save from the File menu.",
        f"1. Edit > Select All\n2. Date: {year}\n3. Press Enter.\n4. Ctrl+S",
    ]
    goal = f"All the files in the open folder should be saved with {year} as the date in their tags."
    return album.trial(steps, goal, ["<alt+a>", cell("Date"), year, "<Return>", "<ctrl+s>"])


def number_tracks(album: Album, rng: Random) -> kit.Trial:
    first, total = rng.randint(8, 14), rng.randint(21, 30)
    for track, tag in enumerate(album.tags.values(), first):
        tag["TRCK"] = f"{track}/{total}"
    steps = [
        "This folder is the middle part of a longer concert, so its numbering shouldn't begin at one. Select all the files (Edit menu) "
        f"and open Number Tracks from the Tools menu. Make the start number {first} and switch the destination to Tag 2, then tick "
        f'"Total number of tracks" and set it to {total}. After you click OK, remember to save.',
        f"1. Edit > Select All\n2. Tools > Number Tracks\n3. Start number: {first}\n4. Destination: Tag 2\n"
        f"5. Tick Total number of tracks and enter {total} next to it.\n6. OK\n7. File > Save",
    ]
    goal = (
        f"In the order listed, the files should be saved with track numbers that count up from {first}, out of a total of {total} "
        "tracks, in Tag 2 only."
    )
    moves: list[Move] = [
        "<alt+a>",
        "<alt+t n>",
        (562, 326),
        "<ctrl+a>",
        str(first),
        "<Tab Down>",
        (436, 382),
        "<Tab>",
        str(total),
    ]
    return album.trial(steps, goal, [*moves, (705, 412), "<ctrl+s>"])


def create_playlist(album: Album, rng: Random) -> kit.Trial:
    def written() -> bool:
        file = album.folder / "Recordings.pls"
        paths = [path for key, path in read_ini(file).get("playlist", {}).items() if key.startswith("file")]
        others = [path for path in album.folder.iterdir() if path.suffix != ".mp3"]
        return others == [file] and paths == [str(album.folder / name) for name in album.names]

    steps = [
        "The player in the bar only reads PLS playlists, and it can't find the tunes without their full paths. Go to Create Playlist in "
        'the File menu, change the format under Playlist Content from M3U to PLS, and choose "Use full path for files in playlist". '
        "Everything else is fine as it is, so just click OK.",
        "File > Create Playlist. Under Playlist Content, set Format to PLS. Select Use full path for files in playlist. OK.",
    ]
    goal = "The open folder should contain a PLS playlist, named after the folder, that lists all its tracks by their full paths."
    return album.trial(steps, goal, ["<alt+f c>", (750, 331), "<Down Return>", (386, 488), (766, 592)], written)


def change_preferences(album: Album, rng: Random) -> kit.Trial:
    options = [
        ("preservetime", "Preserve file timestamp", (286, 282), "true"),
        ("showhiddenfiles", "Show hidden files", (725, 267), "true"),
        ("loadlastopenedfile", "Load last-opened files", (286, 196), "false"),
    ]
    key, label, box, value = rng.choice(options)
    cover = rng.choice(["cover.jpg", "front.jpg", "sleeve.png", "artwork.png"])
    wanted = {"preservetime": "false", "showhiddenfiles": "false", "loadlastopenedfile": "true", "markchanges": "true"}
    wanted |= {key: value, "defaultcoverfilename": cover}
    verb, state = ("tick", "on") if value == "true" else ("untick", "off")

    def stored() -> bool:
        return wanted.items() <= read_ini(album.screen.home / ".config/Kid3/Kid3.conf").get("Files", {}).items()

    steps = [
        "Let's set this copy up like the one in the office. Open Configure Kid3 from the Settings menu and go to the Files tab. There, "
        f'{verb} "{label}", and change the filename for cover to {cover}, which is what our website looks for. Confirm with OK.',
        f"1. Settings > Configure Kid3\n2. Files tab\n3. {verb.capitalize()} {label}.\n4. Filename for cover: {cover}\n5. OK",
    ]
    goal = f'Kid3 should have the option "{label}" {state}, and "{cover}" as its file name for covers.'
    return album.trial(steps, goal, [(260, 58), (331, 118), box, (600, 337), "<ctrl+a>", cover, (877, 623)], stored)


def prepare_release(album: Album, rng: Random) -> kit.Trial:
    credited, cleaned, renamed = rng.sample(album.names, 3)
    composer, guest = rng.sample(PEOPLE, 2)
    new = renamed.replace(".mp3", f" {rng.choice(['encore', 'live', 'reprise'])}.mp3")
    album.tags[credited]["TCOM"] = composer
    del album.tags[cleaned]["COMM"]
    album.tags[new] = album.tags.pop(renamed) | {"TPE1": guest}
    steps = [
        f"A few things need fixing before these go out to the members. {credited} has no composer yet, so select it, click Add beside "
        f'the tag table, choose Composer and click OK, then type "{composer}" as the text and click OK again. Next, {cleaned} is the '
        f"final mix now: select it, click its Comment row and use the Delete button. Lastly, {renamed} was a guest spot, so on that "
        f'one change the Artist to "{guest}" and the Name at the top to "{new}". One save at the end covers all three.',
        f"1. Select {credited}.\n2. Click Add, pick Composer, OK.\n3. Text: {composer}\n4. OK\n5. Select {cleaned}.\n"
        f"6. Click the Comment row, then the Delete button.\n7. Select {renamed}.\n8. Artist: {guest}\n9. Name: {new}\n10. File > Save",
    ]
    goal = (
        f'{credited} should have "{composer}" as its composer, {cleaned} should have no comment, and {renamed} should have the artist '
        f'"{guest}" and the file name "{new}", all saved.'
    )
    moves: list[Move] = [album.pick(credited), (1220, 432), "Composer", "<Return>", composer, (755, 503)]
    moves += [album.pick(cleaned), cell("Comment"), (1220, 461)]
    moves += [album.pick(renamed), cell("Artist"), guest, "<Return>", (900, 131), "<ctrl+a>", new, "<ctrl+s>"]
    return album.trial(steps, goal, moves)


def start(workdir: Path) -> AbstractContextManager[kit.Tasks]:
    tasks = [look_up_tempo, correct_title, redate_all, number_tracks, create_playlist, change_preferences, prepare_release]
    return offer(workdir, Album, tasks, "kid3-qt")
