"""JSON Schemas of the signed formats, from the models that the checker reads them with.

`python -m tests.proofs.schemas` writes them into docs/schemas.
"""

import json
import os
from pathlib import Path

import django

FOLDER = Path(__file__).parents[2] / "docs" / "schemas"


def generated():
    from interfaces.evaluation import attesting, challenges
    from interfaces.evaluation.question_sets import reviewing
    from truthlock.proofs import credentials, envelopes, federation, receipts, schemas

    models = {
        "bundle": schemas.Bundle,
        "header": schemas.Header,
        "claim": schemas.ClaimLeaf,
        "ruling": schemas.Ruling,
        "snapshot": schemas.SnapshotContent,
        "receipt": receipts.SignedReceipt,
        "envelope": envelopes.Envelope,
        "credential": credentials.Credential,
        "revocations": federation.SignedRevocations,
        "trust-update": federation.TrustUpdateStatement,
        "challenge": challenges.SignedChallenge,
        "challenge-attestation": attesting.ChallengeAttestation,
        "sign-off": reviewing.SignOff,
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {name: dialect | model.model_json_schema() for name, model in models.items()}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    FOLDER.mkdir(exist_ok=True)
    for name, schema in generated().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(schema, indent=1, sort_keys=True) + "\n")
