"""Drawing each queued message, and sending it to its chat platform."""
