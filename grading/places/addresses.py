"""Street addresses in the United States: finding one in a text, and telling whether two are the same. Pure."""

import re
import unicodedata
from dataclasses import dataclass, replace


def _table(text: str) -> dict[str, str]:
    """Each entry is an abbreviation, and then its other spellings."""
    entries = [[word.replace("_", " ") for word in entry.split()] for entry in text.split(",")]
    return {spelling: entry[0] for entry in entries for spelling in entry}


_DIRECTIONS = _table("N NORTH, S SOUTH, E EAST, W WEST, NE NORTHEAST, NW NORTHWEST, SE SOUTHEAST, SW SOUTHWEST")
_SUFFIXES = _table(
    """ALY ALLEY, AVE AVENUE AV, BLVD BOULEVARD, CIR CIRCLE, CT COURT, CV COVE, DR DRIVE, EXPY EXPRESSWAY, FWY FREEWAY,
    HWY HIGHWAY, LN LANE, LOOP, PKWY PARKWAY, PIKE, PL PLACE, PLZ PLAZA, RD ROAD, ROW, SQ SQUARE, ST STREET,
    TER TERRACE, TPKE TURNPIKE, TRL TRAIL, WAY, XING CROSSING"""
)
_WORDS = _table(
    """ST SAINT, MT MOUNT, FT FORT, 1ST FIRST, 2ND SECOND, 3RD THIRD, 4TH FOURTH, 5TH FIFTH, 6TH SIXTH, 7TH SEVENTH,
    8TH EIGHTH, 9TH NINTH, 10TH TENTH"""
)
STATES = _table(
    """AL ALABAMA, AK ALASKA, AZ ARIZONA, AR ARKANSAS, CA CALIFORNIA, CO COLORADO, CT CONNECTICUT, DE DELAWARE,
    DC DISTRICT_OF_COLUMBIA, FL FLORIDA, GA GEORGIA, HI HAWAII, ID IDAHO, IL ILLINOIS, IN INDIANA, IA IOWA, KS KANSAS,
    KY KENTUCKY, LA LOUISIANA, ME MAINE, MD MARYLAND, MA MASSACHUSETTS, MI MICHIGAN, MN MINNESOTA, MS MISSISSIPPI,
    MO MISSOURI, MT MONTANA, NE NEBRASKA, NV NEVADA, NH NEW_HAMPSHIRE, NJ NEW_JERSEY, NM NEW_MEXICO, NY NEW_YORK,
    NC NORTH_CAROLINA, ND NORTH_DAKOTA, OH OHIO, OK OKLAHOMA, OR OREGON, PA PENNSYLVANIA, PR PUERTO_RICO,
    RI RHODE_ISLAND, SC SOUTH_CAROLINA, SD SOUTH_DAKOTA, TN TENNESSEE, TX TEXAS, UT UTAH, VT VERMONT, VA VIRGINIA,
    WA WASHINGTON, WV WEST_VIRGINIA, WI WISCONSIN, WY WYOMING"""
)

_WORD = r"(?:[A-ZÀ-Þ][\w'’-]{0,30}\.?|\d{1,3}(?i:st|nd|rd|th))"
_NEXT = rf"(?:{_WORD}|of|the|de|del|la)"
_DIRECTION = rf"(?:(?i:{'|'.join(_DIRECTIONS)})\b\.?|[NS]\.[EW]\.)"
_SUFFIXED = rf"{_WORD}(?: {_NEXT}){{0,4}}? (?i:{'|'.join(_SUFFIXES)})\b\.?(?: {_DIRECTION})?"
_ANY_STREET = rf"{_WORD}(?: {_NEXT}){{0,5}}(?: \d{{1,4}})?"
_NUMBER = r"(?<![\w/.$-])(?P<number>\d{1,6}(?:-\d{1,4})?[A-Za-z]?) "
_UNIT = r"(?:,? (?:(?i:apt|apartment|unit|suite|ste)\.? |# ?)[\w-]{1,6})?"
_STATE = "|".join(
    spelling if len(spelling) == 2 else f"(?i:{spelling})" for spelling in sorted(STATES, key=len, reverse=True)
)
_ZIP = r",? (?P<zip>\d{5})(?:-\d{4})?\b"
_TOWN = rf"(?P<city>{_WORD}(?: {_NEXT}){{0,3}}?),? (?P<state>(?:{_STATE})\b|D\.C\.)(?:{_ZIP})?"
_FORMS = [
    re.compile(_NUMBER + form)
    for form in (
        rf"(?P<street>{_ANY_STREET}){_UNIT}(?:,| in) {_TOWN}",
        rf"(?P<street>{_SUFFIXED}){_UNIT} {_TOWN}",
        rf"(?P<street>{_SUFFIXED}){_UNIT}{_ZIP}",
        rf"(?P<street>{_SUFFIXED})",
    )
]
_IN_LOWER_CASE = re.compile(
    rf"{_NUMBER}(?P<street>{_SUFFIXED}){_UNIT}, {_TOWN.replace(',? (?P<state>', ', (?P<state>')}", re.IGNORECASE
)


@dataclass(frozen=True)
class Street:
    name: str
    before: str = ""
    suffix: str = ""
    after: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.before, self.name, self.suffix, self.after)))

    @property
    def directions(self) -> list[str]:
        """One alone may be written on either side. Two keep their order."""
        return [direction for direction in (self.before, self.after) if direction]


@dataclass(frozen=True)
class Address:
    """In capitals, with the postal abbreviations. A unit is left out, since it has its building's place."""

    number: str
    street: Street
    city: str = ""
    state: str = ""
    zip: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (f"{self.number} {self.street}", self.city, self.state, self.zip)))

    @property
    def is_whole(self) -> bool:
        return bool(self.zip or self.city)

    def difference(self, other: "Address") -> str:
        """Name the first part in which they differ. A part that one of them leaves out differs only if it must."""
        mine = self.street
        theirs = other.street
        parts = {
            "house number": self.number != other.number,
            "street": mine.name != theirs.name or _clash(mine.suffix, theirs.suffix),
            "street direction": mine.directions != theirs.directions,
            "state": _clash(self.state, other.state),
            "ZIP code": _clash(self.zip, other.zip),
            "town": _clash(self.city, other.city),
        }
        return next((part for part, differs in parts.items() if differs), "")

    def is_same(self, other: "Address") -> bool:
        """Stricter than having no difference: both must name the street alike, and share a town or a ZIP code."""
        is_placed = bool(self.city and other.city) or bool(self.zip and other.zip)
        return is_placed and self.street.suffix == other.street.suffix and not self.difference(other)


def _clash(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def find_address(text: str) -> tuple[Address, int, int] | None:
    """Return the fullest address in a `tidy` text, with its start and end."""
    fullest_first = (*_FORMS[:2], _IN_LOWER_CASE, *_FORMS[2:])
    found = next(filter(None, (form.search(text) for form in fullest_first)), None)
    if found is None:
        return None
    parts = found.groupdict("")
    address = Address(parts["number"].upper(), _street(parts["street"]), zip=parts.get("zip", ""))
    if "city" in parts:
        city = " ".join(_WORDS.get(word) or _DIRECTIONS.get(word, word) for word in _words(parts["city"]))
        address = replace(address, city=city, state=STATES[" ".join(_words(parts["state"]))])
    return address, found.start(), found.end()


def read_address(text: str) -> Address | None:
    """Read a text that is an address and nothing else."""
    text = tidy(text).upper().rstrip(".")
    found = find_address(text)
    return found[0] if found and found[1:] == (0, len(text)) else None


def _words(text: str) -> list[str]:
    unaccented = "".join(
        character for character in unicodedata.normalize("NFKD", text) if not unicodedata.combining(character)
    )
    return re.sub(r"[.'’]", "", unaccented.upper()).split()


def _street(text: str) -> Street:
    """A direction or a suffix is one only where a name remains, as it does not in "North St"."""
    words = _words(text)
    after = _DIRECTIONS[words.pop()] if len(words) > 1 and words[-1] in _DIRECTIONS else ""
    suffix = _SUFFIXES[words.pop()] if len(words) > 1 and words[-1] in _SUFFIXES else ""
    before = _DIRECTIONS[words.pop(0)] if len(words) > 1 and words[0] in _DIRECTIONS else ""
    return Street(" ".join(_WORDS.get(word, word) for word in words), before, suffix, after)
