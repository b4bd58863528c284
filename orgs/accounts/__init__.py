"""People and keys: who has access, and how they sign in."""
