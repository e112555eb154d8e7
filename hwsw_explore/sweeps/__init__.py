"""Evaluating many designs: workers, clusters and the result store."""
