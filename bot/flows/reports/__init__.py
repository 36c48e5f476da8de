"""Saved reports: finding them by name, checking them, running them, and the chat command."""
