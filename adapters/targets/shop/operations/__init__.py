"""The changes that the shop accepts. Each has one acceptor, run by preview and commit alike."""
