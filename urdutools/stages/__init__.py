"""The stages of the pipeline, each working on a whole block at a time."""
