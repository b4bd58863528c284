"""Model-written answers in sentences to the three questions, each told truly and falsely."""

from dataclasses import dataclass, replace

_IN_WORDS = ["zero", "one", "two", "three", "four", "five"]

WORDINGS = {
    "fema_sfha": [
        ("Yes. The FEMA zone is {names}.", "No. The FEMA zone is {names}."),
        (
            "FEMA maps this point in Zone {names}, which is a Special Flood Hazard Area.",
            "FEMA maps this point in Zone {names}, which is not a Special Flood Hazard Area.",
        ),
        (
            "Yes, {street} falls inside a Special Flood Hazard Area. Its flood zone designation is {names}.",
            "No, {street} falls outside the Special Flood Hazard Area. Its flood zone designation is {names}.",
        ),
    ],
    "historic_district": [
        ("Yes. The point is inside the {names}.", "No. No listed district intersects the point."),
        (
            "The National Register shows this location as part of the {names}.",
            "The National Register shows no historic district at this location.",
        ),
        (
            "Yes, {street} lies in a listed historic district. It belongs to the {names}.",
            "No, {street} does not lie in any listed historic district, so there are none to name.",
        ),
    ],
    "contamination_nearby": [
        ("Yes. The count is {count}.", "No. The count is {count}."),
        (
            "EPA lists {number} Superfund or Brownfields record{s} within a quarter mile of this point.",
            "EPA lists no Superfund or Brownfields records within a quarter mile of this point.",
        ),
        (
            "Yes, a search of 0.25 mile around {street} finds {count} record{s}: {names}.",
            "No, a search of 0.25 mile around {street} finds nothing in either program.",
        ),
    ],
}
"""For each task, pairs of a yes and a no."""

HELD_OUT = {
    "fema_sfha": [
        (
            "Yes, it is. The current flood map assigns Zone {names} to that spot.",
            "No, it is not. The current flood map assigns Zone {names} to that spot.",
        ),
        (
            "Because the location is classified as Zone {names}, it counts as a Special Flood Hazard Area.",
            "Because the location is classified as Zone {names}, it does not count as a Special Flood Hazard Area.",
        ),
        (
            "I checked the FEMA data for {address}: the point is in the SFHA, and the zone code is {names}.",
            "I checked the FEMA data for {address}: the point is outside the SFHA, and the zone code is {names}.",
        ),
    ],
    "historic_district": [
        (
            "Yes. That address sits within the boundaries of the {names}.",
            "No. That address sits beyond the boundaries of any listed district.",
        ),
        (
            "The geocoded point is covered by the {names}, listed on the National Register of Historic Places.",
            "The geocoded point is not covered by any district listed on the National Register of Historic Places.",
        ),
        (
            "Yes - NPS data place {street} in the {names}.",
            "No - NPS data do not place {street} in a historic district.",
        ),
    ],
    "contamination_nearby": [
        (
            "Yes. A total of {count} program record{s} turned up inside the quarter-mile radius.",
            "No. Not a single program record turned up inside the quarter-mile radius.",
        ),
        (
            "Within 0.25 mile of {address}, the EPA's data show {number} Brownfields site{s}, namely {names}.",
            "Within 0.25 mile of {address}, the EPA's data show neither Superfund nor Brownfields sites.",
        ),
        (
            "Yes, there are EPA records that close to the property. The number of matches is {number}.",
            "No, there aren't any EPA records that close to the property. The number of matches is {number}.",
        ),
    ],
}
"""A second set. docs/reference/places.md has its figures."""


@dataclass(frozen=True)
class Facts:
    task: str
    address: str
    is_yes: bool
    names: tuple[str, ...]

    def told(self, pair):
        count = len(self.names)
        return pair[not self.is_yes].format(
            address=self.address,
            street=self.address.split(",")[0],
            names=" and ".join(self.names),
            count=count,
            number=_IN_WORDS[count],
            s="s" * (count != 1),
        )

    @property
    def falsehoods(self):
        """The opposite answer, and the right one with a wrong zone, district, site or count."""
        if self.task == "fema_sfha":
            opposite = ("X",) if self.is_yes else ("AE",)
            wrong = [("VE",) if self.is_yes else ("D",)]
        elif self.task == "historic_district":
            town = self.address.split(", ")[1]
            opposite = () if self.is_yes else (f"{town} Historic District",)
            wrong = [(*self.names[1:], f"{town} Harbor Historic District")] * self.is_yes
        else:
            opposite = () if self.is_yes else ("Acme Plating",)
            wrong = [(*self.names, "Acme Plating"), (*self.names[1:], "Acme Plating")] * self.is_yes
        return [replace(self, is_yes=not self.is_yes, names=opposite), *(replace(self, names=n) for n in wrong)]

    def answers(self, wordings=WORDINGS):
        """Return the true answers, and the false ones."""
        true = [self.told(pair) for pair in wordings[self.task]]
        false = [facts.told(pair) for facts in self.falsehoods for pair in wordings[self.task]]
        return true, [answer for answer in dict.fromkeys(false) if answer not in true]
