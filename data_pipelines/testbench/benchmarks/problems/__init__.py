"""Ways to draw samples, and the cells that a full run measures on them."""
