"""Results, schedules and formulae as pictures."""
