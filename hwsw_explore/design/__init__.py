"""Knobs, presets, defaults and spaces of designs."""
