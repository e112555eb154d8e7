"""From one design to its result: build, verify, figures."""
