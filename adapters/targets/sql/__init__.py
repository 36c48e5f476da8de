"""What every target that is a SQL database shares: checked reads and exactly-once writes."""
