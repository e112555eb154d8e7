"""Finding the best designs: conditions, local search and advice."""
