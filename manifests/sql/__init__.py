"""What `okayed setup sql` prints: the table of receipts, and its rights."""
