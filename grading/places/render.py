"""A place's record in sentences. Pure."""

from grading.places.records import Certainty, Displacement, PlaceRecord, PropertyReview, Stability


def statement(record: PlaceRecord) -> str:
    """Return the answer as a claim that the grader of places reads, or nothing if there is no answer."""
    question = record.question
    outcome = record.outcome
    address = record.identity.asked
    if outcome.answer is None:
        return ""
    term = question.wording.terms[0]
    count = len(outcome.found)
    if question.within_miles:
        return f"{address} has {count or 'no'} {term}{'s' * (count != 1)} within {question.within_miles} miles."
    return f"{address} is {'in' if outcome.answer else 'not in'} {'an' if term[0] in 'aeiou' else 'a'} {term}."


def finding(record: PlaceRecord) -> str:
    """What the layer says of the geocoded point, or why it says nothing."""
    if record.identity.doubt:
        return record.identity.note
    if record.outcome.answer is None:
        return record.note
    names = "; ".join(filter(None, record.outcome.names))
    label = "Zone" if record.question.wording.codes else "Found"
    return statement(record) + (f" {label}: {names}." if names else "")


def uncertainty(record: PlaceRecord) -> str:
    displaced = _displaced(record.displacement) if record.displacement else ""
    return f"{displaced} {_reviewed(record.review)}" if record.review else displaced


def account(record: PlaceRecord) -> str:
    identity = record.identity
    alias = f"By a reviewed alias, this is {identity.matched}." if identity.note and not identity.doubt else ""
    return " ".join(filter(None, (finding(record), alias, uncertainty(record))))


def in_plain_words(record: PlaceRecord, address: str) -> str:
    """Return all that a record with an answer says of its point, for a grader of text to hold a claim against."""
    describe = _of_things_nearby if record.question.within_miles else _of_the_point
    return f"{describe(record, address)} {record.question.caveat}".strip()


def _of_the_point(record: PlaceRecord, address: str) -> str:
    question = record.question
    outcome = record.outcome
    term, *synonyms = question.wording.terms
    inside = "is inside a" if outcome.answer else "is outside, and not in, any"
    sentences = [f"The point at {address} {inside} {term}."]
    names = _listed(outcome.names)
    if names and question.wording.codes:
        sentences += [f"Its zone is Zone {names}{_description(record)}."]
        sentences += [f"Zone {names} is {'a' if outcome.answer else 'not a'} {term} ({', '.join(synonyms)})."]
    elif names:
        sentences += [f"It lies within the {names}, {len(outcome.found)} in all, and no other."]
    elif not outcome.answer and not question.wording.codes:
        sentences += [f"No listed {term} intersects it, so there are none to name."]
    return " ".join(sentences)


def _of_things_nearby(record: PlaceRecord, address: str) -> str:
    question = record.question
    found = record.outcome.found
    count = len(found)
    term = question.wording.terms[0]
    there = f"is 1 {term} (program record)" if count == 1 else f"are {count or 'no'} {term}s (program records)"
    sentences = [f"There {there} within {question.within_miles} miles of the point at {address}."]
    sentences += [f"The count is {count}." if count else "None were found, and the count is 0."]
    for layer in question.layers if count else ():
        names = [name.title() if name.isupper() else name for own, name in found if own == layer]
        named = f": {_listed(names)}" if any(names) else ""
        there = f"is 1 {layer} site" if len(names) == 1 else f"are {len(names) or 'no'} {layer} sites"
        sentences += [f"There {there}{named}."]
    return " ".join(sentences)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, names))


def _description(record: PlaceRecord) -> str:
    """A zone's record may say in words what kind it is, as FEMA's "area of minimal flood hazard" does."""
    rows = [row for query in record.queries for row in query.records]
    phrases = [value.lower() for row in rows for value in row.values() if value and " " in value.strip()]
    return f" ({'; '.join(phrases)})" if phrases and len(rows) == 1 else ""


def _displaced(test: Displacement) -> str:
    return {
        Stability.UNAVAILABLE: f"The point could not be tested for displacement. {test.note}",
        Stability.CONTACT: "The point lies on a boundary.",
        Stability.SENSITIVE: f"The answer differs at {test.changed} of 57 points, from {test.first_change_m} m away.",
        Stability.STABLE: "The answer is the same at all 57 points, up to 100 m away.",
    }[test.result]


def _reviewed(review: PropertyReview) -> str:
    return {
        Certainty.YES: "For the whole property, it is yes.",
        Certainty.NO: "For the whole property, it is no.",
        Certainty.MIXED: f"It is yes for {review.percent_yes}% of the property, and not for the rest.",
        Certainty.BLOCKED: f"The whole property could not be reviewed. {review.note}",
    }[review.result]
