"""The managed stores and their search index, and searching passages in memory."""
