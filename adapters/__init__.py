"""The ports, filled for real systems."""
