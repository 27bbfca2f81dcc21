"""Two-sample tests whose statistic is an H-divergence."""
