"""Values that are compared by their spelling: models, parts, versions, addresses, flags, code and quotations."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from grading.exactness.units import read_unit
from grading.exactness.values import Form, Identifier
from grading.exactness.vocabulary import COMMANDS, FILLER, PLAIN, term

_EDITION = r"(?: (?:Pro|Plus|Max|Mini|Lite|Ultra|Air|Turbo|Sport|MAX|X[LRS]|SE|Mk\.? ?[IV\d]{1,3})\b){0,2}"
_CODE = re.compile(r"```[^\n`]{0,20}\n([^`]{1,2000})```|(?<!`)`([^`\n]{1,300})`(?!`)")
_QUOTATION = re.compile(r"""(?<![^\s(\[:])(?:["“]([^\s"“”][^"“”]{0,600})["”]|['‘]([^\s'‘’][^'‘’]{0,80})['’](?!\w))""")
_ADDRESS = re.compile(
    r"(?<![\w@./-])(?:(?P<url>https?://[^\s<>()\[\]\"'`]{1,300}[\w/])|(?P<email>[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4})"
    r"|(?P<flag>--[A-Za-z][\w-]{0,60}(?:=[\w.]{0,40}\w)?|(?<![^\s`(])-[A-Za-z]{1,3}\b)"
    r"|(?P<path>(?<![^\s`(\"'])~?(?:/[\w.{}-]{0,60}[\w}]){1,12})"
    r"|(?P<file>[\w-]{1,60}\.(?:com|org|net|gov|io|json|ya?ml|toml|ini|conf|cfg|xml|txt|csv|log|py|js|sh|exe)\b)"
    r"|(?P<phone>(?<!\d )(?:\+\d{1,3}|0\d{2,4}|\(\d{3,5}\))(?:[ -]\d{2,6}){2,4}\b)"
    r"|(?P<symbol>[A-Za-z][A-Za-z0-9]{0,40}(?:_[A-Za-z0-9]{1,40}){1,8}))"
)
_TOKEN = re.compile(
    rf"(?<![A-Za-z0-9])([A-Za-z0-9]+(?:(?:[-‑–.]|(?<=\d)[/:,\u00c0-\u024f\ufffd](?=\d))[A-Za-z0-9]+)*){_EDITION}"
)
_ORDINARY_END = re.compile(r"(?:-[a-z]{4,})+$|(?<=\d)\.[A-Z][a-z]+$")
_NUMBERED = re.compile(
    rf"(?<![\w-])(?=([A-Za-z]{{1,30}}|§|#)(\.? ?#?)(\d{{1,9}}(?:\.\d{{1,4}}){{0,4}}(?:\([a-z\d]\)){{0,3}}{_EDITION})"
    r"(?![\w%/]|[-–,.:]\d|-[A-Za-z]| (?:to|and|or) \d| (?:million|billion|thousand)))"
)
_LABELS = re.compile(
    r"version|release|revision|model|type|class|grade|category|section|article|clause|chapter|paragraph|rule|schedule"
    r"|annex|appendix|stage|phase|level|tier|zone|form|number|no|code|status|error|table|figure|runway|gate|port|pin"
    r"|series|size|season|episode|room|line|route|part|§|#",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"nearly|almost|roughly|above|below|between|after|before|maximum|minimum|max|min|aged?|top|last|next|first|"
    r"today|yesterday|another|fewer|overall",
    re.IGNORECASE,
)
_CAPITALS = re.compile(r"(?<![\w.'’&-])(?:(?:[A-Z]\.){2,5}|[A-Z]{2,12}(?=s?\b)|(?<=[a-z] )[A-Z](?![\w'’-]|\. [A-Z]))")
_SHOUTED = frozenset({"I", "OK", "NOTE", "WARNING", "CAUTION", "DANGER", "IMPORTANT", "OPTIONAL", "RECOMMENDED"})
_EVERYDAY = frozenset({"covid19", "sarscov2", "co2", "h2o", "b2b", "2d", "3d"})
"""Written like codes, but used like words, and as freely left out."""
_SPACED = re.compile(r"(?<![\w-])[A-Z]{1,8} \d[A-Za-z\d]{0,12}(?![\w-]|[.,]\d)")
_QUARTER = re.compile(r"\b(?:(first|1st)|(second|2nd)|(third|3rd)|(fourth|4th))[ -]quarter\b", re.IGNORECASE)
_WEEKDAY = re.compile(r"\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day(?=s?\b)")


@lru_cache(maxsize=16_384)
def normal(text: str) -> str:
    """Return the letters and digits of a text, with what stands between two digits kept: 1.10 is not 11.0."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    marked = re.sub(r"(?<=\d)\D(?<![a-z])(?=\d)", ".", folded)
    return "".join(re.findall(r"[^\W_]|(?<=\d)\.(?=\d)", marked))


def _identifier(text: str, start: int, form: Form, key: str, shape: str, *, essential: bool = True) -> Identifier:
    end = start + len(text)
    return Identifier(text=text, start=start, end=end, form=form, key=key, shape=shape, essential=essential)


def find_literals(text: str) -> Iterator[Identifier]:
    """Yield code and quotations. Other values may lie within them."""
    for found in _CODE.finditer(text):
        at = found.start(1 if found[1] else 2)
        for line in re.finditer(r"[^\s$>](?:[^\n]*\S)?", found[1] or found[2]):
            yield _identifier(line[0], at + line.start(), Form.LITERAL, " ".join(line[0].split()), "code")
    for found in _QUOTATION.finditer(_CODE.sub(lambda code: " " * len(code[0]), text)):
        quoted, at = found[1] or found[2], found.start() + 1
        for piece in re.finditer(r"(?:(?!\.\.\.)[^…\[\]])+(?![^\[\]]{0,40}\])", quoted):
            if key := normal(piece[0]):
                # A short one is as often a turn of phrase, and one in capitals is a title.
                is_speech = sum(word[0].islower() for word in piece[0].split()) > max(2, len(piece[0].split()) // 2)
                yield _identifier(piece[0], at + piece.start(), Form.LITERAL, key, "quotation", essential=is_speech)


def find_addresses(text: str) -> Iterator[Identifier]:
    for found in _ADDRESS.finditer(text):
        shape = found.lastgroup or ""
        key = found[0] if shape in ("flag", "path") else re.sub(r"^https?://(?:www\.)?|/$", "", found[0]).casefold()
        key = re.sub(r"\D", "", key) if shape == "phone" else key
        yield _identifier(found[0], found.start(), Form.CODE, key, shape)


def find_spaced(text: str, codes: frozenset[str]) -> Iterator[Identifier]:
    """Yield "UN 1845" as one code, if "UN1845" is known."""
    for found in _SPACED.finditer(text) if codes else ():
        if (key := normal(found[0])) in codes:
            yield _identifier(found[0], found.start(), Form.CODE, key, _shape(found[0].replace(" ", "")))


def find_quarters(text: str) -> Iterator[Identifier]:
    """Yield "the second quarter" as Q2."""
    for found in _QUARTER.finditer(text):
        yield _identifier(found[0], found.start(), Form.CODE, f"q{found.lastindex}", "A9")


def _shape(code: str) -> str:
    shape = re.sub(r"\d+", "9", re.sub(r"[A-Za-z]+", "A", code))
    return re.sub(r"(?<=^A9)-?A$", "", shape)  # A suffix marks a variant of the same line.


def find_numbered(text: str) -> Iterator[Identifier]:
    """Yield the numbers that name something: "port 443", "Python 3.11"."""
    for found in _NUMBERED.finditer(text):
        label, gap, number = found.groups()
        if (label.isalpha() and " " not in gap) or ("." in gap and label.lower() != "no"):
            continue
        is_label = _LABELS.fullmatch(label) and (label.lower() != "no" or "." in gap)
        is_word = label.lower() in FILLER | COMMANDS or term(label) in PLAIN or _NOT_A_NAME.fullmatch(label)
        is_name = not label.islower() and not is_word and not re.fullmatch(r"1\d{3}|20\d\d", number)
        is_standard = label.isupper() and label in ("RFC", "ISO", "IEC", "EN", "DIN", "BS")
        if (is_label or is_name or is_standard) and not read_unit(text, found.end(3)) and not _is_money(label):
            yield _identifier(number, found.start(3), Form.NUMBERED, normal(number), f"{label.casefold()} 9")


def _is_money(label: str) -> bool:
    named = read_unit(label, 0)
    return bool(named and named[0].family == "money")


def find_codes(text: str) -> Iterator[Identifier]:
    """Yield every token with a digit in it that was not read as something else."""
    for found in _TOKEN.finditer(text):
        if not any(character.isdigit() for character in found[1]):
            continue
        token = found[1][:200]
        written = found[0] if token == found[1] and not _ORDINARY_END.search(token) else _ORDINARY_END.sub("", token)
        if re.fullmatch(r"v?\d+(?:\.\d+)+|v\d+", written, re.IGNORECASE):
            yield _identifier(written, found.start(), Form.NUMBERED, normal(written).lstrip("v"), "version 9")
        else:
            form = Form.CAPITALS if normal(written) in _EVERYDAY else Form.CODE
            shape = "capitals" if form is Form.CAPITALS else _shape(written.split()[0])
            yield _identifier(written, found.start(), form, normal(written), shape, essential=form is Form.CODE)


def find_capitals(text: str) -> Iterator[Identifier]:
    for found in _WEEKDAY.finditer(text):
        yield _identifier(found[0], found.start(), Form.CAPITALS, normal(found[0]), "weekday", essential=False)
    if text.isupper() and len(text.split()) > 3:
        return
    for found in _CAPITALS.finditer(text):
        word = found[0]
        if word not in _SHOUTED and (word.lower() not in FILLER or len(word) == 1 or word in ("GET", "US", "WHO")):
            shape = "letter" if len(word) == 1 else "numeral" if re.fullmatch("[IVX]+", word) else "capitals"
            yield _identifier(word, found.start(), Form.CAPITALS, normal(word), shape, essential=shape == "letter")
