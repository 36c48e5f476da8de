"""What okayed does when someone writes or clicks, and what it does on a timer."""
