"""A module for each paper, which repeats its experiments."""
