"""The bot itself: everything that is particular to no platform, target or model."""
