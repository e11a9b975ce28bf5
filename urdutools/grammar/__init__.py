"""A grammar of Urdu inflection: its tables, which lie in data/grammar, and the analyser that reads words by them."""
