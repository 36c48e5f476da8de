"""The browser chat that `okayed demo` serves."""
