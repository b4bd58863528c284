"""What a model is told about a case. The task is fixed text; the case is data, and is sent apart from it."""

from itertools import groupby

from grading.case import Case, Evidence
from grading.resolver.junk import before_orders
from truthlock.proofs.canonical import Json, digest

TASK = """\
You grade one `claim` against an organization's `passages`. Use nothing but the passages: what you know or believe \
yourself counts for nothing. Copy `claim_id` into your reply.

Give exactly one finding for every passage, by its id, whatever its rank or currency:
- `supports` if it states the claim or a part of it, about the same subject, under the same conditions;
- `contradicts` if it says something about the same subject that cannot be true together with the claim;
- `neutral` otherwise. A passage about another model, part, person or year is neutral.
Unless it is neutral, `quote` the words that you rely on: one unbroken stretch of that passage's `text`, copied \
character for character. Its title, headings, lead-in and table header say what it is about, and are never quoted. \
For a neutral passage the quote is empty.

Then weigh the findings. In the `hierarchy`, rank 1 is the highest, and the highest rank that speaks decides. Only a \
passage whose `currency` is `in_force` counts, unless the `rules` admit undated or superseded ones.
- `verified`: a passage that counts states all of the claim, every value and condition included, and nothing that \
counts, of equal or higher rank, disagrees. Reason: `stated_in_source`.
- `supported`: passages that count back all of the claim, but less directly. Reasons: `derived_value` (rounded or \
worked out), `combined_passages`, `capped_tier` (its `max_grade` is lower), `weak_support`.
- `contradicted`: a passage that counts says otherwise, and none of equal or higher rank backs the claim. Reasons: \
`value_mismatch`, `overruled` (a lower rank backs it), `contradicted_by_source`.
- `unconfirmed`: anything else. Reasons: `no_evidence`, `insufficient_support` (only part is backed), \
`sources_disagree` (within one rank), `superseded_source`, `expired_source`, `undated_source`, `value_not_found`, \
`other_subject`, `condition_dropped`.

`explanation` is one or two plain sentences. `support` is the probability, from 0 to 1, that the passages bear out \
the whole claim."""


def brief(case: Case) -> Json:
    """The id is a hash of all the rest, so a reply to any other case is told from a reply to this one."""
    ranked = sorted(case.evidence, key=lambda each: each.rank)
    tiers = groupby(ranked, lambda each: (each.rank, each.tier, str(each.max_grade)))
    facts = {
        "date": case.on.isoformat(),
        "rules": case.rules.model_dump(),
        "hierarchy": [
            {"rank": rank, "tier": tier, "max_grade": cap, "sources": list(dict.fromkeys(each.source for each in held))}
            for (rank, tier, cap), held in tiers
        ],
        "passages": [_passage(each, case) for each in ranked],
        "claim": case.claim,
    }
    return {"claim_id": digest(facts)[:10]} | facts


def _passage(evidence: Evidence, case: Case) -> Json:
    passage, stamp = evidence.passage, evidence.stamp
    days = {"effective": stamp.effective, "expires": stamp.expires, "superseded_on": stamp.superseded_on}
    facts = {
        "id": evidence.id,
        "source": evidence.source,
        "rank": evidence.rank,
        "currency": str(case.currency(evidence)),
        **{name: day.isoformat() for name, day in days.items() if day},
        "revision": stamp.revision,
        "title": before_orders(evidence.title),
        "headings": list(map(before_orders, passage.headings)),
        "lead_in": before_orders(passage.lead_in),
        "table_header": list(map(before_orders, passage.table_header)),
    }
    return {name: value for name, value in facts.items() if value} | {"text": before_orders(passage.text)}
