"""Images for the benchmark of sample quality: corruptions, and a network's features."""
