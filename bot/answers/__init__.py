"""Answering a question with one SELECT, run with the rights of whoever asked."""
