"""Time limits and rate limits on calls to outside stores."""
