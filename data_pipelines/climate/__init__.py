"""Changed climates: shifts, projections and the world model."""
