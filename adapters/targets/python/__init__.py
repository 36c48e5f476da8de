"""A team's own Python as a target. `api` is all that the team imports."""
