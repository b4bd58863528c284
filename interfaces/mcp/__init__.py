"""TruthLock as a Model Context Protocol server. docs/reference/mcp.md describes it."""
