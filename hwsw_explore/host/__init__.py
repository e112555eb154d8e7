"""The processor's side of the bus."""
