"""The leakage test: fixed against random keys, on the toggles of a simulated core."""
