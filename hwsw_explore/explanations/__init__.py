"""Where a design stands, and the small changes that improve it."""
