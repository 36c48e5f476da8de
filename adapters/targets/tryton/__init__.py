"""Tryton 8, reached as each person through the companion module in manifests/tryton."""
