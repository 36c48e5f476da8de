"""The companion through which okayed reads and writes Tryton as each person."""
