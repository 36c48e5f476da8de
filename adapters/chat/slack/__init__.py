"""Slack, on Bolt, over Socket Mode or signed HTTP."""
