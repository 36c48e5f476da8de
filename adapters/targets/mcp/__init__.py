"""An MCP server as a target: listed reads run directly, and listed writes go through the gate."""
