"""Source history: how the records of each address have changed."""
