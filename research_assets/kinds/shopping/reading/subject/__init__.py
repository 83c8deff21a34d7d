"""Reads the one thing that a shop, hotel, review or pricing page is about."""
