-- Run this in the target's database. Running it again is harmless.

-- One row for each write, made in the write's own transaction.
CREATE TABLE IF NOT EXISTS okayed_receipts (
    proposal_id TEXT PRIMARY KEY,
    serial INTEGER NOT NULL UNIQUE,
    undoes INTEGER UNIQUE,
    login TEXT NOT NULL,
    document TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE TRIGGER IF NOT EXISTS okayed_receipts_no_update BEFORE UPDATE ON okayed_receipts
BEGIN SELECT RAISE(ABORT, 'okayed_receipts is append-only'); END;
CREATE TRIGGER IF NOT EXISTS okayed_receipts_no_delete BEFORE DELETE ON okayed_receipts
BEGIN SELECT RAISE(ABORT, 'okayed_receipts is append-only'); END;
