"""Buying in chat: its commands, cards, sweeps and document capture."""
