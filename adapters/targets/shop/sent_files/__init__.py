"""Importing a file that was sent in chat: trying it, wording what it changes, and undoing it."""
