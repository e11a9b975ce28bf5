"""Array primitives that stand in for per-token Python: spans, type caches and hashes."""
