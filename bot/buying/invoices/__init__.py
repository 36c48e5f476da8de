"""Invoices, credit notes and delivery notes: what they say, and whether it adds up."""
