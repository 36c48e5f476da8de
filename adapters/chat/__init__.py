"""Chat platforms. Their payloads stop here."""
