"""Random words and values."""

import string
from functools import cache
from pathlib import Path
from random import Random

from pages import vocabulary

SYLLABLES = "a e i o u al an ar el en er il in is ol on or ul um us ba ca da fe gi ho ju ki la le li lo ma mi na ne no pa qui ra re ri sa se si ta te ti tu va vi wa xe ya zo ll tt ss ck th sh".split()  # noqa: E501
RARE_LETTERS = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœšžčćłńśźżęąěřůğışőű"
SIGNS = string.punctuation + "€£¥©®°±×÷«»–—‘’“”•…‹›→←§¿¡"


@cache
def dictionary(language: str) -> list[str]:
    words = Path("/usr/share/dict", language).read_text().split()
    return [word for word in words if len(word) <= 12 and "'" not in word]


@cache
def interface_words() -> list[str]:
    fields = [group for groups in vocabulary.FIELDS.values() for group in groups]
    phrases = [p for group in vocabulary.ACTIONS + vocabulary.SECTIONS + vocabulary.TOGGLES + fields for p in group]
    small = "the a of to and in is it for on with as at by this that you your or from be are was not I if all will".split()
    return sorted({word.lower().strip("~") for p in phrases + vocabulary.NOTICES for word in p.split()}) + small * 12


def invented(rng: Random) -> str:
    return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4)))


def word(rng: Random) -> str:
    draw = rng.random()
    if draw < 0.35:
        return rng.choice(interface_words())
    if draw < 0.72:
        return rng.choice(dictionary("american-english"))
    if draw < 0.82:
        return rng.choice(dictionary(rng.choice(["french", "ngerman", "spanish"])))
    if draw < 0.84:
        stem = invented(rng)
        return stem[:2] + rng.choice(RARE_LETTERS) + stem[2:]
    return invented(rng) if draw < 0.96 else scramble(rng)


def scramble(rng: Random) -> str:
    return "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(2, 7)))


def ideographs(rng: Random) -> str:
    return "".join(chr(rng.randint(0x4E00, 0x9FA0)) for _ in range(rng.randint(2, 6)))


def title(rng: Random, most: int = 3) -> str:
    words = " ".join(word(rng) for _ in range(rng.randint(1, most)))
    return rng.choice([words.capitalize(), words.capitalize(), words.title(), words])


def sentence(rng: Random, most: int = 10) -> str:
    def token() -> str:
        draw = rng.random()
        if draw < 0.8:
            return word(rng) + rng.choice([""] * 14 + [",", ".", ":", ";", "’s", "'s", "?", "!"])
        if draw < 0.86:
            pair = rng.choice(["()", '""', "“”", "[]", "''", "<>", "{}", "«»", "‘’"])
            return pair[0] + word(rng) + pair[1]
        if draw < 0.92:
            return rng.choice([rng.choice(SIGNS), word(rng) + rng.choice(SIGNS) + word(rng), word(rng).upper()])
        return value(rng, rng.choice(["number", "amount", "code", "date", "time", "email", "url"]))

    text = " ".join(token() for _ in range(rng.randint(2, most)))
    return text[0].upper() + text[1:] + rng.choice([".", ".", ""])


def value(rng: Random, sort: str) -> str:
    if sort in vocabulary.CHOICES:
        return rng.choice(vocabulary.CHOICES[sort].split(","))
    number, surname = rng.randint, invented(rng).capitalize()
    day, month, year = number(1, 28), number(1, 12), number(1950, 2035)
    named = vocabulary.MONTHS[month - 1]
    capitals = "".join(rng.choices(string.ascii_uppercase, k=number(1, 4)))
    spellings = {
        "person": [f"{rng.choice(vocabulary.GIVEN_NAMES)} {surname}", surname],
        "company": [f"{surname} {rng.choice(['Ltd', 'GmbH', '& Co.', 'Inc.', word(rng).capitalize()])}"],
        "email": [f"{invented(rng)}{rng.choice(['', '.', '_'])}{word(rng)}@{invented(rng)}.{rng.choice(['com', 'org'])}"],
        "phone": [f"+{number(1, 99)} {number(100, 999)} {number(10000, 999999)}", f"({number(100, 999)}) 555-{year}"],
        "user": [invented(rng), f"{invented(rng)}{number(1, 99)}", f"@{invented(rng)}"],
        "password": [scramble(rng) + scramble(rng)],
        "date": [
            f"{year}-{month:02}-{day:02}",
            f"{month:02}/{day:02}/{year}",
            f"{day}.{month}.{year}",
            f"{day} {named} {year}",
            f"{named[:3]}. {day}, {year}",
        ],
        "time": [f"{number(0, 23):02}:{number(0, 59):02}", f"{month}:{number(0, 59):02} {rng.choice(['AM', 'pm'])}"],
        "number": [str(number(0, 9)), str(number(-20, 120)), str(number(100, 99999)), f"{number(0, 100)}%"],
        "amount": [f"{rng.choice(['$', '€', '£', ''])}{number(1, 500000) / 100:,.2f}"],
        "code": [f"{capitals}-{number(10, 99999)}", f"#{number(1, 9999)}", scramble(rng).upper(), scramble(rng)],
        "street": [f"{number(1, 300)} {surname} {rng.choice(['Street', 'Rd', 'Ave.'])}"],
        "url": [f"{rng.choice(['https://', 'www.', 'http://www.'])}{invented(rng)}.com/{word(rng)}", f"/usr/{word(rng)}"],
        "sentence": [title(rng, 4), f"{word(rng)}.{rng.choice(['txt', 'pdf', 'png', 'docx'])}"],
    }
    return rng.choice(spellings[sort])
