"""Checks of arithmetic units against their models: by simulation, and by proof."""
