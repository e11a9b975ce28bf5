"""Scores of predicted annotation against gold annotation."""
