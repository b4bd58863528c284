"""Asking a large language model, through any provider."""
