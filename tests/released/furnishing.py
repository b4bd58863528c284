"""Three organizations with a little of everything, made through the product's own services."""

import base64
from unittest import mock
from uuid import uuid4

from allauth.mfa.totp.internal.auth import TOTP

from attestations import signing
from attestations.federation.questions import submit_for_peer
from claims.submission import Submission
from connectors import reading
from connectors.outside.s3 import indexing
from hierarchies.spec import SourceFacts
from hierarchies.uploads import start_upload
from orgs.accounts import access, invitations, sign_in
from orgs.jobs import watched_jobs
from orgs.models import ApiKey, Person
from orgs.roles import COMMAND_LINE, Capability, Role
from tests.attestations.federation import peers
from tests.claims.llm.providers import ENVIRON, Model, literal_verdict
from tests.connectors.outside.stand_ins import bucket
from tests.console.visitors import PASSWORD, Visitor, a_file, add_member
from tests.doubles import Server
from tests.hierarchies.test_uploads import LEGACY
from tests.places.kit import apply_starter, graded
from tests.places.town import DRY, Town
from tests.proofs.anchors.services import Authority
from tests.sdk.live import working
from tests.tenants import CHARGE, SWITCH, UNKNOWN, Tenant, source, visit
from truthlock.core.schema import parse
from truthlock.proofs.receipts import content_sha256

FAN = "The R5 fan has 6 blades."
OIL = "The R5 compressor takes 2 litres of oil."
RENT = "The rent is due within 10 days."
NOTICE = "The notice period is 30 days."
ADMIN = "admin@plant.example"
SECOND_FACTOR = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
SECRETS = {"plant": {"HOOK": base64.b64encode(bytes(32)).decode()}, "office": {"STORE_TOKEN": "a store's token"}}


def named(slug):
    tenant = Tenant()
    tenant.slug = slug
    return tenant


class Plant:
    """Its sources are all in the managed store, so a later release can grade against them."""

    def __init__(self, start, scratch):
        self.tenant = named("plant")
        self.records = {}
        self.authority = Authority(scratch, "Clock")
        self._configure(start(Server()).url, start(Server(self.authority)).url)
        self._add_people()
        self._upload()
        self._make_records()
        self.checkpoint = visit("/orgs/plant/log/checkpoint", accept="text/plain").text
        self._go_on_under_a_new_key()

    def _configure(self, receiver, clock):
        self.tenant.apply(
            [source("bulletin", FAN, title="Bulletin", expires="2999-12-31")],
            [source(), source("oil-1", OIL, title="Oil chart")],
            hierarchy={"request_documents": {"max_grade": "supported"}, "thresholds": "balanced"},
            claim_types=[
                {"name": "fact", "description": "A statement about a chiller."},
                {"name": "opinion", "verifiable": False, "keywords": ["lovely"]},
            ],
            checks={"on_request": ["math"]},
            labels={"verified": {"text": "In the manual", "colour": "#116611"}},
            reliance={"grid": {"publish": {"supported": "allow"}}},
            review={"lease_minutes": 30},
            records={"retention_days": 36500},
            anchors={"every_minutes": 0, "rfc3161_primary": {"url": clock, "roots": self.authority.roots}},
            webhooks=[{"id": "desk", "url": receiver, "secret": "${HOOK}", "events": ["review.decided"]}],
            environ=SECRETS["plant"],
        )

    def _add_people(self):
        tenant = self.tenant
        admin = add_member(tenant, "admin", ADMIN)
        add_member(tenant, "reviewer", "reviewer@plant.example")
        admin.set_password(PASSWORD)
        admin.save()
        sign_in.confirm_email(admin)
        Visitor().sign_in(ADMIN)
        TOTP.activate(admin, SECOND_FACTOR)
        tenant._keys["reviewer"] = tenant.new_key("reviewer", email="reviewer@plant.example")
        self.revoked_key = tenant.new_key("application", name="Lost")
        with tenant.scope():
            access.revoke_key(ApiKey.objects.get(name="Lost"), actor=COMMAND_LINE)
            access.set_grants("reviewer@plant.example", [Capability.EXPORT], actor=COMMAND_LINE)
            invitations.invite("auditor@plant.example", role=Role.AUDITOR, site="", actor=COMMAND_LINE)
            sign_in.new_link(Person.objects.get(email="reviewer@plant.example"), site="")

    def _upload(self):
        """One file has a guessed encoding, and so a notice. The other is refused."""
        with self.tenant.scope():
            for name, data in {"menu.txt": LEGACY, "cut.pdf": b"%PDF-1.4 and no more"}.items():
                facts = parse(SourceFacts, {"id": name.partition(".")[0], "title": name})
                start_upload(facts, reading.load(name, data), tier="Tier 2", replace=False, actor=COMMAND_LINE)
        self.tenant.work("read_upload")

    def _make_records(self):
        tenant = self.tenant
        records = self.records
        records["first"] = tenant.verify(CHARGE, question="How much réfrigérant? \N{SNOWFLAKE}")
        tenant.work("anchor")
        records["superseded"] = tenant.verify(OIL)
        chart = source("oil-2", OIL.replace("2", "3"), title="Oil chart", revision="2", effective="2025-09-01")
        tenant.post("sources", chart | {"tier": "Tier 2", "supersedes": ["oil-1"]})
        tenant.work("follow_sources", "refresh")
        tenant.standing(records["first"])
        tenant.work("refresh")
        tenant.work("anchor")

        records["ruled"] = tenant.verify(UNKNOWN)
        tenant.decision("display", records["ruled"])
        assert tenant.rule(tenant.open_reviews()[0], "supported", role="reviewer").status_code < 300
        correction = {"grade": "verified", "rationale": "The plate says so too."}
        tenant.post(f"reviews/{tenant.get('reviews?status=decided')['results'][0]['id']}/correct", correction)
        records["invalidated"] = tenant.verify(FAN)
        assert tenant.invalidate(records["invalidated"]).status_code < 300
        tenant.work("deliver")

    def _go_on_under_a_new_key(self):
        tenant = self.tenant
        records = self.records
        with tenant.scope():
            signing.rotate(actor=COMMAND_LINE)
        note = {"title": "Site note", "text": "The gate code is 4417.", "effective": "2025-04-01", "revision": "1"}
        records["erased"] = tenant.verify(note["text"], documents=[note])
        tenant.post(f"verifications/{records['erased']['id']}/erase")
        tenant.work("purge")
        tenant.post("regrades")
        records["historical"] = tenant.verify(OIL, as_of="2025-06-01")
        assert tenant.call("PUT", f"verifications/{records['historical']['id']}/legal-hold").status_code < 300
        records["in-review"] = tenant.verify("Happy to help! The R5 casing is 2 mm thick. 12 * 3 = 38.")
        tenant.decision("display", records["in-review"])
        tenant.decision("act", records["first"])
        self.receipt = tenant.post("receipts", {"content_sha256": content_sha256(CHARGE)})
        self.queued = tenant.post("verifications", {"response": SWITCH}, headers={"Idempotency-Key": "once"})


class Office:
    """It asks outside stores, a peer and a hosted model."""

    def __init__(self, start):
        self.tenant = named("office")
        self.records = {}
        tenant = self.tenant
        peer = start(peers.StandIn(("SUPPORTS", NOTICE)))
        hits = {"hits": [{"id": "lease", "title": "Lease", "body": RENT, "date": "2025-01-01", "rev": "1"}]}
        store = start(Server(lambda request: (200, hits)))
        model = Model("openai", start(Server()), literal_verdict)

        apply_starter(tenant, start(Server(Town())).url)
        self.records["place"] = graded(tenant, f"{DRY} is not in a flood zone.")

        fields = {"id": "id", "title": "title", "text": "body", "effective": "date", "revision": "rev"}
        rest = {"id": "leases", "type": "rest", "url": store.url, "results": "hits", "fields": fields}
        specs, sources, _ = peers.connectors([peer])
        tenant.apply(
            [{"id": "leases", "title": "Leases", "connector": "leases"}],
            sources,
            connectors=[rest | {"headers": {"Authorization": "${STORE_TOKEN}"}}, *specs],
            agents={
                "presets": {"hosted": model.preset()},
                "prompts": {"leases": "These are leases."},
                "graders": [{"preset": "hosted", "prompt": "leases"}, {"type": "local"}],
            },
            environ=SECRETS["office"] | ENVIRON,
        )
        peers.trust(tenant, peer, 1)
        former = peers.StandIn()
        peers.trust(tenant, former, 2, "Former peer")
        tenant.post("federation/revocations", {"did": former.did, "kid": former.signer.key.kid})
        tenant.post("federation/revocations", {"did": former.did})
        self.records["outside"] = graded(tenant, RENT, NOTICE)
        with tenant.scope():
            watched_jobs.start("try_connector", "leases", actor=COMMAND_LINE, query=RENT)
        tenant.work("try_connector")
        store.answer = lambda request: (503, {})
        self.records["refused"] = graded(tenant, RENT)
        with tenant.scope():
            submit_for_peer(Submission(response=NOTICE), actor=COMMAND_LINE, verification_id=uuid4())


class Depot:
    """It has a named store, a source for some cases, a repair, labelled answers and an indexed bucket."""

    def __init__(self, start):
        self.tenant = named("depot")
        self.records = {}
        self.sources = [source(store="manuals"), source("fan", FAN, applies_to={"model": ["R5"]})]
        self.stores = [{"id": "manuals", "title": "Manuals"}]
        self.tenant.apply(self.sources, stores=self.stores)
        self._make_records()
        self._measure_quality()
        self._index_a_bucket(start)

    def _make_records(self):
        tenant = self.tenant
        history = [{"role": "user", "content": "I have an R5."}, {"role": "assistant", "content": "Go on."}]
        self.records["scoped"] = tenant.verify(FAN, history=history, scope={"model": "R5"})
        self.records["wrong"] = tenant.verify(SWITCH.replace("29", "31"))
        with working(tenant, ("repair", "verify")):
            guarded = tenant.post(f"verifications/{self.records['wrong']['id']}/guard?wait=30", {"repair": True})
        self.records["repaired"] = tenant.standing({"id": guarded["repaired"]})

    def _measure_quality(self):
        admin = Visitor(self.tenant, "admin")
        sheet = f"Response,Label\n{CHARGE},correct\n{UNKNOWN},wrong\n"
        admin.open("upload-labelled").press("Upload", {"file": a_file("set.csv", sheet)})
        admin.open("try-draft").press("Run the draft", {"f.thresholds.supported": "0.5"})
        self.tenant.work("measure_quality")

    def _index_a_bucket(self, start):
        dated = {"x-amz-meta-effective": "2025-03-01", "x-amz-meta-revision": "1"}
        objects = {f"crate-{number}.md": (f"Crate {number} is blue.".encode(), dated) for number in range(3)}
        connector = {"id": "crates", "type": "s3", "url": start(Server(bucket(objects))).url, "bucket": "files"}
        with mock.patch.object(indexing, "FEW_DOCUMENTS", 2):
            self.tenant.apply(
                self.sources, [{"id": "crates", "connector": "crates"}], stores=self.stores, connectors=[connector]
            )
            self.tenant.work("follow_buckets", "index_bucket")
