"""Checks: the kind of sweep that turns each row of a query into a proposal."""
