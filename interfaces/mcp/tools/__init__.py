"""One module for each tool or family of tools. `interfaces.mcp.registry` lists them."""
