"""The dataset of yearly and monthly weather, its variables and its suspected breaks."""
