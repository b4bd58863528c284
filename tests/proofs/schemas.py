"""JSON Schemas of the signed formats, from the models that the checker reads them with.

`python -m tests.proofs.schemas` writes them into docs/schemas.
"""

import json
import os
from pathlib import Path

import django

FOLDER = Path(__file__).parents[2] / "docs" / "schemas"


def schemas():
    from truthlock.evaluation import attesting, challenges
    from truthlock.evaluation.question_sets import reviewing
    from truthlock.proofs import credentials, envelopes, federation, receipts, shapes

    models = {
        "bundle": shapes.Bundle,
        "header": shapes.Header,
        "claim": shapes.ClaimLeaf,
        "ruling": shapes.Ruling,
        "snapshot": shapes.SnapshotContent,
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
    for name, schema in schemas().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(schema, indent=1, sort_keys=True) + "\n")
