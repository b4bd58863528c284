"""Adapters for LLM gateways."""
