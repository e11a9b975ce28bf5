"""The `morph` model: chooses, in context, among the readings that the grammar gives a word for its UPOS."""
