"""The stock ledger: the last count, plus what came in, less what went out since."""
