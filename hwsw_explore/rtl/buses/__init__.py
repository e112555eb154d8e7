"""Bus protocols, each in one module: slave, simulated master, testbench task and description."""
