"""pydantic's errors, in words for somebody who has never heard of a tuple."""

from pydantic_core import ErrorDetails

LONE_SURROGATE = "this holds a lone surrogate, which is not text"

_NAMES = {
    "extra_forbidden": "there is no such field",
    "missing": "this is required",
    "string_unicode": LONE_SURROGATE,
    "greater_than": "this must be more than {gt}",
    "greater_than_equal": "this must be at least {ge}",
    "less_than": "this must be less than {lt}",
    "less_than_equal": "this must be at most {le}",
    "string_too_short": "this must have at least {min_length} characters",
    "string_too_long": "this can have at most {max_length} characters",
    "too_short": "give at least {min_length}",
    "too_long": "give at most {max_length}",
    "literal_error": "this must be {expected}",
    "enum": "this must be {expected}",
    "union_tag_invalid": "its {discriminator} must be one of {expected_tags}",
    "union_tag_not_found": "this needs a {discriminator}",
    "decimal_max_places": "this can have at most {decimal_places} digits after the point",
    "finite_number": "this must be a number",
}
_KINDS = {
    "int": "a whole number, in digits alone",
    "float": "a number in digits alone, with a point before any fraction",
    "decimal": "a number in digits alone, with a point before any fraction",
    "bool": "true or false",
    "string": "text",
    "uuid": "an id of 32 hexadecimal digits",
    "date": "a day, written as 2025-06-01",
    "datetime": "a time, written as 2025-06-01T14:30:00Z",
    **dict.fromkeys(("dict", "model", "mapping"), "an object of named fields"),
    **dict.fromkeys(("tuple", "list", "set", "frozen"), "a list"),
}
"""By the first word of an error's name, which pydantic has many of for each type."""


def in_plain_words(error: ErrorDetails) -> str:
    name = error["type"]
    facts = {key: _shown(value) for key, value in error.get("ctx", {}).items()}
    if name == "string_too_short" and facts["min_length"] == "1":
        return "this must not be blank"
    if name in _NAMES:
        return _NAMES[name].format(**facts)
    kind = _KINDS.get(name.partition("_")[0])
    return f"this must be {kind}" if kind and name != "string_pattern_mismatch" else error["msg"]


def _shown(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}".removesuffix(".0")
    return str(value).replace("'", "")
