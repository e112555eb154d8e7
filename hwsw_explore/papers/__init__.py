"""The published tables, reproduced. No code outside this package knows of any paper."""
