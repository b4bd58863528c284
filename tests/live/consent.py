"""What an operator must set before a test calls an outside service."""

LIVE = "TRUTHLOCK_TEST_LIVE"
PUBLISH = "TRUTHLOCK_TEST_LIVE_PUBLISH"


def why_not(environ, *, publishes):
    """Return why a test of a live service must be skipped, or None if it may run."""
    if environ.get(LIVE) != "1":
        return f"calls a live service: set {LIVE}=1 to allow that"
    if publishes and environ.get(PUBLISH) != "1":
        return f"writes to a public log for good: also set {PUBLISH}=1 to allow that"
    return None
