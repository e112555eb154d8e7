"""Explore hardware/software co-designs of curve cryptography over GF(2^m)."""
