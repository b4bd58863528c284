"""One question about an address, put to ArcGIS layers: is it in one of their shapes, or near one?"""

import re
from typing import Annotated, ClassVar, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from connectors.outside.spec import Headers, OutsideSpec, Timeout
from grading.places.addresses import STATES, Address, find_address, tidy
from grading.places.maps.arcgis import LayerService
from grading.places.maps.census import GEOCODER
from grading.places.maps.reviewed import Alias, PropertyOutline
from grading.places.maps.rule import Rule
from grading.places.records import LayerQuestion
from grading.places.wording import Wording
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import FieldError, Name, Spec, refuse_repeats
from truthlock.proofs.canonical import digest

EVERYWHERE = "US"


def _public_link(url: str) -> str:
    if re.search(r"[?#]|\$\{", url):
        raise ValueError("this is shown as evidence, so it takes no parameter or secret; send a token in `headers`")
    return url


def _area(text: str) -> str:
    if text not in (EVERYWHERE, *STATES.values()) and not re.fullmatch(r"[0-9]{3,5}", text):
        raise ValueError("write US, a state's two letters, or three to five digits of a ZIP code in quotation marks")
    return text


Link = Annotated[WebUrl, AfterValidator(_public_link)]
Areas = Annotated[
    tuple[Annotated[str, AfterValidator(_area)], ...],
    Field(min_length=1, description="Where the layer is complete: US, states or ZIP codes. Elsewhere it says nothing."),
]


class Layer(Spec):
    name: Name
    url: Link = Field(description="It ends in MapServer/N or FeatureServer/N.")


class Parcels(Spec):
    url: Link
    address_field: Name = Field(description="The field with each parcel's house number and street.")
    headers: Headers = {}


Layers = Annotated[tuple[Layer, ...], Field(min_length=1, max_length=5)]


class PlaceSpec(OutsideSpec):
    """The configuration that every connector of places has."""

    third_party = "the US Census Bureau"
    caveat: ClassVar[str] = ""
    """What the layer leaves open, though a reader might take it for answered. A grader of text is told so."""

    timeout: Timeout = 30
    layers: Layers
    covers: Areas
    wording: Wording
    rule: Rule = Rule()
    out_fields: Name = Field("*", description="The fields to ask for and keep, with commas between them.")
    headers: Headers = {}
    geocoder: Link = GEOCODER
    aliases: tuple[Alias, ...] = ()
    outlines: tuple[PropertyOutline, ...] = ()
    parcels: Parcels | None = None

    @model_validator(mode="after")
    def _check_layers(self) -> Self:
        refuse_repeats("layer name", ((("layers", at, "name"), layer.name) for at, layer in enumerate(self.layers)))
        if self.rule.decided_by and self.rule.within_miles:
            raise FieldError(("rule", "decided_by"), "this is for a layer that holds the point, with no distance")
        return self

    @property
    def third_parties(self) -> list[str]:
        urls = [service.url for service in (*self.layers, self.parcels) if service]
        geocoder = super().third_parties if self.geocoder == GEOCODER else [urlsplit(self.geocoder).netloc]
        return list(dict.fromkeys([*geocoder, *(urlsplit(url).netloc for url in urls)]))

    @property
    def services(self) -> list[LayerService]:
        return [LayerService(layer.name, layer.url, self.headers, self.out_fields) for layer in self.layers]

    @property
    def question(self) -> LayerQuestion:
        miles = self.rule.within_miles
        layers = tuple(layer.name for layer in self.layers)
        return LayerQuestion(
            rule=self.rule.words,
            wording=self.wording,
            layers=layers,
            within_miles=f"{miles:g}" if miles else None,
            caveat=self.caveat,
        )

    def address_in(self, claim: str) -> Address | None:
        """Return the address of a claim that is about this question. No other claim is sent anywhere."""
        text = tidy(claim)
        found = find_address(text) if self.wording.is_mentioned(text) else None
        return found[0] if found else None

    def is_covered(self, address: Address) -> bool:
        return any(area in (EVERYWHERE, address.state) or address.zip.startswith(area) for area in self.covers)

    def subject(self, address: Address) -> str:
        asked = self.model_dump(mode="json", include={"id", "layers", "rule", "geocoder"}, exclude_defaults=True)
        return digest([asked, str(address)])
