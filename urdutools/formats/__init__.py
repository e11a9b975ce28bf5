"""Readers and writers. Input travels as blocks of UTF-8 bytes that end at a record boundary."""
