"""Programs that fetch the corpora, build the bundled models and rerun the experiments."""
