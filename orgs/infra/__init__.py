"""The database, the file store and Redis, as every app uses them."""
