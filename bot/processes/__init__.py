"""Worker processes with limits, for work that is heavy or whose input is not trusted."""
