"""What to order, how much and from whom, with the figures that show why."""
