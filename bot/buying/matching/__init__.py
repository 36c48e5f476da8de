"""Matching what a document says to the suppliers, items and orders that a target holds."""
