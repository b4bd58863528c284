"""TruthLock as a Model Context Protocol server. docs/mcp.md describes it."""
