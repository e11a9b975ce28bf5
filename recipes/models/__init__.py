"""A module for each bundled model, which builds it."""
