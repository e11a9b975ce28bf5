"""Word boundaries at the gaps between letters: the evidence, the models, and the rules for compounds."""
