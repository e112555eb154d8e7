"""Building firmware, and running it on a CPU simulator in lock step with the coprocessor."""
