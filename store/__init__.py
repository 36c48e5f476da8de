"""What okayed itself remembers. Functions receive a transaction and never commit."""
