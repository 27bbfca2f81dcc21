"""Countries, provinces and the user's own boundaries, and the stations in them."""
