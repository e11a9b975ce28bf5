"""A module for each learner, and the helpers that only it needs."""
