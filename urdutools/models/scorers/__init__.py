"""A module for each kind of model, which scores the labels of a token."""
