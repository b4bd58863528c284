"""How much one request may ask for. The operator changes each with TRUTHLOCK_MAX_<NAME>."""

from dataclasses import dataclass

from pydantic import PositiveInt

from truthlock.core.errors import LimitExceededError


@dataclass(frozen=True)
class Limits:
    response_characters: PositiveInt = 100_000
    question_characters: PositiveInt = 100_000
    history_turns: PositiveInt = 200
    history_characters: PositiveInt = 400_000
    claims: PositiveInt = 1_000
    documents: PositiveInt = 200
    document_characters: PositiveInt = 2_000_000
    request_bytes: PositiveInt = 32_000_000
    request_values: PositiveInt = 50_000
    file_bytes: PositiveInt = 200_000_000
    file_pages: PositiveInt = 5_000
    requests_per_minute: PositiveInt = 6_000
    public_requests_per_minute: PositiveInt = 120

    def check(self, name: str, amount: int) -> None:
        if amount > getattr(self, name):
            raise self.exceeded(name, f"{amount:,}")

    def exceeded(self, name: str, amount: str = "more") -> LimitExceededError:
        limit = f"The limit on {name.replace('_', ' ')} is {getattr(self, name):,}"
        return LimitExceededError(f"{limit}, and this has {amount}. {how_to_raise(name)}")


def how_to_raise(name: str) -> str:
    return f"The operator can raise it with TRUTHLOCK_MAX_{name.upper()}."
