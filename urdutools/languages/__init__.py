"""Tells other languages from Urdu: whole lines, and runs of words inside a line."""
