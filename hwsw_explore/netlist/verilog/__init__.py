"""Verilog-2001 for any PyRTL block: its signal graph, modules, identifiers and its text."""
