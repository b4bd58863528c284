"""An organization to test with, driven as its users drive it. Its jobs run only when a test says so."""

import json
import tempfile
from pathlib import Path
from uuid import uuid4

from django.test import Client
from django.utils import timezone

from interfaces.orgfile import applying, loading
from orgs.accounts import access
from orgs.jobs.queue import take
from orgs.jobs.runner import run
from orgs.models import Job
from orgs.organizations import find_org
from orgs.roles import COMMAND_LINE, Role
from orgs.scope import org_scope
from truthlock.proofs.bundles import check_bundle
from truthlock.proofs.keys import Trust

CHARGE = "The R5 chiller holds 4.2 kg of refrigerant."
SWITCH = "The R5 pressure switch opens at 29 bar."
UNKNOWN = "The R5 chiller weighs 310 kg."
UNCLAIMED = "Keep the spare filters in the green locker."
STEPS = f"# Service\n\nCheck these first:\n\n- {CHARGE}\n- {SWITCH}"
QUESTION = "And the Birchwood unit?"
HISTORY = [
    {"role": "user", "content": "Which chiller is at Ashgrove?"},
    {"role": "assistant", "content": "Ashgrove has an R5."},
]


def source(source_id="manual", text=f"{CHARGE}\n\n{SWITCH}\n\n{UNCLAIMED}", **facts):
    return {"id": source_id, "title": "Manual", "revision": "1", "effective": "2025-03-01", "text": text} | facts


class Silent:
    def begin(self, what, total):
        pass

    def advance(self, amount):
        pass


class Tenant:
    def __init__(self):
        self.slug = f"org-{uuid4().hex[:12]}"
        self._keys = {}

    def file(self, *tiers, hierarchy=None, **sections):
        ranked = [{"name": f"Tier {rank}", "sources": sources} for rank, sources in enumerate(tiers, 1)]
        org = {"slug": self.slug, "name": "Chiller service"}
        return {"org": org, "hierarchy": {"tiers": ranked} | (hierarchy or {})} | sections

    def apply(self, *tiers, environ=None, **sections):
        """Each tier is a list of sources."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "org.json")
            path.write_text(json.dumps(self.file(*tiers, **sections)))
            return self.apply_path(path, environ)

    def apply_path(self, path, environ=None, **options):
        wanted = loading.load(path)
        return applying.apply(wanted, environ=environ or {}, progress=Silent(), actor=COMMAND_LINE, **options).changes

    def scope(self):
        return org_scope(find_org(self.slug).id)

    def new_key(self, role, **options):
        with self.scope():
            return access.create_key(role=Role(role), actor=COMMAND_LINE, **options)

    def key(self, role="admin"):
        if role not in self._keys:
            self._keys[role] = self.new_key(role)
        return self._keys[role]

    def call(self, method, path, body=None, *, role="admin", key=None, headers=None):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        headers = {"Authorization": f"Bearer {key or self.key(role)}"} | (headers or {})
        return Client().generic(method, f"/api/v1/{path}", data, "application/json", headers=headers)

    def get(self, path, **options):
        return _succeeded(self.call("GET", path, **options))

    def post(self, path, body=None, **options):
        return _succeeded(self.call("POST", path, body, **options))

    def work(self, *kinds, early=False):
        """Run the jobs that are due. `early` first makes due those that wait for a retry."""
        with self.scope():
            jobs = Job.objects.filter(kind__in=kinds) if kinds else Job.objects.all()
            if early:
                jobs.update(due_at=timezone.now())
            while lease := take(jobs):
                run(lease)

    def verify(self, response, **more):
        accepted = self.post("verifications", {"response": response, **more})
        self.work("verify")
        return self.standing(accepted)

    def standing(self, record):
        return self.get(f"verifications/{record['id']}")

    def refreshed(self, record):
        self.standing(record)
        self.work(early=True)
        return self.standing(record)

    def decision(self, operation, record):
        return self.post("reliance-checks", {"operation": operation, "verification": record["id"]})["decision"]

    def attestation(self, record):
        return self.get(f"attestations/{record['attestation']['id']}")

    def invalidate(self, record, reason="The wrong manual was loaded."):
        return self.call("POST", f"attestations/{record['attestation']['id']}/invalidate", {"reason": reason})

    def open_reviews(self):
        return self.get("reviews?status=open")["results"]

    def rule(self, item, grade, rationale="I measured one.", **options):
        ruling = {"grade": grade, "rationale": rationale}
        return self.call("POST", f"reviews/{item['id']}/adjudicate", ruling, **options)

    def export(self, record, withhold="nothing"):
        return self.get(f"attestations/{record['attestation']['id']}/export?withhold={withhold}")

    def jwks(self):
        return visit(f"/orgs/{self.slug}/jwks.json").json()

    def check(self, bundle):
        return check_bundle(bundle, Trust.from_jwks(self.jwks()))


def visit(path, accept="application/json", form=None):
    """Each visit is a new visitor's, so that no rate limit carries from one to the next."""
    client = Client(headers={"Accept": accept}, REMOTE_ADDR=uuid4().hex)
    return client.get(path) if form is None else client.post(path, form)


def grades(record):
    return [claim["grade"] for claim in record["claims"]]


def problem(reply):
    """Return an error's status and code."""
    assert reply["Content-Type"] == "application/problem+json"
    return reply.status_code, reply.json()["code"]


def _succeeded(reply):
    assert reply.status_code < 300, reply.content
    return reply.json()
