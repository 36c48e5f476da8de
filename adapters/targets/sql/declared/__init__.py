"""A team's own database as a target, with its tables and operations declared in the settings."""
