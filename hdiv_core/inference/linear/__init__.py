"""Two-sample tests in linear time, and the parts that all tests at a few locations share."""
