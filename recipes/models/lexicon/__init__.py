"""Induces the grammar's stem lexicon from PropBank, and from the forms and agreement seen in raw text."""
