"""Buying, the first feature: stock, orders, deliveries and bills. The core never imports it."""
