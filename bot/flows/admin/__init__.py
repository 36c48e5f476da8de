"""What operators see and do: the audit trail, health checks, changed settings and changed tools."""
