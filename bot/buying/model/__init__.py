"""What every target that buys has in common: its records, operations, reads and previews."""
