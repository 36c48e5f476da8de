"""Typed commands, which need no model."""
