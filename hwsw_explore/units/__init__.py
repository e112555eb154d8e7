"""Arithmetic units: parameters, timing and PyRTL generators."""
