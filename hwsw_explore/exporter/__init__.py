"""Exporting a design: Verilog, testbench, firmware and their documentation.

The package is not named `export`, which would hide the function `hx.export`.
"""
