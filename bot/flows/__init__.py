"""What happens when someone writes, clicks, or a clock strikes."""
