"""The stated limits. Each is far above real use, and input past it is refused at once."""

MESSAGE_CHARACTERS = 8_000
NOTE_CHARACTERS = 2_000
RATIONALE_CHARACTERS = 12_000
NAME_CHARACTERS = 200
LINES_PER_PROPOSAL = 2_000
ROWS_PER_READ = 200
PLAN_COLUMNS = 2_000
"""This is more than any table has, since a plan is recorded with every column spelt out."""
PLAN_TERMS = 30
"""The most filters, groups, aggregates or sort keys that one plan may have."""
PLAN_JOINS = 4
FILTER_VALUES = LINES_PER_PROPOSAL
READ_SECONDS = 20
SELECT_CHARACTERS = 8_000
SELECT_TABLES = 30
"""The most times that one SELECT may name a table."""
SELECT_SECONDS = 20
SELECT_BYTES = 1536 * 1024 * 1024
"""The memory of the process that runs one SELECT."""
RESULT_ROWS = 100_000
RESULT_BYTES = 32 * 1024 * 1024
ATTACHMENT_BYTES = 25 * 1024 * 1024
ATTACHMENTS_PER_MESSAGE = 5
