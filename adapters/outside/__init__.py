"""okayed as an MCP server, for outside agents."""
