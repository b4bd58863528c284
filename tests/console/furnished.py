"""An organization with something on every page, and the table of the console's routes."""

from base64 import b64encode
from types import SimpleNamespace

from attestations.federation import registry
from attestations.federation.entries import Entry
from attestations.models import Issuer
from hierarchies.rules import Thresholds
from hierarchies.spec import MOST_STORES
from interfaces.evaluation.examples import LabelledAnswer
from interfaces.evaluation.models import LabelledItem
from interfaces.evaluation.quality import labelled, runs
from orgs.accounts import invitations
from orgs.models import ApiKey, Delivery, Invitation, Membership
from orgs.roles import COMMAND_LINE, Role
from tests.connectors.reading.files import drawn, typed
from tests.console.visitors import add_member, new_email
from tests.tenants import CHARGE, UNKNOWN, source

MARKUP = "<script>alert(1)</script>"
ANSWER = f"Happy to help! {CHARGE} The R5 pressure switch opens at 31 bar. {UNKNOWN} The R5 fan has 6 blades."

EVERYONE = {"admin", "operator", "reviewer", "auditor", "application"}
ADMIN = {"admin"}
OPERATOR, REVIEWER, AUDITOR = ({"admin", role} for role in ("operator", "reviewer", "auditor"))
SUBMITTER = {"admin", "application"}
EXPORTER = {"admin", "application", "auditor"}

ROUTES = {
    # name: (what its address names, who may GET, who may POST)
    "overview": ("", EVERYONE, None),
    "playground": ("", SUBMITTER, SUBMITTER),
    "monitor": ("", EVERYONE, None),
    "records": ("", EVERYONE, None),
    "record": ("record", EVERYONE, None),
    "repair": ("record", EVERYONE, SUBMITTER | REVIEWER),
    "export": ("record", EXPORTER, EXPORTER),
    "invalidate": ("record", OPERATOR, OPERATOR),
    "erase": ("record", ADMIN, ADMIN),
    "legal-hold": ("record", None, ADMIN),
    "regrade": ("record", None, ADMIN),
    "regrade-all": ("", ADMIN, ADMIN),
    "receipts": ("", EVERYONE, None),
    "new-receipt": ("", SUBMITTER, SUBMITTER),
    "receipt": ("receipt", EVERYONE, None),
    "receipt-file": ("receipt", EVERYONE, None),
    "quality": ("", ADMIN, None),
    "run-live": ("", None, ADMIN),
    "try-draft": ("", ADMIN, ADMIN),
    "quality-run": ("run", ADMIN, None),
    "stop-run": ("run", None, ADMIN),
    "publish-draft": ("run", ADMIN, ADMIN),
    "labelled-answers": ("", ADMIN, None),
    "upload-labelled": ("", ADMIN, ADMIN),
    "take-rulings": ("", None, ADMIN),
    "empty-labelled": ("", ADMIN, ADMIN),
    "remove-labelled": ("labelled", None, ADMIN),
    "reviews": ("", EVERYONE, None),
    "review": ("review", EVERYONE, REVIEWER),
    "review-together": ("", REVIEWER, REVIEWER),
    "take": ("review", None, REVIEWER),
    "ask-review": ("claim", None, REVIEWER),
    "hierarchy": ("", EVERYONE, None),
    "tiers": ("", ADMIN, ADMIN),
    "rules": ("", ADMIN, ADMIN),
    "history": ("section", EVERYONE, None),
    "version": ("section number", EVERYONE, None),
    "sources": ("", EVERYONE, None),
    "source": ("source", EVERYONE, None),
    "source-file": ("source", OPERATOR, None),
    "source-page": ("scan number", OPERATOR, None),
    "source-picture": ("scan number", OPERATOR, None),
    "add-sources": ("", OPERATOR, OPERATOR),
    "connect-source": ("", OPERATOR, OPERATOR),
    "uploads": ("", OPERATOR, None),
    "edit-source": ("source", OPERATOR, OPERATOR),
    "supersede": ("source", OPERATOR, OPERATOR),
    "remove-source": ("source", OPERATOR, OPERATOR),
    "connectors": ("", EVERYONE, None),
    "connector": ("connector", EVERYONE, OPERATOR),
    "connector-kinds": ("", ADMIN, None),
    "new-connector": ("kind", ADMIN, ADMIN),
    "edit-connector": ("connector", ADMIN, ADMIN),
    "remove-connector": ("connector", ADMIN, ADMIN),
    "stores": ("", EVERYONE, None),
    "new-store": ("", ADMIN, ADMIN),
    "remove-store": ("store", ADMIN, ADMIN),
    "issuers": ("", EVERYONE, None),
    "trust-log": ("", AUDITOR, None),
    "new-issuer": ("", OPERATOR, OPERATOR),
    "issuer": ("issuer", OPERATOR, OPERATOR),
    "revoke-issuer": ("issuer", OPERATOR, OPERATOR),
    "read-revocations": ("", None, OPERATOR),
    "claim-types": ("", EVERYONE, ADMIN),
    "agents": ("", ADMIN, None),
    "chains": ("", ADMIN, ADMIN),
    "connect-llm": ("", ADMIN, ADMIN),
    "preset-health": ("preset", ADMIN, ADMIN),
    "test-preset": ("preset", None, ADMIN),
    "new-preset": ("", ADMIN, ADMIN),
    "preset": ("preset", ADMIN, ADMIN),
    "remove-preset": ("preset", ADMIN, ADMIN),
    "new-prompt": ("", ADMIN, ADMIN),
    "prompt": ("prompt", ADMIN, ADMIN),
    "remove-prompt": ("prompt", ADMIN, ADMIN),
    "reliance": ("", EVERYONE, ADMIN),
    "checks": ("", EVERYONE, None),
    "labels": ("", EVERYONE, ADMIN),
    "colours": ("", EVERYONE, None),
    "members": ("", ADMIN, None),
    "member": ("member", ADMIN, ADMIN),
    "remove-member": ("member", ADMIN, ADMIN),
    "invitations": ("", ADMIN, None),
    "invite": ("", ADMIN, ADMIN),
    "withdraw-invitation": ("invitation", None, ADMIN),
    "keys": ("", ADMIN, None),
    "new-key": ("", ADMIN, ADMIN),
    "revoke-key": ("key", ADMIN, ADMIN),
    "webhooks": ("", AUDITOR, None),
    "new-webhook": ("", ADMIN, ADMIN),
    "webhook": ("webhook", ADMIN, ADMIN),
    "remove-webhook": ("webhook", ADMIN, ADMIN),
    "deliveries": ("", AUDITOR, None),
    "replay": ("delivery", None, ADMIN),
    "audit": ("", AUDITOR, None),
    "check-audit": ("", None, AUDITOR),
    "export-audit": ("", AUDITOR, None),
    "settings": ("", ADMIN, ADMIN),
    "claim-checks": ("", ADMIN, ADMIN),
    "anchors": ("", ADMIN, ADMIN),
    "rotate-key": ("", ADMIN, ADMIN),
    "export-file": ("", ADMIN, None),
}
DOWNLOADS = {"source-file", "source-picture", "colours", "export-audit", "export-file", "receipt-file"}
PAGES = [name for name, (_, readers, _) in ROUTES.items() if readers and name not in DOWNLOADS]


def furnish(tenant, store, rows=1, text=""):
    """`store` is a loopback address that no page calls. `text` goes into all that a user can write."""
    sources = [source(title=f"Manual{text}"), source("notes", f"The R5 fan has 6 blades.{text}", revision=None)]
    sources += [source(f"sheet-{number}", f"Sheet {number}.", title=f"Data sheet{text}") for number in range(rows)]
    pdf = b64encode(drawn(typed("The crate is blue."))).decode()
    sources.append(source("plate", None, title=f"Plate{text}", format="pdf", base64=pdf))
    names = ["main", *(f"other-{number}" for number in range(1, rows))]
    tenant.apply(
        sources[:1],
        sources[1:],
        org={"slug": tenant.slug, "name": f"Chiller service{text}"},
        connectors=[
            {"id": name, "type": "rest", "url": store, "headers": {"Authorization": "${KB}"}} for name in names
        ],
        stores=[{"id": name, "title": f"Archive{text}"} for name in names[:MOST_STORES]],
        webhooks=[{"id": name, "url": store, "secret": "${HOOK}"} for name in names],
        agents={
            "presets": {
                name: {"type": "openai", "model": "small", "url": store, "max_input_characters": 80_000}
                for name in names
            },
            "prompts": dict.fromkeys(names, f"These are chillers.{text}"),
        },
        labels={"verified": {"text": f"Verified{text}"}},
        environ={"KB": "the store's token", "HOOK": "A" * 32},
    )
    for _ in range(rows):
        response = f"{ANSWER} {text}" + f" {UNKNOWN}" * (rows - 1)
        history = [{"role": role, "content": f"Good morning.{text}"} for role in ("user", "assistant") * 3]
        record = tenant.verify(response, question=f"What should I know?{text}", history=history)
        tenant.decision("display", record)
        tenant.new_key("application", name=f"Help desk{text}")
        member = add_member(tenant, "reviewer")
        with tenant.scope():
            invitations.invite(new_email(), role=Role.AUDITOR, site="", actor=COMMAND_LINE)
        receipt = tenant.post("receipts", {"content_sha256": "ab" * 32})
    review = tenant.open_reviews()[0]
    with tenant.scope():
        for name in names:
            entry = Entry(did=f"did:web:{name}.example", trust_tier="TIER_2", display_name=f"Peer{text}")
            registry.trust(entry, actor=COMMAND_LINE)
    run = measured_draft(tenant, rows, text)
    with tenant.scope():
        return SimpleNamespace(
            receipt=receipt["statement"]["id"],
            issuer=Issuer.objects.first().id,
            run=run.id,
            labelled=LabelledItem.objects.first().id,
            record=record["id"],
            review=review["id"],
            claim=review["claim"],
            section="hierarchy",
            number=1,
            source="manual",
            scan="plate",
            kind="postgresql",
            **dict.fromkeys(("connector", "store", "preset", "prompt", "webhook"), "main"),
            member=Membership.objects.get(person=member).id,
            invitation=Invitation.objects.first().id,
            key=ApiKey.objects.filter(role="application").first().id,
            delivery=Delivery.objects.first().id,
        )


def measured_draft(tenant, rows, text):
    answers = []
    for row in range(rows):
        asked = {"id": "", "question": f"What of unit {row}?{text}"}
        answers.append(LabelledAnswer(**asked, response=CHARGE, errors=[]))
        answers.append(LabelledAnswer(**asked, response=f"{UNKNOWN} {text}", errors=[]))
        answers.append(LabelledAnswer(**asked, response=ANSWER, errors=["31 bar"]))
    with tenant.scope():
        labelled.add_uploaded(answers, actor=COMMAND_LINE)
        live = runs.DraftConfiguration.live()
        stricter = live.grading_rules.model_copy(update={"thresholds": Thresholds(verified=1, supported=1)})
        run = runs.start(live.model_copy(update={"grading_rules": stricter}), actor=COMMAND_LINE)
    tenant.work("measure_quality")
    return run


def arguments(name, things):
    return [getattr(things, attribute) for attribute in ROUTES[name][0].split()]
