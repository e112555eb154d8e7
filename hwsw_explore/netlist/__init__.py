"""One reading of a PyRTL block, shared by the simulators, the Verilog writer and the cost model."""
