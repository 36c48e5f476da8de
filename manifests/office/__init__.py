"""A small office database put behind the gate with no Python: a worked example."""
