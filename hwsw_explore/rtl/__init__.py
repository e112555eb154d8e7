"""PyRTL generators for storage, interconnect, controller, bus slave and top level."""
