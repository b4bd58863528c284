"""The real services, at the product's default addresses or the operator's. Nothing in this file makes a request."""

from importlib.resources import files
from pathlib import Path

import pytest
import yaml

from tests.live.questions import Citation, Search, place_questions

_RETRACTED = "10.1016/S0140-6736(97)11096-0"
_NANTUCKET = "72 Easton St, Nantucket, MA"

_PHYSICS = ("Neutrino oscillation experiments show that neutrinos have mass and mix between flavours.", "neutrino")
_MEDICINE = ("Metformin lowers blood glucose in adult patients with type 2 diabetes mellitus.", "metformin")
_SEARCHES = {
    "arxiv": _PHYSICS,
    "crossref": _MEDICINE,
    "inspire_hep": _PHYSICS,
    "openalex": _MEDICINE,
    "pubmed": _MEDICINE,
    "semantic_scholar": _MEDICINE,
    "retraction_watch": (f"The study (doi:{_RETRACTED}) was retracted.", "was retracted in february 2010"),
    "nist_constants": ("The speed of light in vacuum is 299792458 m/s.", "299792458 m/s"),
}


class RealServices:
    """`environ` holds the operator's TRUTHLOCK_TEST_* variables. A test that lacks one is skipped."""

    citations = {
        "arxiv": Citation("arXiv:1605.08386", "Heat-bath random walks with Markov bases"),
        "crossref": Citation(
            "10.1371/journal.pone.0033693",
            "Methylphenidate Exposure Induces Dopamine Neuron Loss and Activation of Microglia in the Basal Ganglia "
            "of Mice",
        ),
        "datacite": Citation("10.5061/dryad.8515", "Data from: A new malaria agent in African hominids."),
        "retraction": Citation(_RETRACTED),
        "doi_org": Citation("10.1371/no-work-has-this-name"),
    }
    places = place_questions(flooded=_NANTUCKET, historic=_NANTUCKET, polluted="100 N Tampa St, Tampa, FL")

    def __init__(self, environ):
        self._environ = environ
        self.secrets = {}

    def search(self, kind):
        connector = {"id": "store", "type": kind}
        if kind != "nist_constants":
            connector |= self._contact()
        if self._optional(f"{kind.upper()}_KEY"):
            connector["api_key"] = self._secret(f"{kind.upper()}_KEY")
        return Search(connector, *_SEARCHES[kind])

    def registries(self):
        return self._contact()

    def apply_maps(self, tenant):
        starter = yaml.safe_load((files("truthlock") / "starters/property/org.yaml").read_text())
        (tier,) = starter["hierarchy"]["tiers"]
        tenant.apply(tier["sources"], connectors=starter["connectors"], agents=starter["agents"])

    def authority(self):
        return {"url": self._required("TSA_URL"), "roots": Path(self._required("TSA_ROOTS")).read_text()}

    def rekor(self, version):
        if version == 1:
            return {}
        log = {"version": 2, "url": self._required("REKOR_V2_URL"), "timestamps": self.authority()}
        key_file = self._optional("REKOR_V2_LOG_KEY")
        return log | ({"log_key": Path(key_file).read_text()} if key_file else {})

    def opentimestamps(self):
        return {}

    def preset(self, provider):
        name = provider.upper()
        preset = {"type": provider, "api_key": self._secret(f"{name}_KEY"), "model": self._required(f"{name}_MODEL")}
        return preset | ({"region": self._required("BEDROCK_REGION")} if provider == "bedrock" else {})

    def _contact(self):
        contact = self._optional("CONTACT")
        return {"contact": contact} if contact else {}

    def _secret(self, name):
        self.secrets[name] = self._required(name)
        return f"${{{name}}}"

    def _optional(self, name):
        return self._environ.get(f"TRUTHLOCK_TEST_{name}")

    def _required(self, name):
        return self._optional(name) or pytest.skip(f"TRUTHLOCK_TEST_{name} is not set")
