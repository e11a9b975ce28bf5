"""Chooses labels from scores: the best path, probabilities, votes and constraints."""
