"""Grows a tagged corpus by rounds of tagging and correcting."""
