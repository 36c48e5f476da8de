"""Language models and readers of documents."""
