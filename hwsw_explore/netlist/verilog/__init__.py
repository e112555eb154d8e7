"""Verilog-2001 for any PyRTL block: its signal graph, its identifiers and its text."""
