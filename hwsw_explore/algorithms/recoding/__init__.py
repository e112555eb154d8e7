"""Recoders: the models of what turns a scalar into digits, in hardware and in C."""
