"""What operators see: the record, the health checks and news about okayed itself."""
