"""Learners, which turn labelled text into model files."""
