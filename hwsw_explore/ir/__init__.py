"""The dataflow IR: operations, blocks and programs."""
