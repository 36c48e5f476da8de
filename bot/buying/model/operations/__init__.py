"""The operations of buying: each one's declaration, rules, card wording and typed command.

A target reads its own records, and passes plain figures to the functions here. Those raise
`Declined` for a broken rule, and otherwise return the preview. A target supplies its own facts,
since their labels and values are stored with every open card and must never be reworded.
"""
