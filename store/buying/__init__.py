"""What the buying feature remembers. Its tables share the store's migrations."""
