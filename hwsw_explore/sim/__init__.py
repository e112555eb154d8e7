"""Simulators of any PyRTL block, behind one interface."""
