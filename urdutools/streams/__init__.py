"""Bytes in and out: files and pipes as blocks of whole records, and output that appears whole or not at all."""
