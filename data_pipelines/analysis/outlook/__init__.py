"""One place up to 2100: its weather, its best action in any climate, and its cost by decade.

A place is a mapping of stations to weights: one station, or those of a region.
"""
