"""The store's formats, in order. A released one is never edited."""
