"""The only way from an intent to a change in a target."""
