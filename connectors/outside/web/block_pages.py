"""Telling a page from what a site sends in its place, with a 200 all the same. Pure."""

import re

_LONGEST_BLOCK_PAGE = 1_500
"""In characters. A longer page that has one of these phrases is more likely about the matter."""

_BLOCKING_PHRASE = re.compile(
    r"""(enable|requires?|turn\ on|needs?)\ (javascript|js|cookies) | javascript\ is\ (disabled|required)
    | captcha | just\ a\ moment | checking\ your\ browser | (you\ are|are\ you)\ (not\ )?(a\ )?(human|robot)
    | access\ denied | request\ (was\ )?(blocked|rejected|unsuccessful) | too\ many\ requests
    | (sign|log)\ ?in\ to\ (continue|view|read|see|access) | subscribe\ to\ (continue|read)
    | (down\ for|under(going)?)\ (scheduled\ )?maintenance | (service|temporarily)\ unavailable | try\ again\ later
    | ^loading\W*$ | ^redirecting(\.\.\.|…|\ to\b|$) | \A\s*(sign|log)\ ?in\b | accept\ (all\ )?cookies\ to\b""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def is_block_page(title: str, text: str) -> bool:
    """Whether this seems to be a check for robots, a sign-in, a notice of an outage, or a shell for scripts to fill."""
    return not text.strip() or (len(text) < _LONGEST_BLOCK_PAGE and bool(_BLOCKING_PHRASE.search(f"{title}\n{text}")))
