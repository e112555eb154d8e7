"""Designs, their evaluation, spaces and sweeps."""
