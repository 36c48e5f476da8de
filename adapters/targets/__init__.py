"""Business systems that proposals change."""
