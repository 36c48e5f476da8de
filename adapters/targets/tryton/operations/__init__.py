"""The changes offered in Tryton, none past a draft or a quotation. Each module lists `OFFERINGS`.

The companion module checks each change inside Tryton's transaction, and returns its figures.
"""
