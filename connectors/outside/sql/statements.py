"""What may be written as a query. Pure."""

import re
from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator

from connectors.outside.queries import PARAMETERS, placeholders, require_claim

SYNTAX = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|::+\w*|:(?P<name>[A-Za-z_]\w*)""", re.DOTALL)


def one_select(query: str, known: Collection[str]) -> str:
    """This is for a clear message. What keeps a query from writing is the read-only transaction that it runs in."""
    code = SYNTAX.sub(" ", query).strip().removesuffix(";")
    if ";" in code or not re.match(r"[(\s]*(select|with)\b", code, re.IGNORECASE):
        raise ValueError("the query must be one SELECT statement")
    for name in placeholders(query, SYNTAX):
        if name not in known:
            raise ValueError(f"there is no parameter :{name}; use {', '.join(f':{parameter}' for parameter in known)}")
    return query


def _by_words(query: str) -> str:
    require_claim(one_select(query, PARAMETERS), SYNTAX, ":")
    return query


Query = Annotated[str, AfterValidator(_by_words)]
