"""What windows hold. Each fills its room."""

from dataclasses import replace

from scenery import materials
from scenery.canvas import Box
from scenery.painter import WHITE, Painter, hsl

KEYS = [*"0123456789", *"+−×÷=" * 3, *".%()/*-,", "C", "CE", "±", "+/-", "1/x", "sin", "log", "MR", "M+", "00"]


def launchers(p: Painter, room: Box, on_wallpaper: bool = False) -> None:
    size, shadow = p.rng.choice([32, 32, 40, 48, 48, 56, 64]), p.rng.choice([0.6, 1, 1.5, 2]) * on_wallpaper
    for column in room.columns(max(size + p.rng.randint(24, 50), 6 * p.size)):
        for cell in column.rows(size + 4.2 * p.size):
            if p.chance(0.8):
                folder = materials.icons_meaning(p.rng.choice(["folder", "file"]))
                icon = p.rng.choice(materials.program_icons() if on_wallpaper or p.chance(0.5) else folder)
                if p.chance(0.08):
                    p.canvas.fill(cell.inset(2, 0), p.link, 2, 0.35)
                p.canvas.icon(icon, cell.left + cell.width / 2, cell.top + 3 + size / 2, size, WHITE if on_wallpaper else p.ink)
                for row in cell.inset(5, 0).cut_top(size + 5)[1].rows(1.3 * p.size)[: p.rng.randint(1, 2)]:
                    p.canvas.text(p.words(), row, p.face, WHITE if on_wallpaper else p.ink, 0.5, shadow=shadow)


def hero(p: Painter, room: Box) -> None:
    """A photograph under a headline and a search bar."""
    p.canvas.fill(room, materials.photograph(p.rng, room.width, room.height))
    if p.chance(0.4):
        p.canvas.fill(room, (0, 0, 0), opacity=p.rng.uniform(0.15, 0.5))
    p.radius = p.rng.choice([p.radius, 30])
    for row in room.inset(round(room.width * p.rng.uniform(0.03, 0.25)), 8).rows(p.size * p.rng.uniform(4.5, 7)):
        sort = p.rng.choice(["headline", "bar", "bar", "chips", "nothing"])
        bar = Box.at(row.left, row.top + 4, row.width, p.size * p.rng.uniform(2.2, 4))
        if sort == "headline":
            face = p.sized(p.rng.uniform(1.2, 3.2), p.chance(0.7))
            p.canvas.text(p.words(4), row, face, WHITE, p.rng.choice([0, 0.5]), heading=True, shadow=p.rng.choice([1, 2]))
        elif sort == "bar" and row.width > 16 * p.size:
            search_bar(p, bar)
        elif sort == "chips":
            for cell in bar._replace(bottom=bar.top + p.height).columns(p.size * p.rng.uniform(6, 11))[:4]:
                p.button(cell.inset(4, 0))


def search_bar(p: Painter, bar: Box) -> None:
    if p.chance(0.5):
        wide = p.chance(0.5)
        bar, key = bar.cut_left(bar.width - (6 * p.size if wide else 1.2 * bar.height))
        p.button(key.cut_left(p.rng.choice([0, 0, 4]))[1], None if wide else "")
    if bar.width > 30 * p.size and p.chance(0.2):
        scope, bar = bar.cut_left(8 * p.size)
        p.select(scope)
    parts = p.rng.choice([1, 1, 1, 2, 3]) if bar.width > 36 * p.size else 1
    for part in bar.columns(bar.width // parts):
        p.field(part.inset(2 * (parts > 1), 0), before=p.rng.randint(0, 1), after=p.rng.choice([0, 0, 1, 2]) * (parts == 1))


def cards(p: Painter, room: Box) -> None:
    width = min(p.rng.randint(130, 280), room.width)
    tall = round(width * p.rng.uniform(0.4, 0.9))
    for cell in (cell.inset(8, 6) for column in room.columns(width) for cell in column.rows(tall + 7 * p.size + p.height)):
        picture, rest = cell.cut_top(tall)
        if p.chance(0.75) or tall < 90:
            p.canvas.fill(picture, materials.photograph(p.rng, picture.width, tall), min(p.radius, 10))
        else:
            # A thing for sale, cut out.
            ware = p.rng.choice(materials.program_icons()).drawn(min(tall, picture.width), p.accent)
            p.canvas.picture.paste(materials.photograph(p.rng, *ware.size), picture[:2], ware)
        if p.chance(0.3):
            badge = Box.at(picture.right - 4 * p.size - 4, picture.bottom - 1.5 * p.size - 4, 4 * p.size, 1.5 * p.size)
            p.canvas.fill(badge, (0, 0, 0), 3, 0.6)
            p.canvas.text(f"{p.rng.randint(0, 59)}:{p.rng.randint(10, 59)}", badge, p.sized(0.9), WHITE, 0.5)
        name, about, price, *_ = rest.rows(1.9 * p.size)
        p.canvas.text(p.words(5), name, p.sized(1.1, p.chance(0.4)), p.link, link=True, underline=p.chance(0.2))
        p.canvas.text(p.words(5), about, p.sized(0.9), p.towards_ink(0.7))
        p.canvas.text(materials.value(p.rng), price, p.sized(1.3, True), p.ink)
        if p.chance(0.4):
            p.button(cell._replace(top=cell.bottom - p.height))


def keypad(p: Painter, room: Box) -> None:
    room = room._replace(right=min(room.right, room.left + 420), bottom=min(room.bottom, room.top + 480))
    display, keys = room.inset(6, 4).cut_top(4.5 * p.size)
    p.canvas.fill(room, p.tint)
    p.canvas.text(str(p.rng.randint(0, 10 ** p.rng.randint(1, 6))), display, p.sized(p.rng.uniform(1.5, 3.4), True), p.ink, 1)
    gap, face = p.rng.choice([1, 1, 2, 3]), p.sized(p.rng.uniform(1, 1.7), p.chance(0.2))
    paint, outlined = p.well if p.well != p.tint else p.paper, p.chance(0.5)
    for row in keys.rows(p.size * p.rng.uniform(2.6, 4.6)):
        for cell in (cell.inset(gap, gap) for cell in row.columns(max(keys.width // 5, 4 * p.size))):
            paper, ink = (p.accent, WHITE) if p.chance(0.1) else (paint, p.ink)
            p.canvas.fill(cell, paper, min(p.radius, 6))
            if outlined:
                p.canvas.outline(cell, p.line, min(p.radius, 6))
            p.canvas.mark("button", cell, disabled=False)
            p.canvas.text(p.rng.choice(KEYS), cell, face, ink, 0.5)


def form(p: Painter, room: Box) -> None:
    labels = p.size * p.rng.uniform(5, 11)
    for row in room.inset(10, 6).rows(p.height + p.rng.randint(5, 16)):
        name, rest = row._replace(bottom=row.top + p.height).cut_left(labels)
        sort = p.rng.choice(["field", "field", "select", "checkbox", "radio", "buttons", "heading"])
        if rest.width < 8 * p.size or sort == "heading":
            p.canvas.text(p.words(3), row, p.sized(1.15, True), p.ink, heading=True)
        elif sort == "buttons":
            for cell in rest.columns(p.size * p.rng.uniform(6, 9))[:4]:
                p.button(cell.inset(4, 0))
        elif sort in ("checkbox", "radio"):
            for cell in row.columns(12 * p.size)[: p.rng.randint(1, 3)]:
                p.toggle(cell._replace(right=cell.right - p.size), sort)
        else:
            p.canvas.text(p.words() + p.rng.choice([":", ""]), name._replace(right=name.right - 6), p.face, p.ink)
            box = rest.cut_left(p.rng.choice([rest.width, p.rng.uniform(6 * p.size, rest.width)]))[0]
            (p.field if sort == "field" else p.select)(box)


def sheet(p: Painter, room: Box) -> None:
    pitch, filled = round(p.size * p.rng.uniform(1.3, 1.9)), p.rng.uniform(0.1, 0.9)
    p.canvas.fill(room, p.well)
    numbers, cells = room.cut_left(3 * p.size)
    p.canvas.fill(numbers, p.tint)
    p.canvas.fill(room.cut_top(pitch)[0], p.tint)
    for number, row in enumerate(room.rows(pitch)):
        p.canvas.fill(row._replace(top=row.bottom - 1), p.towards_ink(0.2))
        p.canvas.text(str(number or ""), row.cut_left(numbers.width)[0], p.face, p.ink, 0.5)
    for letter, column in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", cells.columns(p.size * p.rng.uniform(4.5, 9)), strict=False):
        p.canvas.fill(column.cut_left(1)[0], p.towards_ink(0.2))
        worded, rows = p.chance(0.5), column.inset(3, 0).rows(pitch)
        p.canvas.text(letter, rows[0], p.face, p.ink, 0.5)
        for row in rows[1 : round(filled * len(rows))] * p.chance(0.6):
            p.canvas.text(p.words() if worded else materials.value(p.rng), row, p.face, p.ink, not worded)


def listing(p: Painter, room: Box) -> None:
    """A menu, a sidebar or a list of files."""
    pictured, detailed = p.chance(0.7), p.chance(0.5) and room.width > 16 * p.size
    for row in room.inset(2, 3).rows(max(p.size * p.rng.uniform(1.4, 2.8), p.icon_size + 2)):
        ink = p.faint if p.chance(0.08) else p.ink
        if p.chance(0.1):
            paper, ink = p.rng.choice([(p.accent, WHITE), (p.tint, p.ink)])
            p.canvas.fill(row, paper)
        elif p.chance(0.1):
            p.canvas.fill(row.cut_top(1)[0], p.line)
        name, detail = row.inset(6, 0).cut_left(row.width * (0.6 if detailed else 0.9))
        if pictured and p.chance(0.85):
            p.canvas.icon(p.pick(), name.left + p.icon_size / 2, row.middle, p.icon_size, ink)
        p.canvas.text(p.words(3), name.cut_left(pictured * 1.5 * p.icon_size)[1], p.face, ink)
        if detailed and p.chance(0.6):
            shortcut = f"{p.rng.choice(['Ctrl', 'Alt', 'Shift+Ctrl'])}+{chr(p.rng.randint(65, 90))}"
            p.canvas.text(p.rng.choice([shortcut, materials.value(p.rng)]), detail.inset(p.size, 0), p.face, ink, 1)


def prose(p: Painter, room: Box) -> None:
    is_code = p.chance(0.25)
    face = replace(p.face, family="DejaVuSansMono") if is_code else p.face
    for row in room.inset(10, 6).rows(p.size * p.rng.uniform(1.3, 1.8))[:16]:
        line = row.cut_left(min(row.width, 50 * p.size) * p.rng.uniform(0.3, 1))[0]
        if p.chance(0.2):
            continue
        if is_code:
            ink = hsl(p.rng.random(), p.rng.random(), 0.7 if p.is_dark else 0.3)
            p.canvas.text(materials.prose(p.rng, 5), line.cut_left(p.rng.randint(0, 2) * 2 * p.size)[1], face, ink)
        elif p.chance(0.25):
            p.canvas.text(p.words(7), line, p.sized(1.15), p.link, link=True, underline=p.chance(0.5))
        else:
            p.canvas.text(materials.ideographs(p.rng, 40) if p.ideographic else materials.prose(p.rng, 14), line, face, p.ink)
