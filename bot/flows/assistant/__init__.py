"""The agent at work: for a person in chat, and for an outside agent over MCP."""
