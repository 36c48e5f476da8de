"""The business of proposing and approving, with no I/O."""
