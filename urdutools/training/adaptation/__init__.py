"""Adapts a trained tagger to a few corrected sentences, without the data that it was trained on."""
