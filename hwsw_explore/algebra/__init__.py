"""GF(2^m), curves and their group laws, on plain integers."""
