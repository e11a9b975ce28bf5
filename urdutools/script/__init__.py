"""What the package knows of Urdu writing: letters, spelling, token shapes and folded keys."""
