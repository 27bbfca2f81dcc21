"""The parts of the page Test your data."""
