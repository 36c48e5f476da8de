"""Reports, alerts and checks that people put on a schedule from chat."""
