"""Icons by what they mean, and made-up photographs."""

import json
import re
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from common.paths import PACKAGES, WORK

# The words that people use for an icon, then after `=` the names that icon sets give it. Model-written.
MEANINGS = """
search,magnifying glass,find = search magnify magnifying-glass magnifier zoom system-search edit-find
close,x,dismiss = close x xmark x-mark times cross dismiss x-lg window-close x-circle close-circle times-circle cancel
delete,trash,bin,remove = edit-delete trash delete trash-can trash-alt trash3 trash-2 bin delete-bin trash-o user-trash bin-closed
edit,pencil,rename = document-edit edit-rename edit pencil pen pencil-alt pencil-square pen-to-square edit-2 pencil-simple square-pen
add,plus,new = plus add plus-lg plus-circle add-circle circle-plus list-add plus-square square-plus
minus,remove,minimize = minus dash subtract minus-circle circle-minus list-remove dash-lg minus-square window-minimize
settings,gear,preferences = configure settings-configure settings cog gear cog-6-tooth gear-six preferences-system emblem-system
menu,hamburger = open-menu application-menu menu bars navicon bars-3 three-bars navigation
more,three dots,options = view-more overflow-menu dots-vertical dots-horizontal ellipsis ellipsis-vertical ellipsis-h ellipsis-v three-dots three-dots-vertical more-vert more-horiz more-horizontal more-vertical dots-three dots kebab-horizontal more-2
home,house = user-home home house go-home home-2 house-door
user,account,profile = user person account user-circle account-circle person-circle circle-user
star,favourite,bookmark,important = starred non-starred star star-o star-border rate
heart,like,favourite = heart favorite heart-o emblem-favorite
thumbs up,like = thumb-up thumbs-up hand-thumbs-up thumb-like thumbsup thumbs-o-up hand-thumb-up
reply = reply arrow-reply mail-reply-sender arrow-bend-up-left corner-up-left reply-all
forward,share = share-forward arrow-forward-up arrow-bend-up-right corner-up-right mail-forward share-fat
share = share-variant share-alt share-nodes share-2 share-social share-network share-android
repost,retweet,repeat = retweet repeat repeat-2 arrow-repeat-all repeat-variant
comment,message,reply,chat = comment chat message chatbubble comment-o message-circle message-square chat-bubble-left
mail,email,envelope = mail email envelope envelope-o internet-mail envelope-simple
send,paper plane = send paper-plane send-plane paper-airplane paper-plane-right send-horizontal
right arrow,next,forward = pan-end arrow-right chevron-right caret-right angle-right go-next navigate-next next arrow-right-circle arrow-circle-right circle-arrow-right chevron-forward resultset-next circle-chevron-right chevron-circle-right circle-right
left arrow,previous,back = pan-start arrow-left chevron-left caret-left angle-left go-previous arrow-back previous arrow-left-circle arrow-circle-left circle-arrow-left chevron-back resultset-previous circle-chevron-left chevron-circle-left circle-left
up arrow,increase,collapse = pan-up arrow-up chevron-up caret-up angle-up go-up arrow-drop-up expand-less bullet-arrow-up triangle-up
down arrow,dropdown,expand,decrease = pan-down arrow-down chevron-down caret-down angle-down go-down arrow-drop-down expand-more bullet-arrow-down triangle-down
check,tick,yes,done = object-select dialog-ok check checkmark done tick check-lg check-circle circle-check accept checkmark-circle
refresh,reload = refresh reload arrow-clockwise rotate-cw view-refresh sync arrows-rotate arrow-path rotate-right refresh-cw
undo = undo arrow-undo edit-undo arrow-counterclockwise rotate-left undo-2
redo = redo arrow-redo edit-redo redo-2
save,disk = save content-save floppy-disk floppy device-floppy disk document-save floppy-o
print,printer = print printer document-print
download = download arrow-download file-download arrow-down-tray download-simple
upload = upload arrow-upload file-upload arrow-up-tray upload-simple cloud-upload
copy,duplicate = copy content-copy edit-copy page-copy clone files document-duplicate
paste,clipboard = paste clipboard content-paste edit-paste page-paste clipboard-paste
cut,scissors = cut scissors content-cut edit-cut
folder,open = folder folder-open document-open folder-o folder2 file-directory opened-folder
file,document,new = document-new file document file-text page file-earmark text-x-generic page-white file-o description
calendar,date = calendar calendar-days calendar-alt event calendar-month x-office-calendar date calendar-today calendar3
clock,time,history = clock time history schedule clock-o access-time
bell,notifications = bell notifications notification alert-on bell-o
lock = lock lock-closed locked
eye,view,show = eye visibility view
info,information = help-about info information info-circle circle-info information-circle dialog-information
help,question mark = help-contents dialog-question help question question-circle help-circle circle-question help-browser question-mark-circle
warning,error = warning alert-triangle exclamation-triangle triangle-exclamation dialog-warning error alert-circle
filter,funnel = view-filter filter funnel filter-alt
sort = sort arrows-sort arrow-sort arrow-up-down
cart,basket = cart shopping-cart cart-shopping basket shopping-bag
link = insert-link link link-2 link-45deg chain
attach,paperclip = paperclip attach attachment attach-file paper-clip mail-attachment
image,picture,photo = insert-image image photo picture image-x-generic picture-o
camera = camera camera-photo photo-camera
play = play player-play play-arrow media-playback-start control-play play-circle
pause = pause player-pause media-playback-pause control-pause
volume,sound,speaker = volume-up volume-high volume-2 speaker-wave sound audio-volume-high speaker-high speaker-2
microphone,voice = mic microphone audio-input-microphone
phone,call = phone call telephone
location,pin,map = map-marker map-pin location-dot geo-alt location place location-on
bookmark = bookmark bookmark-o bookmark-simple bookmark-border
flag,report = flag flag-o flag-red
bold = bold format-bold type-bold text-bold format-text-bold text-b
italic = italic format-italic type-italic text-italic format-text-italic
underline = underline format-underline format-underlined type-underline text-underline format-text-underline
align left = align-left format-align-left text-left text-align-left format-justify-left
align centre = align-center format-align-center text-center text-align-center format-justify-center
align right = align-right format-align-right text-right text-align-right format-justify-right
list,bullets = list-ul format-list-bulleted list-bullet text-list-bullets list-unordered list-bullets format-list-unordered
table,grid,apps = insert-table table grid apps view-grid th grid-3x3 layout-grid
maximize,full screen = maximize fullscreen expand window-maximize arrows-fullscreen view-fullscreen
log out,exit = application-exit logout log-out sign-out box-arrow-right system-log-out right-from-bracket
globe,web,browser = globe earth world web internet-web-browser language
save as = document-save-as save-as content-save-edit save-edit
new folder = folder-new folder-plus folder-add create-new-folder
new tab = tab-new tab-plus tab-add
replace,find and replace = edit-find-replace find-replace
print preview,preview = document-print-preview
properties = document-properties
select all = edit-select-all select-all
clear,erase = edit-clear eraser backspace erase
zoom in,zoom,enlarge = zoom-in magnify-plus magnifying-glass-plus search-plus magnifier-zoom-in
zoom out,zoom,shrink = zoom-out magnify-minus magnifying-glass-minus search-minus magnifier-zoom-out
zoom to fit,fit = zoom-fit-best zoom-fit fit-screen fit-to-screen
actual size,normal size = zoom-original zoom-reset ratio-one-to-one
sum,autosum,sigma = sum sigma autosum functions
function,formula = function math-function math-formula insert-math-expression
percent = percent percentage format-number-percent
chart,graph = chart-bar bar-chart chart-column chart-pie pie-chart office-chart-bar office-chart-pie
sort ascending,sort = view-sort-ascending sort-ascending sort-alpha-down sort-alphabetical-ascending arrow-down-a-z sort-alpha-asc
sort descending,sort = view-sort-descending sort-descending sort-alphabetical-descending arrow-down-z-a sort-alpha-desc
strikethrough = format-text-strikethrough strikethrough format-strikethrough type-strikethrough text-strikethrough
justify = format-justify-fill align-justify format-align-justify text-align-justify justify
indent,increase indent = format-indent-more indent indent-increase format-indent-increase text-indent-increase
outdent,decrease indent = format-indent-less outdent indent-decrease format-indent-decrease text-indent-decrease
numbered list,numbering,list = format-list-ordered list-ol format-list-numbered list-ordered list-numbers text-list-numbers
spelling,spell check = tools-check-spelling spellcheck spell-check
first = go-first first-page page-first chevron-bar-left chevron-first resultset-first media-skip-backward skip-previous skip-back
last = go-last last-page page-last chevron-bar-right chevron-last resultset-last media-skip-forward skip-next skip-forward
stop = process-stop media-playback-stop player-stop stop-circle control-stop
computer,desktop = computer monitor desktop
drive,hard disk = drive-harddisk hard-drive harddisk hdd
"""  # noqa: E501
NAMES = {words.strip(): names.split() for words, names in (row.split("=") for row in MEANINGS.strip().splitlines())}
OTHER = ""
SETS = "mdi bi fa fa6-solid fa6-regular lucide tabler ph ri ion heroicons carbon octicon ic fluent oi la".split()
COLOURED_SETS = ["flat-color-icons", "fluent-color", "logos"]
STYLE = re.compile(
    r"^(baseline|outline|round|sharp|twotone|ios|md)-"
    r"|(-(outline|fill|filled|line|solid|regular|sharp|light|thin|duotone|\d\d))+$"
)
PHOTOGRAPHS = 60


@cache
def icons() -> dict[str, list[list[str]]]:
    """For each meaning, the markup of its icons, set by set. `SIZE` stands for the size."""
    meaning_of = {name: words for words, names in NAMES.items() for name in names}
    found: dict[str, dict[str, list[str]]] = {}

    def keep(family: str, name: str, markup: str) -> None:
        plain = STYLE.sub("", name.removesuffix("-bold") if family == "ph" else name)
        meaning = meaning_of.get(plain, OTHER)
        # A variant such as `trash-off` or `house-2` is neither the icon nor safely something else.
        if meaning or not any(part in meaning_of or part == "arrow" for part in plain.split("-")):
            found.setdefault(meaning, {}).setdefault(family, []).append(markup)

    for family in SETS + COLOURED_SETS:
        stored = json.loads((PACKAGES / "@iconify-json" / family / "icons.json").read_text())
        for name, icon in stored["icons"].items():
            width, height = (icon.get(side, stored.get(side, 16)) for side in ("width", "height"))
            if len(icon["body"]) < 5000 and width < 1.4 * height:
                keep(family, name, f'<svg width=SIZE height=SIZE viewBox="0 0 {width} {height}">{icon["body"]}</svg>')
    bitmaps = {"silk": PACKAGES / "famfamfam-silk/dist/png", "tango": Path("/usr/share/icons/Tango/32x32")}
    for family, folder in bitmaps.items():
        for path in sorted(folder.rglob("*.png")):
            keep(family, path.stem.replace("_", "-"), f'<img width=SIZE height=SIZE src="{path.as_uri()}">')
    return {meaning: list(families.values()) for meaning, families in found.items()}


def icon(rng: Random, meaning: str, size: int) -> str:
    return rng.choice(rng.choice(icons()[meaning])).replace("=SIZE", f"={size}")


def photograph(rng: Random) -> str:
    number = rng.randrange(PHOTOGRAPHS)
    path = WORK / "photographs" / f"{number}.jpg"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        paint(np.random.default_rng(number)).save(path)
    return path.as_uri()


def paint(rng: np.random.Generator) -> Image.Image:
    """Blurred shapes under noise of every scale: edges and texture that are no control."""
    picture = Image.new("RGB", (400, 300), tuple(rng.integers(0, 255, 3).tolist()))
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.integers(3, 120)):
        corners = rng.integers(0, 400, 2) + rng.normal(0, rng.choice([6, 25, 90]), (rng.integers(3, 7), 2))
        draw.polygon(corners.flatten().tolist(), fill=tuple(rng.integers(0, 255, 3).tolist()))
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(rng.uniform(0, 3))), dtype=np.float32)
    for cells in (3, 9, 30, 90, 250):
        noise = Image.fromarray(rng.integers(0, 255, (cells, cells), dtype=np.uint8)).resize((400, 300))
        pixels += (np.asarray(noise, dtype=np.float32)[..., None] - 128) * rng.uniform(0, 0.4)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
