"""How the records at a spot make an answer. Pure."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import Field

from grading.places.maps.arcgis import Feature
from grading.places.records import SpotAnswer
from truthlock.core.schema import Name, Spec

METRES_IN_A_MILE = 1609.344


class Verdicts(Spec):
    field: Name
    when_yes: tuple[Name, ...] = Field(min_length=1)
    when_no: tuple[Name, ...] = Field(min_length=1)
    unstudied: tuple[Name, ...] = Field((), description="Names of records for land that the layer has not judged.")


class Rule(Spec):
    """The answer is yes if any record counts, unless the layer's records carry their own verdict."""

    where: dict[Name, Name] = Field({}, description="Only records with these values count. Case is ignored.")
    within_miles: float | None = Field(None, ge=0.001, le=5, description="Without it, a record must hold the point.")
    name_field: Name | None = None
    unique_by: tuple[Name, ...] = Field((), description="Records of a layer that agree in these fields count once.")
    decided_by: Verdicts | None = Field(None, description="For a layer that covers all land: one record must answer.")

    @property
    def metres(self) -> float:
        return (self.within_miles or 0) * METRES_IN_A_MILE

    @property
    def words(self) -> str:
        place = f"lies within {self.within_miles:g} miles of the point" if self.within_miles else "holds the point"
        wanted = " and ".join(f"{name} is {value}" for name, value in self.where.items())
        record = f"record whose {wanted}" if wanted else "record"
        if not (verdicts := self.decided_by):
            return f"Yes if any {record} {place}."
        yes = " or ".join(verdicts.when_yes)
        no = " or ".join(verdicts.when_no)
        unless = f" There is no answer if it is named {' or '.join(verdicts.unstudied)}." if verdicts.unstudied else ""
        return f"Exactly one {record} {place}. Yes if its {verdicts.field} is {yes}, and no if it is {no}.{unless}"

    def admits(self, feature: Feature) -> bool:
        # A list, so that every field is looked for.
        return all([feature.value(name).lower() == value.lower() for name, value in self.where.items()])  # noqa: C419

    def name(self, feature: Feature) -> str:
        return feature.value(self.name_field) if self.name_field else ""

    def outcome(self, features: Sequence[Feature]) -> SpotAnswer:
        """Raises KeyError if a record lacks a field that the rule reads."""
        counted = {
            self._key(feature) or index: feature for index, feature in enumerate(features) if self.admits(feature)
        }
        found = tuple(sorted((feature.layer, self.name(feature)) for feature in counted.values()))
        if not (verdicts := self.decided_by):
            return SpotAnswer(answer=bool(found), found=found)
        said = [feature.value(verdicts.field) for feature in counted.values()]
        is_unstudied = any(name.lower() == unstudied.lower() for _, name in found for unstudied in verdicts.unstudied)
        if len(said) != 1 or said[0] not in (*verdicts.when_yes, *verdicts.when_no) or is_unstudied:
            return SpotAnswer(answer=None, found=found)
        return SpotAnswer(answer=said[0] in verdicts.when_yes, found=found)

    def _key(self, feature: Feature) -> tuple[str, ...]:
        values = []
        for field in self.unique_by:
            with suppress(KeyError):  # Layers of one question have different ids.
                values.append(feature.value(field))
        return (feature.layer, *values) if any(values) else ()
