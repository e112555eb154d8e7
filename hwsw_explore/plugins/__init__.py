"""Users' own classes: loading them, sending them to workers, and reporting their faults."""
