"""Formula sets, scalar methods and inversion chains."""
