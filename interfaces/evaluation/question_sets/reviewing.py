"""The replicated review of a question set, and a person's sign-off of one that has passed it."""

from dataclasses import dataclass
from typing import Literal, Self

from interfaces.evaluation import signers
from interfaces.evaluation.question_sets.files import QuestionSet, replace_file
from interfaces.evaluation.question_sets.mutations import MUTATIONS, missed_mutations
from interfaces.evaluation.question_sets.replication import Issue, ReviewCriteria, replicate
from interfaces.evaluation.signers import Declaration, PrivateKey, PublicKey
from truthlock.core.errors import TruthLockError
from truthlock.core.schema import Name
from truthlock.proofs.canonical import Json

DECLARATION = "I examined these questions and their evidence, and I had no part in making them."

_FILE = "sign-off.json"


class SignOff(Declaration):
    type: Literal["truthlock.question_set.sign_off"] = "truthlock.question_set.sign_off"
    declaration: Name = DECLARATION
    set_sha256: str
    questions: int
    mirrors: tuple[str, ...]


@dataclass(frozen=True)
class QuestionResult:
    id: str
    derived_answer: Json | None
    issues: list[Issue]
    missed_mutations: list[str]


@dataclass(frozen=True)
class SetReview:
    questions: QuestionSet
    criteria: ReviewCriteria
    results: list[QuestionResult]

    @classmethod
    def of(cls, questions: QuestionSet, criteria: ReviewCriteria) -> Self:
        """Only a sound question is mutated, since one that is rejected anyway would prove nothing."""
        results = []
        for question in questions.items:
            answer, issues = replicate(question, criteria)
            results.append(
                QuestionResult(question.id, answer, issues, [] if issues else missed_mutations(question, criteria))
            )
        return cls(questions, criteria, results)

    @property
    def agreed(self) -> int:
        return sum(not result.issues for result in self.results)

    @property
    def mutations(self) -> int:
        return self.agreed * len(MUTATIONS)

    @property
    def rejected(self) -> int:
        return self.mutations - sum(len(result.missed_mutations) for result in self.results)

    def require_passed(self) -> None:
        if self.agreed < len(self.results) or self.rejected < self.mutations:
            raise TruthLockError(f"{self.questions.path} did not pass the replicated review.")

    def sign_off(self, reviewer: Json, key: PrivateKey) -> SignOff:
        """Write the sign-off beside the set, and mark its rows."""
        self.require_passed()
        questions = self.questions
        about = {"set_sha256": questions.sha256, "questions": len(questions.items)}
        statement, signed = signers.sign(SignOff, reviewer | about | {"mirrors": sorted(self.criteria.mirrors)}, key)
        replace_file(questions.beside(_FILE), signed, like=questions.path)
        questions.replace_rows([question.row | {"independent_review": True} for question in questions.items])
        return statement


def sign_off_of(questions: QuestionSet, reviewer: PublicKey | None) -> SignOff | None:
    """Return the sign-off of the set as it now stands. With no `reviewer`, anyone may have made it."""
    path = questions.beside(_FILE)
    statement = signers.read(SignOff, path, reviewer) if path.exists() else None
    return statement if statement and statement.set_sha256 == questions.sha256 else None
