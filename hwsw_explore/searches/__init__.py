"""Finding the best designs: models of the figures, local search and advice."""
