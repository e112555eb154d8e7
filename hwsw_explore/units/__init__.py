"""Arithmetic units: parameters, timing, models and PyRTL generators."""
