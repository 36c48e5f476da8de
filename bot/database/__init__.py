"""Transactions as plain functions, on SQLite or PostgreSQL."""
