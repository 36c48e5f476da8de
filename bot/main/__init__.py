"""The composition root, and the only importer of adapters."""
