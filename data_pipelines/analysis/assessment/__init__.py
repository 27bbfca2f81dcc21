"""A place as a whole: its climate, and every sector on the world model, ranked and graded."""
