"""What a call can raise. A receipt that does not check raises ProofError instead."""


class TruthLockError(Exception):
    pass


class ApiError(TruthLockError):
    """TruthLock refused the request. Sending it again would not help."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})"


class UnavailableError(TruthLockError):
    """TruthLock gave no usable reply, even after retries."""


class UnfinishedError(TruthLockError):
    """The answer was accepted but has no grades. Unless it failed, it is still being graded under this id."""

    def __init__(self, message: str, verification: str) -> None:
        super().__init__(message, verification)
        self.verification = verification

    def __str__(self) -> str:
        return str(self.args[0])


class WebhookError(TruthLockError):
    """A delivery is forged, altered or too old."""
