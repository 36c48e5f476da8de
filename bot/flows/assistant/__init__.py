"""Running the agent for a person in chat, and serving its tools to an outside agent over MCP."""
