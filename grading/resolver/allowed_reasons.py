"""Which reasons go with which grade."""

from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason

_LOOSENED = {Reason.UNDATED_SOURCE, Reason.SUPERSEDED_SOURCE, Reason.CONDITION_DROPPED}

FITTING_REASONS = {
    Grade.VERIFIED: {Reason.STATED_IN_SOURCE},
    Grade.SUPPORTED: {Reason.WEAK_SUPPORT, Reason.CAPPED_TIER, Reason.DERIVED_VALUE, Reason.COMBINED_PASSAGES}
    | _LOOSENED,
    Grade.UNCONFIRMED: {
        Reason.NO_EVIDENCE,
        Reason.INSUFFICIENT_SUPPORT,
        Reason.FUTURE_SOURCE,
        Reason.EXPIRED_SOURCE,
        Reason.SOURCES_DISAGREE,
        Reason.VALUE_NOT_FOUND,
        Reason.OTHER_SUBJECT,
        Reason.QUOTE_NOT_FOUND,
        Reason.INCONSISTENT_VERDICT,
        *_LOOSENED,
    },
    Grade.CONTRADICTED: {Reason.CONTRADICTED_BY_SOURCE, Reason.OVERRULED, Reason.VALUE_MISMATCH},
}

PLAIN_REASON = {
    Grade.VERIFIED: Reason.STATED_IN_SOURCE,
    Grade.SUPPORTED: Reason.WEAK_SUPPORT,
    Grade.UNCONFIRMED: Reason.NO_EVIDENCE,
    Grade.CONTRADICTED: Reason.CONTRADICTED_BY_SOURCE,
}
"""Given where the grade stands but the grader's reason does not fit it."""
