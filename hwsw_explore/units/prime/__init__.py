"""The units for prime fields, and the integer arithmetic that they are built of."""
