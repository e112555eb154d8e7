"""The public functions: they check their arguments and join exploring to reporting."""
