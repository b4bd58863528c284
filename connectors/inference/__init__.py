"""Finding and running local models."""
