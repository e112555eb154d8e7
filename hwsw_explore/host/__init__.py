"""The host processor: its cycle profile, its driver and its firmware."""
