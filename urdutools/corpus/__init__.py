"""Whole corpora: reading, converting, cleaning and splitting them."""
