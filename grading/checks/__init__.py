"""Five checks with no model in them, and their use on an answer's claims. docs/reference/checks.md describes them."""
