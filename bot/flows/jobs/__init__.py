"""What a serving process does unasked: reminders, expiry, recovery and sweeps."""
