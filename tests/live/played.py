"""The same services as in real.py, played on loopback by the stand-ins that the other tests use."""

from contextlib import ExitStack

from tests.claims.llm.providers import ENVIRON, Model, literal_verdict
from tests.claims.llm.test_extractor import by_sentence
from tests.connectors.outside import rigs
from tests.doubles import Server
from tests.grading.checks import registries
from tests.live.questions import Citation, Search, place_questions
from tests.places.kit import apply_starter
from tests.places.town import MILL, WET, Town
from tests.proofs.anchors.services import Authority, Calendar, Rekor, pem


class PlayedServices(ExitStack):
    citations = {
        "arxiv": Citation(f"arXiv:{registries.PREPRINT}", "On frost"),
        "crossref": Citation(registries.CORRECTED, "On chillers"),
        "datacite": Citation(registries.DATASET, "Frost readings"),
        "retraction": Citation(registries.RETRACTED),
        "doi_org": Citation(registries.INVENTED),
    }
    places = place_questions(flooded=WET, historic=MILL, polluted=MILL)
    secrets = ENVIRON | dict.fromkeys(("NCBI_KEY", "OPENALEX_KEY", "S2_KEY"), "not-a-real-key")

    def __init__(self, folder):
        super().__init__()
        self._folder = folder

    def search(self, kind):
        rig = rigs.stand_in(kind, self)
        return Search(rig.config, rig.claim, rig.text.lower())

    def registries(self):
        return registries.settings_for(self._serve(registries.answer))

    def apply_maps(self, tenant):
        apply_starter(tenant, self._serve(Town()).url)

    def authority(self):
        authority = Authority(self._folder, "Clock")
        return {"url": self._serve(authority).url, "roots": authority.roots}

    def rekor(self, version):
        log = Rekor(version)
        spec = {"url": self._serve(log).url, "version": version, "log_key": pem(log.public)}
        return spec | ({"timestamps": self.authority()} if version == 2 else {})

    def opentimestamps(self):
        calendar = Calendar()
        calendar.url = self._serve(calendar).url
        return {"calendars": [calendar.url]}

    def preset(self, provider):
        def script(asked):
            return literal_verdict(asked) if "passages" in asked else by_sentence(asked)

        return Model(provider, self.enter_context(Server()), script).preset()

    def _serve(self, answer):
        return self.enter_context(Server(answer))
