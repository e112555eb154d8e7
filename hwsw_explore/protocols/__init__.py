"""What a core computes, from kP to ECDSA, and the countermeasures that transform its program."""
