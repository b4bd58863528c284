"""Documents in an S3 bucket. S3 cannot search, so an index points at the objects, and their text is fetched from it."""
