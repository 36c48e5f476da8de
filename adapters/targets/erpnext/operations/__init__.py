"""The changes offered in ERPNext. Each has one acceptor, run by preview and commit alike."""
