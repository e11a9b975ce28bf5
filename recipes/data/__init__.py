"""Downloads the public corpora, and prepares them for training and measuring."""
