"""Outputs for other tools and for reading: each is one whole file, whose start depends on all of the input.

A worker packs its block as an `excerpt`. The excerpts are set aside as a `collection`, which the module named for the
format then writes, with `write(collection, stream)`.
"""
