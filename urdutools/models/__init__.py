"""Model files, and the scorers and decoders that run them."""
