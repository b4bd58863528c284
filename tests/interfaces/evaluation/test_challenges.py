import json

import pytest
from click.testing import CliRunner

from interfaces.cli.challenges import challenge
from tests.places.kit import key_pair
from tests.proofs.test_schemas import mistakes
from truthlock.core.errors import InvalidInputError
from truthlock.proofs.errors import MismatchError, SignatureError, UntrustedIssuerError

LABELS = {
    "Ice is cold.": "supported",
    "Ice is hot.": "contradicted",
    "Ice is wet.": "supported",
    "Ice floats.": "supported",
}


def run(*arguments):
    return CliRunner().invoke(challenge, list(map(str, arguments)), catch_exceptions=False).stdout


class Built:
    def __init__(self, tenant, folder):
        folder.mkdir(exist_ok=True)
        self.folder = folder / "challenge"
        self.trust = folder / "keys.json"
        self.file = folder / "submission.csv"
        rows = "".join(
            f"{label}-{at},{claim},{label},because {label}\n" for at, (claim, label) in enumerate(LABELS.items())
        )
        (folder / "set.csv").write_text(f"id,claim,label,why\n{rows}")
        run("build", folder / "set.csv", self.folder, "--org", tenant.slug)
        self.trust.write_text(json.dumps(tenant.jwks()))
        self.public = self.folder / "public"
        self.questions = [json.loads(line) for line in (self.public / "questions.jsonl").read_text().splitlines()]
        self.rows = [f"{question['id']},{LABELS[question['claim']]}" for question in self.questions]

    def submit(self, rows, header="id,answer"):
        self.file.write_text("\n".join([header, *rows]))
        return self.file

    def score(self):
        return json.loads(run("score", self.folder, self.submit(self.rows), "--trust", self.trust, "--json"))["scores"]


@pytest.fixture
def built(tenant, tmp_path):
    return Built(tenant, tmp_path)


def test_its_commitment_fits_the_published_schema(built):
    assert mistakes("challenge", json.loads((built.public / "commitment.json").read_bytes())) == []


def test_the_public_half_gives_nothing_away(built, tenant, tmp_path):
    assert "supported" not in str(built.questions)
    assert (built.folder / "private" / "answers.json").stat().st_mode & 0o077 == 0
    again = Built(tenant, tmp_path / "again")
    assert not {question["id"] for question in built.questions} & {question["id"] for question in again.questions}
    assert "is complete" in run("check", built.public, built.submit(built.rows), "--trust", built.trust)


def build_with(tenant, tmp_path, extra):
    rows = [{"claim": claim, "label": label} | extra(label) for claim, label in LABELS.items()]
    (tmp_path / "set.json").write_text(json.dumps(rows))
    run("build", tmp_path / "set.json", tmp_path / "round", "--org", tenant.slug)
    return [json.loads(line) for line in (tmp_path / "round/public/questions.jsonl").read_text().splitlines()]


def test_a_label_beside_a_document_is_not_shown(tenant, tmp_path):
    questions = build_with(tenant, tmp_path, lambda label: {"documents": [{"text": "On ice.", "stance": label}]})
    assert [question["documents"] for question in questions] == [[{"text": "On ice."}]] * 4


def test_the_conversation_is_shown_without_notes_on_its_turns(tenant, tmp_path):
    turn = {"role": "user", "content": "Tell me of ice."}
    questions = build_with(tenant, tmp_path, lambda label: {"history": [turn | {"note": label}]})
    assert [question["history"] for question in questions] == [[turn]] * 4


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (lambda label: {"evidence": {"17": [{"sentences": [2], "label": label}]}}, "may tell the answer"),
        (lambda label: {"response": label.title()}, "response repeats the label"),
    ],
)
def test_a_field_that_tells_the_answer_is_refused(tenant, tmp_path, extra, message):
    with pytest.raises(InvalidInputError, match=message):
        build_with(tenant, tmp_path, extra)
    assert not (tmp_path / "round").exists()


def test_one_label_typed_in_several_ways_is_one_choice(tenant, tmp_path):
    typed = iter(["Avéré", "faux", "Ave\u0301re\u0301", "\uff41véré."])
    build_with(tenant, tmp_path, lambda label: {"label": next(typed)})
    commitment = json.loads((tmp_path / "round/public/commitment.json").read_text())
    assert commitment["statement"]["choices"] == ["avéré", "faux"]


def test_a_submission_is_scored_beside_the_baselines(built):
    built.rows[0] = built.rows[0].split(",")[0] + ",Abstain"
    scores = built.score()
    assert [rate["value"] for rate in scores["submission"].values()] == [0.75, 0.25, 0]
    assert scores["always supported"]["confident_error"]["value"] == 0.25


def test_a_submission_is_checked_strictly(built):
    first, *rest = built.rows
    for rows, message in (
        (rest, "no row for 1 of the items"),
        ([first, first, *rest], "given twice"),
        ([first, *rest, "other,supported"], "no such item"),
        ([f"{first}ish", *rest], "must be one of contradicted, supported, abstain"),
        ([first.split(",")[0], *rest], "must be one of"),
        ([f"{first},sure", *rest], "only an id and an answer"),
    ):
        with pytest.raises(InvalidInputError, match=message):
            run("check", built.public, built.submit(rows, "id,answer,note"), "--trust", built.trust)


@pytest.mark.parametrize(
    ("name", "old", "new", "error"),
    [
        ("private/answers.json", '"contradicted"', '"supported"', MismatchError),
        ("public/questions.jsonl", "hot", "warm", MismatchError),
        ("public/commitment.json", '"items": 4', '"items": 3', SignatureError),
    ],
)
def test_nothing_can_be_changed_afterwards(built, name, old, new, error):
    path = built.folder / name
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(error):
        built.score()


def test_another_organizers_keys_do_not_vouch_for_it(built, outsider):
    built.trust.write_text(json.dumps(outsider.jwks()))
    with pytest.raises(UntrustedIssuerError):
        built.score()


def attest(built, name, *more):
    private, public = key_pair(built.folder, name)
    out = built.folder / f"{name}.json"
    signer = "--name", name, "--key", private, "--independent"
    run("attest", built.public, built.submit(built.rows), out, "--trust", built.trust, *signer, *more)
    return "--attestation", out, public


def test_a_participant_and_a_reviewer_attest_a_submission(built):
    answers = "--answers", built.folder / "private" / "answers.json"
    given = *attest(built, "Ada"), *attest(built, "Bo", *answers, "--qualification", "Land surveyor")
    attested = json.loads(run("score", built.folder, built.file, "--json", *given))["attestations"]
    assert [(one["name"], one["role"]) for one in attested] == [("Ada", "participant"), ("Bo", "reviewer")]
    assert "The reviewer Bo (Land surveyor)" in run("check", built.public, built.file, "--trust", built.trust, *given)
    assert "No outside attestation" in run("score", built.folder, built.file)
    with pytest.raises(InvalidInputError, match="a reviewer must state one"):
        attest(built, "Cy", *answers)
    assert not (built.folder / "Cy.json").exists()


def test_an_attestation_holds_only_for_its_signer_its_words_and_its_submission(built):
    option, file, public = attest(built, "Ada")
    with pytest.raises(UntrustedIssuerError):
        run("score", built.folder, built.file, option, file, key_pair(built.folder, "other")[1])
    with pytest.raises(MismatchError, match="another challenge or submission"):
        run("score", built.folder, built.submit(built.rows[::-1]), option, file, public)
    file.write_text(file.read_text().replace('"Ada"', '"Eve"'))
    with pytest.raises(SignatureError):
        run("score", built.folder, built.submit(built.rows), option, file, public)
