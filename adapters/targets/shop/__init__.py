"""The embedded target: a small purchasing system in its own database."""
