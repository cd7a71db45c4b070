"""The bars along the edges of windows and screens. Each draws itself at the top of its room, and gives the rest."""

from scenery import materials
from scenery.canvas import Box
from scenery.painter import Painter, gradient, mix


def strip(p: Painter, room: Box, height: float) -> tuple[Box, Box]:
    bar, rest = room.cut_top(height)
    paper = p.rng.choice([p.paper, p.paper, p.tint])
    p.canvas.fill(bar, gradient(bar, paper, mix(paper, p.ink, 0.1)) if p.chance(0.2) else paper)
    if p.chance(0.5):
        p.canvas.fill(bar._replace(top=bar.bottom - 1), p.line)
    return bar.inset(p.rng.randint(3, 10), 0), rest


def title(p: Painter, room: Box) -> Box:
    bar, rest = strip(p, room, p.size * p.rng.uniform(1.6, 2.6))
    pitch = p.size * p.rng.uniform(1.4, 3.6)
    for place, word in enumerate(["close", p.rng.choice(["restore", "maximize"]), "minus"][: p.rng.choice([1, 3, 3])]):
        p.icon(bar.right - (place + 0.5) * pitch, bar.middle, word, 0.75)
    p.canvas.icon(p.rng.choice(materials.program_icons()), bar.left + 8, bar.middle, 16, p.ink)
    text = f"{p.words(3)} {p.rng.choice('-—')} {p.words()}"
    middle = bar._replace(left=bar.left + 22, right=round(bar.right - 3 * pitch))
    p.canvas.text(text, middle, p.sized(1, p.chance(0.3)), p.ink, p.rng.choice([0, 0.5]))
    return rest


def menus(p: Painter, room: Box) -> Box:
    bar, rest = strip(p, room, p.size * p.rng.uniform(1.6, 2.4))
    left, gap, underline = float(bar.left), p.size * p.rng.uniform(0.95, 2), p.chance(0.3) * 0.2
    for _ in range(p.rng.randint(3, 11)):
        left = p.canvas.text(p.words(1), bar._replace(left=round(left)), p.face, p.ink, underline=underline) + gap
    return rest


def tools(p: Painter, room: Box) -> Box:
    captioned, pitch = p.chance(0.15), p.icon_size * p.rng.uniform(1.2, 2.1)
    bar, rest = strip(p, room, max(p.icon_size * p.rng.uniform(1.4, 2.1), p.size * 2.1) + captioned * 1.6 * p.size)
    while bar.width > 12 * p.size and p.chance(0.97):
        sort = p.rng.choices(["icon", "split", "pressed", "line", "select", "field", "named"], [14, 2, 0.6, 2, 0.8, 0.5, 1])[0]
        if captioned:
            cell, bar = bar.cut_left(5 * p.size)
            p.icon(cell.left + cell.width / 2, cell.top + 0.8 * p.icon_size + 1, scale=1.2)
            p.canvas.text(p.words(1), cell.inset(6, 0)._replace(top=cell.bottom - 2 * p.size), p.sized(0.9), p.ink, 0.5)
        elif sort in ("select", "field"):
            cell, bar = bar.cut_left(p.size * p.rng.uniform(5 if sort == "select" else 3.5, 12))
            if sort == "select":
                p.select(cell.inset(3, 2))
            else:
                p.field(cell.inset(3, 2), str(p.rng.randint(1, 120)))
        elif sort == "line":
            cell, bar = bar.cut_left(9)
            p.canvas.fill(cell.inset(4, 4), p.line)
        elif sort == "pressed":
            cell, bar = bar.cut_left(bar.height)
            p.button(cell.inset(1, 1), "")
        else:
            cell, bar = bar.cut_left(pitch)
            p.icon(cell.left + pitch / 2, cell.middle)
            if sort == "split":
                p.icon(bar.left + 4, cell.middle, "down arrow", 0.55)
                bar = bar.cut_left(13)[1]
            elif sort == "named":
                bar = bar._replace(left=round(p.canvas.text(p.words(), bar, p.face, p.ink)) + p.size)
    return rest


def tabs(p: Painter, room: Box) -> Box:
    bar, rest = room.cut_top(p.size * p.rng.uniform(2.1, 3))
    p.canvas.fill(bar, p.towards_ink(p.rng.uniform(0.08, 0.25)))
    cells = bar._replace(top=bar.top + 3).inset(6, 0).columns(p.size * p.rng.uniform(9, 18))[: p.rng.randint(1, 5)]
    for cell in cells:
        if cell is cells[0] or p.chance(0.2):
            p.canvas.fill(cell, p.paper, min(p.radius, 6))
        else:
            p.canvas.fill(Box.at(cell.right - 1, cell.top + 5, 1, cell.height - 10), p.faint)
        p.canvas.mark("tab", cell)
        p.canvas.icon(p.rng.choice(materials.program_icons()), cell.left + 15, cell.middle, 16, p.ink)
        p.canvas.text(p.words(4), cell.inset(30, 0), p.face, p.ink)
        p.icon(cell.right - 14, cell.middle, "close", 0.7)
    if cells and cells[-1].right + 30 < bar.right:
        p.icon(cells[-1].right + 18, bar.middle, "add")
    return rest


def address(p: Painter, room: Box) -> Box:
    bar, rest = strip(p, room, p.height + 10)
    pitch, before, after = 2 * p.icon_size, p.rng.randint(2, 4), p.rng.randint(1, 4)
    if (before + after + 8) * pitch < bar.width:
        for place, word in enumerate(["left arrow", "right arrow", "refresh", "home"][:before]):
            p.icon(bar.left + (place + 0.5) * pitch, bar.middle, word)
        for place in range(after):
            p.icon(bar.right - (place + 0.5) * pitch, bar.middle)
        bar = bar._replace(left=bar.left + before * pitch + p.rng.randint(2, 50), right=bar.right - after * pitch - 4)
    path = "/".join(materials.label(p.rng, 1).lower() for _ in range(p.rng.randint(1, 7)))
    typed = f"{p.rng.choice(['https://', 'https://www.', ''])}{path.replace('/', '.com/', 1)}" * p.chance(0.7)
    p.field(bar.inset(0, 5), typed, p.rng.randint(0, 2), p.rng.randint(0, 3) * (bar.width > 400))
    return rest


def tasks(p: Painter, bar: Box) -> None:
    p.canvas.cover(bar)
    p.canvas.fill(bar, gradient(bar, p.tint, p.paper) if p.chance(0.4) else p.paper, opacity=p.rng.choice([1, 1, 0.85]))
    left, tray = bar.cut_left(bar.width - 17 * p.size)
    size, pitch = round(bar.height * p.rng.uniform(0.5, 0.75)), bar.height * p.rng.uniform(1, 1.3)
    for place in range(p.rng.randint(2, 9)):
        cell, left = left.cut_left(pitch)
        icon = p.rng.choice(materials.icons_meaning("Windows") if place == 0 and p.chance(0.5) else materials.program_icons())
        p.canvas.icon(icon, cell.left + pitch / 2, bar.middle, size, p.ink)
        if place == 0 and p.chance(0.4):
            cell, left = left.cut_left(p.rng.randint(160, 300))
            p.field(cell.inset(0, p.rng.choice([0, bar.height // 8])), before=1)
    for cell in left.columns(13 * p.size)[: p.rng.randint(0, 3)]:
        p.button(cell.inset(2, 2))
    for cell in tray.columns(1.9 * p.size)[:5]:
        p.icon(cell.left + p.size, bar.middle, p.rng.choice(["", "", "wifi", "volume", "battery", "up arrow"]), 0.9)
    for row in tray.cut_left(10 * p.size)[1].rows(bar.height // (1 + (bar.height > 3 * p.size))):
        p.canvas.text(materials.value(p.rng), row.inset(4, 0), p.sized(0.9), p.ink, 1)
