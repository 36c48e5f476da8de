"""What is installed in other systems."""
