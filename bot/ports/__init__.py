"""What the bot needs from other systems."""
