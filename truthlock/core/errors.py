"""Errors that a user can act on. Each has a stable code, an HTTP status and one plain sentence."""

from truthlock.core.reasons import Reason


class TruthLockError(Exception):
    status = 400
    code = "bad_request"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code


class InvalidInputError(TruthLockError):
    status = 422
    code = "invalid_input"


class LimitExceededError(TruthLockError):
    status = 413
    code = "limit_exceeded"


class NoRoomError(TruthLockError):
    """The request is sound, but too much is held already. There may be room after `retry_after` seconds."""

    def __init__(self, message: str, *, code: str, retry_after: int, status: int = 429) -> None:
        super().__init__(message, code=code)
        self.retry_after = retry_after
        self.status = status


class ForbiddenError(TruthLockError):
    status = 403
    code = "forbidden"


class NotFoundError(TruthLockError):
    status = 404
    code = "not_found"


class ConflictError(TruthLockError):
    status = 409
    code = "conflict"


class UnavailableError(TruthLockError):
    """Something that TruthLock needs is out of reach. Trying again later may work."""

    status = 503
    code = "unavailable"


class AgentError(UnavailableError):
    """An extractor or grader gave no usable result. The next agent of the chain is tried."""

    code = "agent_failed"

    def __init__(self, message: str, reason: Reason = Reason.GRADER_FAILED, *, summary: str = "") -> None:
        """`summary` leaves out a provider's own words. Those may repeat a claim, so only its record may keep them."""
        super().__init__(message)
        self.reason = reason
        self.summary = summary or message


class ModelUnavailableError(AgentError):
    code = "model_unavailable"

    def __init__(self, message: str, *, summary: str = "") -> None:
        super().__init__(message, Reason.MODEL_UNAVAILABLE, summary=summary)
