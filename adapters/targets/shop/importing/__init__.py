"""Loading items, prices, purchases and sales from the files that people have."""
