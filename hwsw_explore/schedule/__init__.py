"""Schedulers, bounds, register allocation and the checker."""
