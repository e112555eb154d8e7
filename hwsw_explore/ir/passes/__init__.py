"""Passes over blocks. Each takes a well-formed block and returns one that computes the same."""
